/* SPDX-License-Identifier: MPL-2.0 */
/* Multiplication on a curve in Weierstrass form, in constant time. Products are projective. */

#ifndef ECFAST_MULTIPLY_H
#define ECFAST_MULTIPLY_H

#include "ecfast_fixed_base.h"
#include "ecfast_multiplier.h"
#include "ecfast_point.h"

/* Base work on the back end's own routines. Its `tables` is an ecfast_tables; it has no scratch. */
ECFAST_HIDDEN ecfast_run ecfast_base_by_tables;

/*
 * Point work that serves any curve: windows over each part of the scalar. For each entry of its
 * table, the scratch has two elements and the family's spare ones.
 */
ECFAST_HIDDEN ecfast_run ecfast_point_by_windows;

/* Reads a scalar, and discloses whether it is in [1, n - 1]. */
ECFAST_HIDDEN bool ecfast_scalar_from_bytes(const ecfast_curve *curve, ecfast_word *scalar,
                                            const uint8_t *bytes);

/* These three are for one scalar in [1, n - 1]. The product is never the identity. */
ECFAST_HIDDEN void ecfast_multiply_base(const ecfast_context *context, ecfast_word *product,
                                        const ecfast_word *scalar);
ECFAST_HIDDEN void ecfast_multiply_point(const ecfast_context *context, ecfast_word *product,
                                         const ecfast_word *scalar, const ecfast_word *xy);
ECFAST_HIDDEN void ecfast_multiply_tables(const ecfast_context *context, ecfast_word *product,
                                          const ecfast_word *scalar, const ecfast_tables *tables);

/* The steps that the fixed-base loop takes on such a curve. */
ECFAST_HIDDEN ecfast_summing ecfast_weierstrass_summing(const ecfast_context *context);

/*
 * The loop for a variable point, over so many digits of each part, with a table for the curve's
 * window. `shift` is point_double, or a routine that stands in for a window's worth of doublings.
 */
ECFAST_HIDDEN void ecfast_multiply_digits(const ecfast_context *context, ecfast_word *product,
                                          const ecfast_parts *parts, size_t digits,
                                          const ecfast_word *table, ecfast_routine *shift);

#endif
