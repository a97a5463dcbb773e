/* SPDX-License-Identifier: MPL-2.0 */
/*
 * The whole group, for protocols in which a multiplier may be zero or a point the identity, and
 * that is a secret. The functions of ecfast.h report those cases in their status; these do not.
 *
 * Encodings. With F = ecfast_field_bytes():
 *   member      2F + 1 bytes: 04 and a point, or all zeros for the identity
 *   multiplier  any number of bytes, big-endian, in two's complement; taken modulo n
 *
 * The other rules of ecfast.h hold. Only a multiplier's length is public. The status is
 * ECFAST_BAD_POINT for a member that is neither of the two forms, or is not of order n. A
 * multiplication may also give ECFAST_FAULT.
 */

#ifndef ECFAST_GROUP_H
#define ECFAST_GROUP_H

#include "ecfast.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Copies N random bytes, and clears the bits above the order's length. If ecfast_scalar_check then
 * accepts the candidate, it is a uniformly random scalar.
 */
void ecfast_scalar_candidate(const ecfast_curve *curve, uint8_t *candidate, const uint8_t *random);

ecfast_status ecfast_group_negate(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *negated,
                                  const uint8_t *member);

/* This wipes the stack too, since the terms of a secret sum are secrets. */
ecfast_status ecfast_group_add(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *sum,
                               const uint8_t *p, const uint8_t *q);

/* product = multiplier * G */
ecfast_status ecfast_group_mul_base(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *product,
                                    const uint8_t *multiplier, size_t multiplier_length,
                                    const uint8_t *blinding);

/* product = multiplier * member */
ecfast_status ecfast_group_mul(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *product,
                               const uint8_t *multiplier, size_t multiplier_length,
                               const uint8_t *member, const uint8_t *blinding);

/* As ecfast_precompute and ecfast_mul_precomputed. The tables of the two pairs differ. */
size_t ecfast_group_precomputed_bytes(const ecfast_curve *curve);
ecfast_status ecfast_group_precompute(const ecfast_curve *curve, ecfast_cpu cpu, void *tables,
                                      const uint8_t *member);
ecfast_status ecfast_group_mul_precomputed(const ecfast_curve *curve, ecfast_cpu cpu,
                                           uint8_t *product, const uint8_t *multiplier,
                                           size_t multiplier_length, const void *tables,
                                           const uint8_t *blinding);

#ifdef __cplusplus
}
#endif

#endif
