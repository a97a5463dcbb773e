/* SPDX-License-Identifier: MPL-2.0 */
/*
 * Streebog, the hash function of GOST R 34.11-2012 and RFC 6986. NSS does not carry it.
 *
 * Branches and addresses depend on lengths alone, so it may hash a secret, as VKO does. That rules
 * out the usual tables, and makes it several times slower than code that has them. Each call wipes
 * the stack that it used.
 */

#ifndef ECFAST_STREEBOG_H
#define ECFAST_STREEBOG_H

#include "ecfast.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The members are private. A copy of a state is a state. */
typedef struct {
    uint64_t chain[8], bits[8], sum[8];
    uint8_t block[64];
    size_t held_bytes, digest_bytes;
} ecfast_streebog;

/* `digest_bytes` is 32 or 64. */
void ecfast_streebog_start(ecfast_streebog *state, size_t digest_bytes);

void ecfast_streebog_add(ecfast_streebog *state, ecfast_cpu cpu, const uint8_t *bytes,
                         size_t length);

/* Writes the digest so far. The state can take more bytes, and the caller wipes it at the end. */
void ecfast_streebog_digest(const ecfast_streebog *state, ecfast_cpu cpu, uint8_t *digest);

#ifdef __cplusplus
}
#endif

#endif
