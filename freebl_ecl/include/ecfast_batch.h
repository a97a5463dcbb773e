/* SPDX-License-Identifier: MPL-2.0 */
/*
 * Many operations on one curve in one call, which fills the lanes of vectors and shares inversions.
 *
 * Each function is its namesake of ecfast.h, `count` times. Every array has that many items, with
 * no gaps, and so has `blinding`. Item i gets statuses[i], and its output is written only if that
 * is ECFAST_OK. The function returns the first status that is not, or else ECFAST_OK.
 *
 * An output must overlap no input. The time may depend on the statuses, and one fault may give
 * ECFAST_FAULT to the items near it too.
 */

#ifndef ECFAST_BATCH_H
#define ECFAST_BATCH_H

#include "ecfast.h"

#ifdef __cplusplus
extern "C" {
#endif

ecfast_status ecfast_keygen_many(const ecfast_curve *curve, ecfast_cpu cpu, ecfast_status *statuses,
                                 uint8_t *private_keys, uint8_t *public_keys, const uint8_t *random,
                                 const uint8_t *blinding, size_t count);

ecfast_status ecfast_ecdh_many(const ecfast_curve *curve, ecfast_cpu cpu, ecfast_status *statuses,
                               uint8_t *secrets, const uint8_t *private_keys, const uint8_t *peers,
                               const uint8_t *blinding, size_t count);

/* Every digest has `digest_length` bytes. */
ecfast_status ecfast_ecdsa_sign_many(const ecfast_curve *curve, ecfast_cpu cpu,
                                     ecfast_status *statuses, uint8_t *signatures,
                                     const uint8_t *private_keys, const uint8_t *nonces,
                                     const uint8_t *digests, size_t digest_length,
                                     const uint8_t *blinding, size_t count);

ecfast_status ecfast_ecdsa_verify_many_vartime(const ecfast_curve *curve, ecfast_cpu cpu,
                                               ecfast_status *statuses, const uint8_t *signatures,
                                               const uint8_t *public_keys, const uint8_t *digests,
                                               size_t digest_length, size_t count);

#ifdef __cplusplus
}
#endif

#endif
