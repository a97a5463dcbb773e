/* SPDX-License-Identifier: MPL-2.0 */
/*
 * Deterministic nonces, as in RFC 6979. NSS does not carry them.
 *
 * The rules and encodings of ecfast.h hold. The time also shows how many candidates were out of
 * range. Those are thrown away, and tell nothing about the nonce or the key.
 */

#ifndef ECFAST_RFC6979_H
#define ECFAST_RFC6979_H

#include "ecfast.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ecfast_hash ecfast_hash;

/* The hashes of SHA-1, SHA-2 and SHA-3, from index 0; NULL past the last. */
const ecfast_hash *ecfast_hash_at(size_t index);

/* Such as "sha1", "sha256", "sha512_224" or "sha3_384". */
const char *ecfast_hash_name(const ecfast_hash *hash);

/*
 * Writes the scalar that section 3.2 derives, with HMAC over `hash`. The caller wipes it after use.
 * The key is not checked here: signing does that.
 *
 *   order      what ecfast_order writes
 *   first_key  NULL for ECDSA. Another scheme must have nonces of its own, so it passes one digest
 *              of `hash` that is particular to it, to replace the zeros that K starts as
 *   extra      the k' of section 3.6; may be NULL if its length is 0
 *   refused    0 at first, and one more each time that signing returns ECFAST_RETRY
 */
void ecfast_rfc6979_nonce(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *nonce,
                          const uint8_t *order, const ecfast_hash *hash, const uint8_t *private_key,
                          const uint8_t *digest, size_t digest_length, const uint8_t *first_key,
                          const uint8_t *extra, size_t extra_length, size_t refused);

#ifdef __cplusplus
}
#endif

#endif
