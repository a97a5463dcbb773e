/* SPDX-License-Identifier: MPL-2.0 */
/*
 * SM2 and GOST, on any curve of the core. NSS does not carry them.
 *
 * The rules of ecfast.h hold, and keys, nonces and points have its encodings. A digest may have any
 * length, and is read whole and reduced modulo n: unlike ECDSA's, it is never cut short. Signing
 * returns ECFAST_BAD_SCALAR for a bad key, and ECFAST_RETRY for a nonce that the scheme cannot use.
 *
 * One nonce under two schemes gives the key away, even for one digest.
 */

#ifndef ECFAST_NATIONAL_H
#define ECFAST_NATIONAL_H

#include "ecfast.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * SM2 (GB/T 32918.2). The digest is that of the signer's Z and the message, and is big-endian. The
 * signature is r then s. n - 1 is a bad key.
 */
ecfast_status ecfast_sm2_sign(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *signature,
                              const uint8_t *private_key, const uint8_t *nonce,
                              const uint8_t *digest, size_t digest_length, const uint8_t *blinding);
ecfast_status ecfast_sm2_verify_vartime(const ecfast_curve *curve, ecfast_cpu cpu,
                                        const uint8_t *signature, const uint8_t *public_key,
                                        const uint8_t *digest, size_t digest_length);

/*
 * GOST R 34.10-2012. The digest is little-endian, as Streebog writes it. The signature is s then r,
 * each big-endian, as in certificates.
 */
ecfast_status ecfast_gost_sign(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *signature,
                               const uint8_t *private_key, const uint8_t *nonce,
                               const uint8_t *digest, size_t digest_length,
                               const uint8_t *blinding);
ecfast_status ecfast_gost_verify_vartime(const ecfast_curve *curve, ecfast_cpu cpu,
                                         const uint8_t *signature, const uint8_t *public_key,
                                         const uint8_t *digest, size_t digest_length);

/*
 * VKO (RFC 7836) up to its hash: secret = cofactor * (ukm * private_key mod n) * peer, as x then y,
 * each F bytes and little-endian. `ukm` is little-endian too, of any length. Returns
 * ECFAST_IDENTITY if it is 0 modulo n.
 */
ecfast_status ecfast_gost_vko(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *secret,
                              const uint8_t *private_key, const uint8_t *peer, const uint8_t *ukm,
                              size_t ukm_length, const uint8_t *blinding);

#ifdef __cplusplus
}
#endif

#endif
