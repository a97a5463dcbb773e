/* SPDX-License-Identifier: MPL-2.0 */
#define _CRT_RAND_S /* for Windows to declare rand_s */

#include "ecfast_host.h"

#include <stdlib.h>
#include <string.h>

#define MOST_AT_ONCE 256 /* getentropy's limit */

/* Each fill_random takes up to that many bytes from the system. If it cannot, it sets errno. */
#ifdef _WIN32

/* This is the system's cryptographic generator, and needs no further library to be linked. */
static bool
fill_random(uint8_t *bytes, size_t length)
{
    unsigned word = 0;
    int error = 0;
    for (size_t i = 0; i < length && error == 0; i++) {
        error = i % sizeof(word) == 0 ? rand_s(&word) : 0;
        bytes[i] = (uint8_t)word;
        word >>= 8;
    }
    ecfast_wipe(&word, sizeof(word));
    return error == 0;
}

#elif defined(__APPLE__) || defined(__ANDROID__) || defined(__NetBSD__) || defined(__OpenBSD__)

/* Not every version of these declares getentropy. */
static bool
fill_random(uint8_t *bytes, size_t length)
{
    arc4random_buf(bytes, length);
    return true;
}

#else

/* Systems differ on which of these two declares getentropy. */
#include <sys/random.h>
#include <unistd.h>

static bool
fill_random(uint8_t *bytes, size_t length)
{
    return getentropy(bytes, length) == 0;
}

#endif

ecfast_cpu
ecfast_host_cpu(void)
{
    return ecfast_detect_cpu();
}

ecfast_status
ecfast_host_random(uint8_t *bytes, size_t length)
{
    for (size_t at = 0; at < length; at += MOST_AT_ONCE) {
        if (!fill_random(bytes + at, length - at < MOST_AT_ONCE ? length - at : MOST_AT_ONCE)) {
            return ECFAST_NO_RANDOMNESS;
        }
    }
    return ECFAST_OK;
}

ecfast_status
ecfast_host_random_scalar(const ecfast_curve *curve, uint8_t *scalar)
{
    struct {
        uint8_t random[ECFAST_MAX_ORDER_BYTES], candidate[ECFAST_MAX_ORDER_BYTES];
    } drawn;
    const size_t length = ecfast_order_bytes(curve);
    ecfast_status status;

    while ((status = ecfast_host_random(drawn.random, length)) == ECFAST_OK) {
        ecfast_scalar_candidate(curve, drawn.candidate, drawn.random);
        if (ecfast_scalar_check(curve, drawn.candidate) == ECFAST_OK) {
            ecfast_copy_secret(scalar, drawn.candidate, length);
            break;
        }
    }
    ecfast_wipe(&drawn, sizeof(drawn));
    return status;
}

ecfast_status
ecfast_host_keygen(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *private_key,
                   uint8_t *public_key, const uint8_t *blinding)
{
    uint8_t random[ECFAST_MAX_ORDER_BYTES];
    ecfast_status status;

    do {
        status = ecfast_host_random(random, ecfast_order_bytes(curve));
        if (status == ECFAST_OK) {
            status = ecfast_keygen(curve, cpu, private_key, public_key, random, blinding);
        }
    } while (status == ECFAST_RETRY);
    ecfast_wipe(random, sizeof random);
    return status;
}

ecfast_status
ecfast_host_ecdsa_sign(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *signature,
                       const uint8_t *private_key, const uint8_t *digest, size_t digest_length)
{
    struct {
        uint8_t nonce[ECFAST_MAX_ORDER_BYTES], blinding[ECFAST_MAX_FIELD_BYTES];
    } drawn;
    ecfast_status status;

    do {
        status = ecfast_host_random(drawn.blinding, ecfast_blinding_bytes(curve));
        if (status == ECFAST_OK) {
            status = ecfast_host_random_scalar(curve, drawn.nonce);
        }
        if (status == ECFAST_OK) {
            status = ecfast_ecdsa_sign(curve, cpu, signature, private_key, drawn.nonce, digest,
                                       digest_length, drawn.blinding);
        }
    } while (status == ECFAST_RETRY);
    ecfast_wipe(&drawn, sizeof(drawn));
    return status;
}

ecfast_status
ecfast_host_sign(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *signature,
                 ecfast_host_signer sign, const uint8_t *private_key, const uint8_t *candidate,
                 unsigned shift, const uint8_t *digest, size_t digest_length,
                 const uint8_t *blinding)
{
    const size_t length = ecfast_order_bytes(curve);
    uint8_t nonce[ECFAST_MAX_ORDER_BYTES];
    uint32_t window = 0;
    ecfast_status status;

    for (size_t i = 0; i < length; i++) {
        window = window << 8 | candidate[i];
        nonce[i] = (uint8_t)(window >> shift);
    }
    status = sign(curve, cpu, signature, private_key, nonce, digest, digest_length, blinding);
    ecfast_wipe(nonce, sizeof nonce);
    return status;
}

ecfast_status
ecfast_host_sign_rfc6979(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *signature,
                         ecfast_host_signer sign, const uint8_t *order, const ecfast_hash *hash,
                         const uint8_t *private_key, const uint8_t *digest, size_t digest_length,
                         const uint8_t *first_key, const uint8_t *extra, size_t extra_length,
                         const uint8_t *blinding)
{
    uint8_t nonce[ECFAST_MAX_ORDER_BYTES];
    ecfast_status status = ECFAST_RETRY;
    for (size_t refused = 0; status == ECFAST_RETRY; refused++) {
        ecfast_rfc6979_nonce(curve, cpu, nonce, order, hash, private_key, digest, digest_length,
                             first_key, extra, extra_length, refused);
        status = sign(curve, cpu, signature, private_key, nonce, digest, digest_length, blinding);
    }
    ecfast_wipe(nonce, sizeof nonce);
    return status;
}

ecfast_status
ecfast_host_verify_many_vartime(const ecfast_curve *curve, ecfast_cpu cpu, bool *valid,
                                const uint8_t *records, size_t record_length, size_t count)
{
    enum { AT_ONCE = 32 };
    const size_t pair_length = 2 * ecfast_order_bytes(curve);
    const size_t key_length = 2 * ecfast_field_bytes(curve);
    const size_t given_length = record_length - pair_length - key_length;
    /* ECDSA reads no more of a digest than the order's length. */
    const size_t digest_length = given_length < pair_length / 2 ? given_length : pair_length / 2;
    uint8_t signatures[AT_ONCE * 2 * ECFAST_MAX_ORDER_BYTES];
    uint8_t keys[AT_ONCE * 2 * ECFAST_MAX_FIELD_BYTES];
    uint8_t digests[AT_ONCE * ECFAST_MAX_ORDER_BYTES];
    ecfast_status statuses[AT_ONCE];
    ecfast_status status = ECFAST_OK;

    for (size_t first = 0; first < count; first += AT_ONCE) {
        size_t taken = count - first < AT_ONCE ? count - first : AT_ONCE;
        for (size_t i = 0; i < taken; i++, records += record_length) {
            memcpy(signatures + i * pair_length, records, pair_length);
            memcpy(keys + i * key_length, records + pair_length, key_length);
            memcpy(digests + i * digest_length, records + pair_length + key_length, digest_length);
        }
        ecfast_ecdsa_verify_many_vartime(curve, cpu, statuses, signatures, keys, digests,
                                         digest_length, taken);
        for (size_t i = 0; i < taken; i++) {
            valid[first + i] = statuses[i] == ECFAST_OK;
            status = status == ECFAST_OK ? statuses[i] : status;
        }
    }
    return status;
}
