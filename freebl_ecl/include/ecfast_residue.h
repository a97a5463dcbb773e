/* SPDX-License-Identifier: MPL-2.0 */
/*
 * Arithmetic on secret numbers modulo the order n, for protocols.
 *
 * Each result is a residue, which with a zero byte in front is also an integer. An operand that is
 * not below n is reduced. The other rules and encodings of ecfast.h hold, and the status is always
 * ECFAST_OK.
 */

#ifndef ECFAST_RESIDUE_H
#define ECFAST_RESIDUE_H

#include "ecfast.h"

#ifdef __cplusplus
extern "C" {
#endif

ecfast_status ecfast_residue_reduce(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *residue,
                                    const uint8_t *integer, size_t integer_length);

ecfast_status ecfast_residue_add(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *sum,
                                 const uint8_t *residue, const uint8_t *other);
ecfast_status ecfast_residue_sub(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *difference,
                                 const uint8_t *residue, const uint8_t *other);
ecfast_status ecfast_residue_mul(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *product,
                                 const uint8_t *residue, const uint8_t *other);

/* The inverse of 0 is taken to be 0. */
ecfast_status ecfast_residue_invert(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *inverse,
                                    const uint8_t *residue);

#ifdef __cplusplus
}
#endif

#endif
