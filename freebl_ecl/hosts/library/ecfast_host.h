/* SPDX-License-Identifier: MPL-2.0 */
/*
 * What a library adds to the core: CPU detection, and the steps that need randomness.
 *
 * The rules and encodings of ecfast.h hold. A function that draws from the operating system may
 * return ECFAST_NO_RANDOMNESS, and errno then has the system's reason.
 */

#ifndef ECFAST_HOST_H
#define ECFAST_HOST_H

#include <stdbool.h>

#include "ecfast.h"
#include "ecfast_batch.h"
#include "ecfast_group.h"
#include "ecfast_national.h"
#include "ecfast_rfc6979.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The features that both this CPU and the operating system support. */
ecfast_cpu ecfast_host_cpu(void);

/* The operating system's randomness. After a failure, the bytes must not be used. */
ecfast_status ecfast_host_random(uint8_t *bytes, size_t length);

/* Draws a uniformly random scalar. */
ecfast_status ecfast_host_random_scalar(const ecfast_curve *curve, uint8_t *scalar);

/* As ecfast_keygen, but draws the key itself, and so never returns ECFAST_RETRY. */
ecfast_status ecfast_host_keygen(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *private_key,
                                 uint8_t *public_key, const uint8_t *blinding);

/* As ecfast_ecdsa_sign, but draws the nonce and the blinding, and never returns ECFAST_RETRY. */
ecfast_status ecfast_host_ecdsa_sign(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *signature,
                                     const uint8_t *private_key, const uint8_t *digest,
                                     size_t digest_length);

/* ecfast_ecdsa_sign, or its like for another scheme. */
typedef ecfast_status (*ecfast_host_signer)(const ecfast_curve *, ecfast_cpu, uint8_t *,
                                            const uint8_t *, const uint8_t *, const uint8_t *,
                                            size_t, const uint8_t *);

/*
 * Calls `sign` with the nonce `candidate` >> `shift`, where the candidate has N bytes and the shift
 * is below 8. This is RFC 6979's bits2int for an order that ends mid-byte.
 */
ecfast_status ecfast_host_sign(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *signature,
                               ecfast_host_signer sign, const uint8_t *private_key,
                               const uint8_t *candidate, unsigned shift, const uint8_t *digest,
                               size_t digest_length, const uint8_t *blinding);

/* Calls `sign` with each nonce of ecfast_rfc6979_nonce, until it does not give ECFAST_RETRY. */
ecfast_status ecfast_host_sign_rfc6979(const ecfast_curve *curve, ecfast_cpu cpu,
                                       uint8_t *signature, ecfast_host_signer sign,
                                       const uint8_t *order, const ecfast_hash *hash,
                                       const uint8_t *private_key, const uint8_t *digest,
                                       size_t digest_length, const uint8_t *first_key,
                                       const uint8_t *extra, size_t extra_length,
                                       const uint8_t *blinding);

/*
 * Verifies `count` ECDSA signatures, which it gathers in up to 12 KB more stack. Each record has
 * `record_length` bytes: a signature, a public key, and in the rest a digest. As in ecfast_batch.h,
 * the status is that of the first item that fails, and `valid` is written whatever the status.
 */
ecfast_status ecfast_host_verify_many_vartime(const ecfast_curve *curve, ecfast_cpu cpu,
                                              bool *valid, const uint8_t *records,
                                              size_t record_length, size_t count);

#ifdef __cplusplus
}
#endif

#endif
