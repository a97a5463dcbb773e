/* SPDX-License-Identifier: MPL-2.0 */
#ifndef ECFAST_BINARY_H
#define ECFAST_BINARY_H

#include "ecfast_point.h"

/* x becomes the sum of row i for each bit i that is set in it. Reads every row. */
typedef void ecfast_linear_map(ecfast_word *x, const ecfast_word *rows);

/*
 * A back end's `of_family`. In its layout, any words must be an element, and adding two must be
 * their exclusive or. ecfast_binary.c explains the constants.
 */
typedef struct {
    ecfast_routine *point_add_general; /* point_add of a projective point */
    ecfast_routine *inversion_chain;   /* x = y^(2^squarings - 1) */
    ecfast_linear_map *linear_map;
    const ecfast_word *trace;         /* that of each bit of an element */
    const ecfast_word *half_traces;   /* the rows of a linear map */
    const ecfast_word *multi_squares; /* those of x -> x^(2^squarings) */
    size_t squarings;                 /* about a quarter of the field's bits */
} ecfast_binary;

ECFAST_HIDDEN extern const ecfast_family ecfast_binary_family;
ECFAST_HIDDEN ecfast_subgroup_test ecfast_subgroup_by_traces;

ECFAST_INLINE const ecfast_binary *
ecfast_binary_of(const ecfast_context *context)
{
    return context->backend->of_family;
}

/* (x^2, x^2 + y, x): lambda coordinates with no inversion. */
ECFAST_HIDDEN void ecfast_binary_from_xy(const ecfast_context *context, ecfast_word *projective,
                                         const ecfast_word *xy);

/* Negates a projective point in place. */
ECFAST_HIDDEN void ecfast_binary_negate(const ecfast_context *context, ecfast_word *projective);

#endif
