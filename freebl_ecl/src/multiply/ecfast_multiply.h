/* SPDX-License-Identifier: MPL-2.0 */
/* Scalar multiplication. Scalars are integers in the order's words; results are projective. */

#ifndef ECFAST_MULTIPLY_H
#define ECFAST_MULTIPLY_H

#include "ecfast_digits.h"
#include "ecfast_point.h"

/* product = scalar * (x, y), in constant time, for a scalar in [1, n - 1] and a checked point. */
typedef void ecfast_multiplier(const ecfast_context *context, ecfast_word *product,
                               const ecfast_word *scalar, const ecfast_word *xy);

struct ecfast_method {
    ecfast_multiplier *multiply;
    ecfast_splitter *split;
};

/* The method that serves any curve: windows over one part. It has no `of_method`. */
ECFAST_HIDDEN extern const ecfast_method ecfast_windows_method;
ECFAST_HIDDEN ecfast_multiplier ecfast_multiply_windows;

/* Reads a scalar, and discloses whether it is in [1, n - 1]. */
ECFAST_HIDDEN bool ecfast_scalar_from_bytes(const ecfast_curve *curve, ecfast_word *scalar,
                                            const uint8_t *bytes);

/* In constant time, for a scalar in [1, n - 1]. The product is never the identity. */
ECFAST_HIDDEN void ecfast_multiply_tables(const ecfast_context *context, ecfast_word *product,
                                          const ecfast_word *scalar, const ecfast_tables *tables);

/* sum += d_0 * G, where the sum is that of all the other terms of one part. */
ECFAST_HIDDEN void ecfast_add_lowest_term(const ecfast_context *context, ecfast_word *sum,
                                          const ecfast_parts *parts);

/* The loop behind ecfast_multiply_tables. `shift` is point_double, or what stands in for it. */
ECFAST_HIDDEN void ecfast_multiply_digits(const ecfast_context *context, ecfast_word *product,
                                          const ecfast_parts *parts, const ecfast_tables *tables,
                                          ecfast_routine *shift);

#endif
