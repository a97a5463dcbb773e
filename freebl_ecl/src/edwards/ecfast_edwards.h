/* SPDX-License-Identifier: MPL-2.0 */
#ifndef ECFAST_EDWARDS_H
#define ECFAST_EDWARDS_H

#include "ecfast_prime.h"

/* A back end's `of_family`. ecfast_edwards.c explains the constants. */
typedef struct {
    ecfast_prime prime;
    ecfast_routine *point_add_general; /* point_add of a projective point */
    const ecfast_word *scale;          /* c */
    const ecfast_word *x0;
    const ecfast_word *s;
} ecfast_edwards;

ECFAST_HIDDEN extern const ecfast_family ecfast_edwards_family;
ECFAST_HIDDEN ecfast_subgroup_test ecfast_subgroup_by_squares;

#endif
