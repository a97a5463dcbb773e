/* SPDX-License-Identifier: MPL-2.0 */
/*
 * What freebl takes from ecfast for X25519 and Ed25519. NSS has checked the lengths before
 * each call: a signature has 64 bytes, and a key, a point or a secret has 32.
 */

#ifndef ECFAST_NSS_25519_H
#define ECFAST_NSS_25519_H

#include "ecfast_nss.h"

SEC_BEGIN_PROTOS

/* FREEBL_ECWorkBackend for these two, and NULL for any other curve. */
const char *ecfast_nss_25519_backend(ECCurveName name, ecfast_work work);

/*
 * The secret shared with `peer`, or the public key if that is NULL. A secret of zeros fails and,
 * as in NSS's own code, sets no error.
 */
SECStatus ecfast_nss_x25519(uint8_t *result, const uint8_t *key, const uint8_t *peer);

/* EC_NewKey, for parameters that pass this test. Any others are left to NSS's own checks. */
#define ECFAST_NSS_IS_X25519(params)                                                               \
    (ECFAST_NSS_ENABLED && (params)->name == ECCurve25519 &&                                       \
     (params)->fieldID.type == ec_field_plain && (params)->order.len == 32)
SECStatus ecfast_nss_x25519_new_key(const ECParams *params, ECPrivateKey **pair);

#ifdef ED25519_SIGN_LEN

SECStatus ecfast_nss_ed25519_public_key(uint8_t *public_key, const uint8_t *seed);
SECStatus ecfast_nss_ed25519_sign(uint8_t *signature, const uint8_t *seed, const SECItem *message);
SECStatus ecfast_nss_ed25519_verify(const uint8_t *signature, const uint8_t *public_key,
                                    const SECItem *message);

#endif

SEC_END_PROTOS

#endif
