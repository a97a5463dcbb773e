/* SPDX-License-Identifier: MPL-2.0 */
/* Sums of multiples of points, for public scalars below n. Results are projective. */

#ifndef ECFAST_MULTIPLY_VARTIME_H
#define ECFAST_MULTIPLY_VARTIME_H

#include "ecfast_point.h"

/* A table that is built for one call pays for itself only while it is small. */
#define ECFAST_VARTIME_WINDOW 4

/* Two halves, each with a digit for its sign, are a little longer than one scalar. */
#define ECFAST_MAX_DIGITS (8 * ECFAST_MAX_ORDER_BYTES + ECFAST_SPARE_DIGITS)

/* One scalar times one point, ready to be summed. */
typedef struct {
    ecfast_word multiples[ECFAST_MULTIPLES_WORDS(ECFAST_VARTIME_WINDOW)];
    int16_t digits[ECFAST_MAX_DIGITS];
    size_t parts; /* these three are as in ecfast_parts, and the same for each term */
    size_t bits;
    const ecfast_word *beta;
} ecfast_term;

ECFAST_HIDDEN void ecfast_term_vartime(const ecfast_context *context, ecfast_term *term,
                                       const ecfast_word *scalar, const ecfast_word *xy);

/*
 * sum = base_scalar * G + the terms, where `base_scalar` may be NULL for 0. There is at least
 * one term. Returns false if the sum is the identity.
 */
ECFAST_HIDDEN bool ecfast_sum_vartime(const ecfast_context *context, ecfast_word *sum,
                                      const ecfast_word *base_scalar, const ecfast_term *terms,
                                      size_t count);

/* sum += addend. `finite` and the result tell whether the sum is not the identity. */
ECFAST_HIDDEN bool ecfast_add_vartime(const ecfast_context *context, ecfast_word *sum, bool finite,
                                      const ecfast_word *addend);

/* The same, or sum -= addend. */
ECFAST_HIDDEN bool ecfast_add_signed_vartime(const ecfast_context *context, ecfast_word *sum,
                                             bool finite, const ecfast_word *addend, bool negative);

/* Whether the x of a point other than the identity is r modulo n, for an r below n. */
ECFAST_HIDDEN bool ecfast_x_matches_vartime(const ecfast_context *context,
                                            const ecfast_word *projective, const ecfast_word *r);

#endif
