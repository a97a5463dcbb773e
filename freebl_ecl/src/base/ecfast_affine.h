/* SPDX-License-Identifier: MPL-2.0 */
/* Results in affine form that keys and signatures have no need of. All take constant time. */

#ifndef ECFAST_AFFINE_H
#define ECFAST_AFFINE_H

#include "ecfast_point.h"

/*
 * Makes a table of projective points affine, with one inversion. Neither has gaps between its
 * points. Overwrites the projective ones; none may be the identity.
 */
ECFAST_HIDDEN void ecfast_normalise(const ecfast_context *context, ecfast_word *table,
                                    ecfast_word *points, size_t count);

/* For a point other than the identity. */
ECFAST_HIDDEN void ecfast_projective_to_bytes(const ecfast_context *context, uint8_t *bytes,
                                              const ecfast_word *projective);

/* sum = p + q, for any two xy. Returns the mask of whether that is the identity, which has none. */
ECFAST_HIDDEN ecfast_word ecfast_xy_add(const ecfast_context *context, ecfast_word *sum,
                                        const ecfast_word *p, const ecfast_word *q);

#endif
