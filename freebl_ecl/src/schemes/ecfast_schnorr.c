/* SPDX-License-Identifier: MPL-2.0 */
/* The names are those of BIP 340, by Wuille, Nick and Ruffing. */

#include "ecfast_schnorr.h"

#include "ecfast_hash.h"
#include "ecfast_keys.h"
#include "ecfast_multiply.h"
#include "ecfast_named.h"
#include "ecfast_scalar.h"
#include "ecfast_secret.h"

enum { SIZE = 32, LAST_OF_Y = 2 * SIZE - 1 };

/* The SHA-256 digests of "BIP0340/aux", "BIP0340/nonce" and "BIP0340/challenge". */
static const char aux_tag[] = "\xf1\xef\x4e\x5e\xc0\x63\xca\xda\x6d\x94\xca\xfa\x9d\x98\x7e\xa0"
                              "\x69\x26\x58\x39\xec\xc1\x1f\x97\x2d\x77\xa5\x2e\xd8\xc1\xcc\x90";
static const char nonce_tag[] = "\x07\x49\x77\x34\xa7\x9b\xcb\x35\x5b\x9b\x8c\x7d\x03\x4f\x12\x1c"
                                "\xf4\x34\xd7\x3e\xf7\x2d\xda\x19\x87\x00\x61\xfb\x52\xbf\xeb\x2f";
static const char challenge_tag[] =
    "\x7b\xb5\x2d\x7a\x9f\xef\x58\x32\x3e\xb1\xbf\x7a\x40\x7d\xb3\x82"
    "\xd2\xf3\xf2\xd8\x1b\xb1\x22\x4f\x49\xfe\x51\x8f\x6d\x48\xd3\x7c";

typedef struct {
    const uint8_t *public_key;
    const uint8_t *message;
    size_t message_length;
} schnorr_statement;

/* The tagged hash of 32 bytes, and unless `about` is NULL, of the key's x and the message too. */
static void
tagged_hash(uint8_t *digest, const char *tag, const uint8_t *first, const schnorr_statement *about)
{
    ecfast_hash_state state;
    ecfast_hash_start(&state, &ecfast_sha256);
    ecfast_hash_add(&state, (const uint8_t *)tag, SIZE);
    ecfast_hash_add(&state, (const uint8_t *)tag, SIZE);
    ecfast_hash_add(&state, first, SIZE);
    if (about != NULL) {
        ecfast_hash_add(&state, about->public_key, SIZE);
        ecfast_hash_add(&state, about->message, about->message_length);
    }
    ecfast_hash_finish(&state, digest, SIZE);
}

static void
schnorr_hash_to_scalar(const ecfast_context *context, ecfast_word *x, const char *tag,
                       const uint8_t *first, const schnorr_statement *about)
{
    uint8_t digest[SIZE];
    tagged_hash(digest, tag, first, about);
    ecfast_scalar_reduce(context, x, digest, SIZE, ECFAST_BIG_ENDIAN);
}

static void
negate_if_odd(const ecfast_context *context, ecfast_word *x, const uint8_t *point)
{
    size_t words = context->curve->order.words;
    ecfast_number negated;
    ecfast_number_copy(negated, x, words);
    ecfast_scalar_negate(context, negated);
    ecfast_number_copy_if(word_mask(point[LAST_OF_Y] & 1), x, negated, words);
}

static ECFAST_NOINLINE ecfast_status
schnorr_sign(const ecfast_context *context, uint8_t *signature, const uint8_t *private_key,
             const schnorr_statement *about, const uint8_t *aux)
{
    ecfast_number d;
    ecfast_number k;
    ecfast_number e;
    uint8_t mask[SIZE];
    uint8_t bytes[SIZE];
    uint8_t commitment[2 * SIZE];

    if (!ecfast_scalar_from_bytes(context->curve, d, private_key)) {
        return ECFAST_BAD_SCALAR;
    }
    negate_if_odd(context, d, about->public_key);
    ecfast_number_to_bytes(bytes, SIZE, d);
    tagged_hash(mask, aux_tag, aux, NULL);
    for (size_t i = 0; i < SIZE; i++) {
        bytes[i] ^= mask[i];
    }
    schnorr_hash_to_scalar(context, k, nonce_tag, bytes, about);
    ecfast_number_to_bytes(bytes, SIZE, k);
    ecfast_status status = ecfast_public_point(context, commitment, bytes);
    if (status != ECFAST_OK) {
        return status == ECFAST_BAD_SCALAR ? ECFAST_RETRY : status;
    }
    negate_if_odd(context, k, commitment);
    schnorr_hash_to_scalar(context, e, challenge_tag, commitment, about);
    ecfast_scalar_mul(context, d, e);
    context->backend->order_add(k, d);
    ecfast_copy(signature, commitment, SIZE);
    ecfast_number_to_bytes(signature + SIZE, SIZE, k);
    return ECFAST_OK;
}

ecfast_status
ecfast_schnorr_sign(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *signature,
                    const uint8_t *private_key, const uint8_t *public_key, const uint8_t *message,
                    size_t message_length, const uint8_t *aux)
{
    ecfast_context context = ecfast_context_for(curve, cpu);
    schnorr_statement about = { public_key, message, message_length };
    if (!ecfast_is_named(curve, "secp256k1")) {
        return ECFAST_UNSUPPORTED;
    }
    ecfast_timing timing = ecfast_begin_secret(cpu);
    return ecfast_end_secret(timing, schnorr_sign(&context, signature, private_key, &about, aux));
}

/* An r that is not below p cannot equal the x of a point, so it needs no check of its own. */
ecfast_status
ecfast_schnorr_verify_vartime(const ecfast_curve *curve, ecfast_cpu cpu, const uint8_t *signature,
                              const uint8_t *public_key, const uint8_t *message,
                              size_t message_length)
{
    ecfast_context context = ecfast_context_for(curve, cpu);
    schnorr_statement about = { public_key, message, message_length };
    ecfast_number e;
    uint8_t minus_e[SIZE];
    uint8_t commitment[2 * SIZE];

    if (!ecfast_is_named(curve, "secp256k1")) {
        return ECFAST_UNSUPPORTED;
    }
    schnorr_hash_to_scalar(&context, e, challenge_tag, signature, &about);
    ecfast_scalar_negate(&context, e);
    negate_if_odd(&context, e, public_key);
    ecfast_number_to_bytes(minus_e, SIZE, e);
    ecfast_status status =
        ecfast_mul_double_vartime(curve, cpu, commitment, signature + SIZE, minus_e, public_key);
    if (status != ECFAST_OK) {
        return status == ECFAST_BAD_POINT ? status : ECFAST_BAD_SIGNATURE;
    }
    unsigned difference = commitment[LAST_OF_Y] & 1;
    for (size_t i = 0; i < SIZE; i++) {
        difference |= commitment[i] ^ signature[i];
    }
    return difference == 0 ? ECFAST_OK : ECFAST_BAD_SIGNATURE;
}
