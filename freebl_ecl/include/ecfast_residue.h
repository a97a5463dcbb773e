/* SPDX-License-Identifier: MPL-2.0 */
/*
 * Arithmetic on secret integers modulo the order n, for protocols.
 *
 * A residue has N big-endian bytes. An operand may have any value, and a result is below n. With a
 * zero byte in front, it is a multiplier for ecfast_group.h. The other rules of ecfast.h hold, and
 * the status is always ECFAST_OK.
 */

#ifndef ECFAST_RESIDUE_H
#define ECFAST_RESIDUE_H

#include "ecfast.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Takes a multiplier of ecfast_group.h modulo n. */
ecfast_status ecfast_residue_reduce(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *residue,
                                    const uint8_t *multiplier, size_t multiplier_length);

ecfast_status ecfast_residue_add(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *sum,
                                 const uint8_t *scalar, const uint8_t *other);
ecfast_status ecfast_residue_sub(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *difference,
                                 const uint8_t *scalar, const uint8_t *other);
ecfast_status ecfast_residue_mul(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *product,
                                 const uint8_t *scalar, const uint8_t *other);

/* The inverse of 0 is taken to be 0. */
ecfast_status ecfast_residue_invert(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *inverse,
                                    const uint8_t *scalar);

#ifdef __cplusplus
}
#endif

#endif
