/* SPDX-License-Identifier: MPL-2.0 */
#ifndef ECFAST_LATTICE_H
#define ECFAST_LATTICE_H

#include "ecfast_multiply.h"

/* The (x, y) with x + y * lambda = 0 modulo n, for a cheap map lambda. See ecfast_lattice.c. */
typedef struct {
    size_t half_bits;
    size_t shift;
    ecfast_word rounding[2][ECFAST_MAX_WORDS];
    ecfast_word basis[2][2][ECFAST_MAX_WORDS]; /* two's complement, in the order's words */
} ecfast_lattice;

/* Cuts a k below n into two parts, in constant time. */
ECFAST_HIDDEN void ecfast_decompose(const ecfast_curve *curve, const ecfast_lattice *lattice,
                                    ecfast_parts *parts, const ecfast_word *k);

#endif
