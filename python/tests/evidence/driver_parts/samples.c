/* SPDX-License-Identifier: MPL-2.0 */
/* The sets of secrets that each check runs a function on. */

#include <string.h>

#include "driver.h"

operands samples[MAX_SAMPLES];
size_t sample_count;

static void
fill(uint8_t *bytes, size_t length, uint64_t seed)
{
    for (size_t i = 0; i < length; i++) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        bytes[i] = (uint8_t)(seed >> 56);
    }
}

/* Two arbitrary scalars, and then 1, n - 1, 2 and n - 2. */
static void
make_scalar(const ecfast_curve *curve, uint8_t *scalar, size_t sample, uint64_t seed)
{
    size_t length = ecfast_order_bytes(curve);
    if (sample < 2) {
        fill(scalar, length, seed);
        scalar[0] &= (uint8_t)(0xff >> (8 * length - curve->order.bits + 1));
        return;
    }
    ecfast_number k = { (ecfast_word)sample / 2 };
    if (sample % 2 != 0) {
        ecfast_number_sub(k, curve->order.value, k, curve->order.words);
    }
    ecfast_number_to_bytes(scalar, length, k);
}

/*
 * Arbitrary operands twice, and then a zero multiplier with opposite members, the identity first
 * with a negative multiplier, the identity twice with a zero multiplier, and equal members.
 */
static void
make_group_operands(const ecfast_curve *curve, operands *values, size_t sample)
{
    size_t length = slot_size(curve, values, MEMBER);
    fill(values->slot[MULTIPLIER], slot_size(curve, values, MULTIPLIER), sample);
    values->slot[MULTIPLIER][0] = sample == 3 ? 0x80 : 0x7f;
    values->slot[MEMBER][0] = values->slot[OTHER_MEMBER][0] = 4;
    memcpy(values->slot[MEMBER] + 1, values->slot[PEER], length - 1);
    memcpy(values->slot[OTHER_MEMBER] + 1, values->slot[sample == 5 ? PEER : POINT], length - 1);
    if (sample == 2) {
        const char *backend = runnable_backend(curve, 0);
        REQUIRE(call_once(ecfast_curve_name(curve), backend, "group_negate", values) == ECFAST_OK);
        memcpy(values->slot[OTHER_MEMBER], values->slot[MEMBER_RESULT], length);
    }
    if (sample == 2 || sample == 4) {
        memset(values->slot[MULTIPLIER], 0, sizeof(values->slot[MULTIPLIER]));
    }
    if (sample == 3 || sample == 4) {
        memset(values->slot[MEMBER], 0, length);
    }
    if (sample == 4) {
        memset(values->slot[OTHER_MEMBER], 0, length);
    }
}

/* Operands that every function of the signer's scheme accepts. */
static void
make_sample(const ecfast_curve *curve, const char *signer, operands *values, size_t sample)
{
    const char *name = ecfast_curve_name(curve);
    const char *fastest = runnable_backend(curve, 0);
    uint64_t seed = 5 * sample;

    values->digest_length = 64;
    values->terms = 3;
    fill(values->slot[DIGEST], values->digest_length, seed);
    fill(values->slot[BLINDING], ecfast_blinding_bytes(curve), seed + 4);
    make_scalar(curve, values->slot[KEY], 0, seed + 1);
    REQUIRE(call_once(name, fastest, "mul_base", values) == ECFAST_OK);
    memcpy(values->slot[PEER], values->slot[POINT], sizeof(values->slot[PEER]));

    bool is_bad_key = sample == 3 && strcmp(signer, "sm2_sign") == 0; /* n - 1 */
    make_scalar(curve, values->slot[KEY], is_bad_key ? 5 : sample, seed + 2);
    make_scalar(curve, values->slot[NONCE], sample, seed + 3);
    REQUIRE(call_once(name, fastest, "mul_base", values) == ECFAST_OK);
    REQUIRE(call_once(name, fastest, "point_compress", values) == ECFAST_OK);
    make_group_operands(curve, values, sample);
    if (call_once(name, fastest, signer, values) != ECFAST_OK) {
        /* A generator with x = 0 rules out the nonces 1 and n - 1. */
        make_scalar(curve, values->slot[NONCE], sample + 2, seed + 3);
        REQUIRE(call_once(name, fastest, signer, values) == ECFAST_OK);
    }
}

/*
 * Keys that are arbitrary twice, and then all zeros, all ones, and two patterns. The peer is a
 * public key twice, and then a u that is not reduced, and small ones from the curve or its twist.
 */
static void
make_montgomery_sample(const ecfast_curve *curve, operands *values, size_t sample)
{
    static const uint8_t patterns[MAX_SAMPLES] = { [3] = 0xff, 0x55, 0x80 };
    const char *name = ecfast_curve_name(curve);
    const char *fastest = runnable_backend(curve, 0);
    size_t room = sizeof(values->slot[0]);

    values->digest_length = 64;
    for (int slot = 0; slot < SLOTS; slot++) {
        fill(values->slot[slot], room, SLOTS * sample + (size_t)slot);
    }
    REQUIRE(call_once(name, fastest, "xdh_public_key", values) == ECFAST_OK);
    memcpy(values->slot[PEER], values->slot[RESULT], room);
    fill(values->slot[XDH_KEY], room, ~sample);
    if (sample >= 2) {
        memset(values->slot[KEY], patterns[sample], room);
        memset(values->slot[XDH_KEY], patterns[sample], room);
        memset(values->slot[PEER], sample == 2 ? 0xff : 0, room);
        values->slot[PEER][0] |= (uint8_t)(sample - 1);
    }
    REQUIRE(call_once(name, fastest, "eddsa_prepare", values) == ECFAST_OK);
    REQUIRE(call_once(name, fastest, "eddsa_public_key", values) == ECFAST_OK);
    REQUIRE(call_once(name, fastest, "eddsa_sign", values) == ECFAST_OK);
}

void
make_samples(const ecfast_curve *curve, const char *function)
{
    static const ecfast_curve *sampled;
    static const char *signed_by;
    const char *signer = signer_for(function);
    REQUIRE(curve != NULL);
    for (size_t i = 0; (curve != sampled || signer != signed_by) && i < sample_count; i++) {
        if (montgomery_of(curve) != NULL) {
            make_montgomery_sample(curve, &samples[i], i);
        } else {
            make_sample(curve, signer, &samples[i], i);
        }
    }
    sampled = curve;
    signed_by = signer;
}

void
spoil(const call *subject)
{
    if (montgomery_of(subject->curve) != NULL) {
        memset(subject->at[PEER], 0, subject->size[PEER]);
        return;
    }
    memset(subject->at[NONCE], 0, subject->size[NONCE]);
    subject->at[PEER][subject->size[PEER] - 1] ^= 1;
    subject->at[MEMBER][0] = 1;
}
