/* SPDX-License-Identifier: MPL-2.0 */
/* ECDSA signatures from which the public key can be recovered. NSS does not carry them. */

#ifndef ECFAST_RECOVERABLE_H
#define ECFAST_RECOVERABLE_H

#include "ecfast.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * As ecfast_ecdsa_sign, but the point nonce * G follows r and s, compressed: 2N + F + 1 bytes in
 * all. If that point has x = r + j * n and the prefix 2 + b, the usual recovery id is 2 * j + b. A
 * caller that replaces s by n - s must flip b.
 */
ecfast_status ecfast_recoverable_sign(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *signature,
                                      const uint8_t *private_key, const uint8_t *nonce,
                                      const uint8_t *digest, size_t digest_length,
                                      const uint8_t *blinding);

#ifdef __cplusplus
}
#endif

#endif
