/* SPDX-License-Identifier: MPL-2.0 */

/*
 * Points inside the core. Coordinates follow each other with no gaps. An affine point is always on
 * the curve and never the identity; a Jacobian one is the identity when its Z is 0. All of these
 * take constant time.
 */

#ifndef ECFAST_POINT_H
#define ECFAST_POINT_H

#include <stdbool.h>

#include "ecfast_field.h"

typedef ecfast_word ecfast_affine[2 * ECFAST_MAX_WORDS];
typedef ecfast_word ecfast_jacobian[3 * ECFAST_MAX_WORDS];

/* Room for the odd multiples of a point. */
#define ECFAST_MULTIPLES_WORDS(window) ((2 * ECFAST_MAX_WORDS) << ((window) - 1))

/* The two ways in for a point from outside. Each checks the range and the curve equation. */
ECFAST_HIDDEN bool ecfast_affine_from_bytes(const ecfast_context *context, ecfast_word *affine,
                                            const uint8_t *bytes);
ECFAST_HIDDEN bool ecfast_affine_from_compressed(const ecfast_context *context, ecfast_word *affine,
                                                 const uint8_t *compressed);

ECFAST_HIDDEN void ecfast_affine_to_bytes(const ecfast_context *context, uint8_t *bytes,
                                          const ecfast_word *affine);

/* Returns a mask. */
ECFAST_HIDDEN ecfast_word ecfast_jacobian_is_identity(const ecfast_context *context,
                                                      const ecfast_word *jacobian);

ECFAST_HIDDEN void ecfast_jacobian_from_affine(const ecfast_context *context, ecfast_word *jacobian,
                                               const ecfast_word *affine);

/* These three are for points other than the identity. */
ECFAST_HIDDEN void ecfast_affine_from_jacobian(const ecfast_context *context, ecfast_word *affine,
                                               const ecfast_word *jacobian);
ECFAST_HIDDEN void ecfast_jacobian_to_bytes(const ecfast_context *context, uint8_t *bytes,
                                            const ecfast_word *jacobian);
/* The affine x, as an integer below p. */
ECFAST_HIDDEN void ecfast_jacobian_x(const ecfast_context *context, ecfast_word *number,
                                     const ecfast_word *jacobian);

/* sum += addend, for any two points. */
ECFAST_HIDDEN void ecfast_jacobian_add_complete(const ecfast_context *context, ecfast_word *sum,
                                                const ecfast_word *addend);

/* table[j] = (2j + 1) * point for j < 2^(window - 1), all affine. Needs 2^window < n. */
ECFAST_HIDDEN void ecfast_odd_multiples(const ecfast_context *context, ecfast_word *table,
                                        const ecfast_word *point, size_t window);

#endif
