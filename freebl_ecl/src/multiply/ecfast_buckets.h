/* SPDX-License-Identifier: MPL-2.0 */
/* Sums of many multiples of points, for public scalars below n. */

#ifndef ECFAST_BUCKETS_H
#define ECFAST_BUCKETS_H

#include "ecfast_point.h"

typedef struct {
    ecfast_number scalar;
    ecfast_affine point;
} ecfast_multiple;

ECFAST_HIDDEN size_t ecfast_bucket_bytes(size_t count);

/*
 * Returns false if the sum is the identity. Each point comes as a checked xy, and is overwritten.
 * `scratch` has ecfast_bucket_bytes() bytes.
 */
ECFAST_HIDDEN bool ecfast_sum_buckets_vartime(const ecfast_context *context, ecfast_word *sum,
                                              ecfast_multiple *terms, size_t count, void *scratch);

#endif
