/* SPDX-License-Identifier: MPL-2.0 */
/*
 * What ec.c takes from ecfast, in the releases that have ECGroup. Each function is
 * for a curve that ecfast_nss_curve knows, and relies on the checks that ec.c has
 * made before it comes to MPI.
 */

#ifndef ECFAST_EC_H
#define ECFAST_EC_H

#include "ecfast_nss.h"

#define ECFAST_NSS_ECGROUP

/* Softoken would take ec_field_plain to mean X25519. */
#define ECFAST_NSS_FIELD_TYPE(binary) ((binary) ? ec_field_GF2m : ec_field_GFp)

SEC_BEGIN_PROTOS

/* A key or a nonce of the order's length, for PORT_ZFree; or NULL. */
unsigned char *ecfast_nss_random_scalar(const ECParams *params);

/* Fills in publicValue, which has a point's length. */
SECStatus ecfast_nss_public_key(ECPrivateKey *key);

/* The point is uncompressed and of the right length. */
SECStatus ecfast_nss_validate(const ECParams *params, const SECItem *point);

/* The peer's point is valid. On success, `secret` gets memory of its own. */
SECStatus ecfast_nss_derive(const ECParams *params, SECItem *secret, const SECItem *key,
                            const SECItem *peer, PRBool with_cofactor);

/* `signature` has room for r and s. */
SECStatus ecfast_nss_sign(const ECPrivateKey *key, SECItem *signature, const SECItem *digest,
                          const unsigned char *seed, unsigned int seed_length);

/* The signature's length is even, and at most twice the order's. */
SECStatus ecfast_nss_verify(const ECPublicKey *key, const SECItem *signature,
                            const SECItem *digest);

SEC_END_PROTOS

#endif
