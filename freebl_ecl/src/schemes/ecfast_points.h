/* SPDX-License-Identifier: MPL-2.0 */
/* The work of ecfast_point_negate and ecfast_point_add, in any encodings. */

#ifndef ECFAST_POINTS_H
#define ECFAST_POINTS_H

#include "ecfast_keys.h"

ECFAST_HIDDEN ecfast_status ecfast_negate_encoded(const ecfast_encodings *encodings,
                                                  const ecfast_curve *curve, ecfast_cpu cpu,
                                                  uint8_t *negated, const uint8_t *point);
ECFAST_HIDDEN ecfast_status ecfast_add_encoded(const ecfast_encodings *encodings,
                                               const ecfast_curve *curve, ecfast_cpu cpu,
                                               uint8_t *sum, const uint8_t *p, const uint8_t *q);

#endif
