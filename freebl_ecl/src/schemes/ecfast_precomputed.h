/* SPDX-License-Identifier: MPL-2.0 */
/* ecfast_precompute and ecfast_mul_precomputed, from start to end, in any encodings. */

#ifndef ECFAST_PRECOMPUTED_H
#define ECFAST_PRECOMPUTED_H

#include "ecfast_keys.h"

ECFAST_HIDDEN ecfast_status ecfast_precompute_encoded(const ecfast_encodings *encodings,
                                                      const ecfast_curve *curve, ecfast_cpu cpu,
                                                      void *tables, const uint8_t *point);
ECFAST_HIDDEN ecfast_status ecfast_mul_precomputed_encoded(
    const ecfast_encodings *encodings, const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *product,
    const uint8_t *factor, size_t length, const void *tables, const uint8_t *blinding);

#endif
