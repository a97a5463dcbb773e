/* SPDX-License-Identifier: MPL-2.0 */
/*
 * The Schnorr signatures of BIP 340, on secp256k1. Any other curve gives ECFAST_UNSUPPORTED. NSS
 * does not carry them.
 *
 * The rules and encodings of ecfast.h hold, and a signature has 64 bytes. A public key is a whole
 * point here, with either y. To get one from BIP 340's 32 bytes, decompress them after a byte 02.
 */

#ifndef ECFAST_SCHNORR_H
#define ECFAST_SCHNORR_H

#include "ecfast.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * `public_key` is that of the private key; with another, the signature is bad but gives nothing
 * away. `aux` has 32 bytes, which should be fresh and random. With negligible probability the
 * status is ECFAST_RETRY.
 */
ecfast_status ecfast_schnorr_sign(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *signature,
                                  const uint8_t *private_key, const uint8_t *public_key,
                                  const uint8_t *message, size_t message_length,
                                  const uint8_t *aux);

ecfast_status ecfast_schnorr_verify_vartime(const ecfast_curve *curve, ecfast_cpu cpu,
                                            const uint8_t *signature, const uint8_t *public_key,
                                            const uint8_t *message, size_t message_length);

#ifdef __cplusplus
}
#endif

#endif
