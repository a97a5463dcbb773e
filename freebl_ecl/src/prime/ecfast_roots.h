/* SPDX-License-Identifier: MPL-2.0 */
/* Squares and square roots in GF(p), in constant time. */

#ifndef ECFAST_ROOTS_H
#define ECFAST_ROOTS_H

#include "ecfast_prime.h"

/* The mask of whether x is a square other than 0. */
ECFAST_HIDDEN ecfast_word ecfast_prime_is_square(const ecfast_context *context,
                                                 const ecfast_word *x);

/* root^2 = x if x is a square. The two must not overlap. */
ECFAST_HIDDEN void ecfast_prime_square_root(const ecfast_context *context, ecfast_word *root,
                                            const ecfast_word *x);

/* Its last step: from root^2 = x * error, where the order of `error` is a power of two. */
ECFAST_HIDDEN void ecfast_prime_correct_root(const ecfast_context *context, ecfast_word *root,
                                             ecfast_word *error);

#endif
