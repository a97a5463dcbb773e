/* SPDX-License-Identifier: MPL-2.0 */
/*
 * The whole group, for protocols in which a factor may be zero or a point the identity, and that is
 * a secret. The functions of ecfast.h report those cases in their status; these do not.
 *
 * They take integers in place of scalars, and members in place of points. A member has 2F + 1
 * bytes: 04 and a point, or all zeros for the identity.
 *
 * The other rules and encodings of ecfast.h hold. Only an integer's length is public. The status is
 * ECFAST_BAD_POINT for a member that is neither of the two forms, or is not of order n. A
 * multiplication may also give ECFAST_FAULT.
 */

#ifndef ECFAST_GROUP_H
#define ECFAST_GROUP_H

#include "ecfast.h"

#ifdef __cplusplus
extern "C" {
#endif

ecfast_status ecfast_group_negate(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *negated,
                                  const uint8_t *member);

/* This wipes the stack too, since the terms of a secret sum are secrets. */
ecfast_status ecfast_group_add(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *sum,
                               const uint8_t *p, const uint8_t *q);

/* product = integer * G */
ecfast_status ecfast_group_mul_base(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *product,
                                    const uint8_t *integer, size_t integer_length,
                                    const uint8_t *blinding);

/* product = integer * member */
ecfast_status ecfast_group_mul(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *product,
                               const uint8_t *integer, size_t integer_length, const uint8_t *member,
                               const uint8_t *blinding);

/* As ecfast_precompute and ecfast_mul_precomputed. */
size_t ecfast_group_precomputed_bytes(const ecfast_curve *curve);
ecfast_status ecfast_group_precompute(const ecfast_curve *curve, ecfast_cpu cpu, void *tables,
                                      const uint8_t *member);
ecfast_status ecfast_group_mul_precomputed(const ecfast_curve *curve, ecfast_cpu cpu,
                                           uint8_t *product, const uint8_t *integer,
                                           size_t integer_length, const void *tables,
                                           const uint8_t *blinding);

#ifdef __cplusplus
}
#endif

#endif
