/* SPDX-License-Identifier: MPL-2.0 */
/* The suites of RFC 9380's sections 8.2 to 8.4 and 8.7, and the hashing of its section 5. */

#include "ecfast_hash_to_curve.h"

#include "ecfast_affine.h"
#include "ecfast_hash.h"
#include "ecfast_named.h"
#include "ecfast_scalar.h"
#include "ecfast_secret.h"
#include "ecfast_swu.h"

#define CONSTANT(text) { text, sizeof(text) - 1 }

enum { LONGEST_TAG = 255, MOST_ELEMENT_BYTES = 98 };

typedef struct {
    const char *curve;
    const struct ecfast_hash *hash;
    size_t element_bytes; /* the RFC's L, which is even */
    ecfast_swu swu;
} suite;

/* This is the map of the RFC's appendix E.1, in a shorter form. */
static const ecfast_isogeny to_secp256k1 = {
    .a = CONSTANT("\x3f\x87\x31\xab\xdd\x66\x1a\xdc\xa0\x8a\x55\x58\xf0\xf5\xd2\x72"
                  "\xe9\x53\xd3\x63\xcb\x6f\x0e\x5d\x40\x54\x47\xc0\x1a\x44\x45\x33"),
    .b = CONSTANT("\x06\xeb"),
    .kernel_x = CONSTANT("\x89\x29\x1c\x84\xde\x3e\x11\xf1\x04\x1d\xa6\x95\x72\x55\xee\xd5"
                         "\xfc\x96\x4a\x4d\xf0\x50\xdf\x22\x1d\x6a\xd4\xce\x6a\xb9\xc5\xa5"),
    .t = CONSTANT("\x73\x1b\x09\xef\x2c\x47\x9e\xf8\xec\xe8\x77\x78\x30\x31\x2a\x16"
                  "\xfb\x77\x2a\x47\x28\xaf\xcf\xac\x40\x10\xdb\x26\x05\x40\xd9\x1d"),
    .u = CONSTANT("\x1c"),
    .third = CONSTANT("\xaa\xaa\xaa\xaa\xaa\xaa\xaa\xaa\xaa\xaa\xaa\xaa\xaa\xaa\xaa\xaa"
                      "\xaa\xaa\xaa\xaa\xaa\xaa\xaa\xaa\xaa\xaa\xaa\xa9\xff\xff\xfd\x75"),
};

static const char root_of_10[] = "\xda\x53\x8e\x3b\xe1\xd8\x9b\x99\xc9\x78\xfc\x67\x51\x80\xaa\xb2"
                                 "\x7b\x8d\x1f\xf8\x4c\x55\xd5\xb6\x2c\xcd\x34\x27\xe4\x33\xc4\x7f";
static const char root_of_11[] = "\x31\xfd\xf3\x02\x72\x40\x13\xe5\x7a\xd1\x3f\xb3\x8f\x84\x2a\xfe"
                                 "\xec\x18\x4f\x00\xa7\x47\x89\xdd\x28\x67\x29\xc8\x30\x3c\x4a\x59";
static const char root_of_12[] = "\x2a\xcc\xb4\xa6\x56\xb0\x24\x9c\x71\xf0\x50\x0e\x83\xda\x2f\xdd"
                                 "\x7f\x98\xe3\x83\xd6\x8b\x53\x87\x1f\x87\x2f\xcb\x9c\xcb\x80\xc5"
                                 "\x3c\x0d\xe1\xf8\xa8\x0f\x7e\x19\x14\xe2\xec\x69\xf5\xa6\x26\xb3";

static const suite suites[] = {
    { "secp256r1", &ecfast_sha256, 48, { CONSTANT("\x0a"), CONSTANT(root_of_10), NULL } },
    { "secp384r1", &ecfast_sha384, 72, { CONSTANT("\x0c"), CONSTANT(root_of_12), NULL } },
    { "secp521r1", &ecfast_sha512, 98, { CONSTANT("\x04"), CONSTANT("\x02"), NULL } },
    { "secp256k1", &ecfast_sha256, 48, { CONSTANT("\x0b"), CONSTANT(root_of_11), &to_secp256k1 } },
};

typedef struct {
    const uint8_t *message;
    size_t message_length;
    const uint8_t *tag;
    size_t tag_length;
} input;

/* Ends one of the hashes of expand_message_xmd: its number, the tag, and the tag's length. */
static void
finish_block(ecfast_hash_state *state, uint8_t *block, uint8_t number, const input *given)
{
    uint8_t tag_length = (uint8_t)given->tag_length;
    ecfast_hash_add(state, &number, 1);
    ecfast_hash_add(state, given->tag, given->tag_length);
    ecfast_hash_add(state, &tag_length, 1);
    ecfast_hash_finish(state, block, state->hash->digest_bytes);
}

/* expand_message_xmd. It writes whole digests, so `output` has room for one more. */
static void
expand(const struct ecfast_hash *hash, uint8_t *output, size_t length, input given)
{
    static const char oversize[] = "H2C-OVERSIZE-DST-";
    static const uint8_t zeros[ECFAST_MAX_BLOCK_BYTES] = { 0 };
    const uint8_t length_bytes[2] = { (uint8_t)(length >> 8), (uint8_t)length };
    size_t size = hash->digest_bytes;
    uint8_t short_tag[ECFAST_MAX_DIGEST_BYTES];
    uint8_t first[ECFAST_MAX_DIGEST_BYTES];
    ecfast_hash_state state;

    if (given.tag_length > LONGEST_TAG) {
        ecfast_hash_start(&state, hash);
        ecfast_hash_add(&state, (const uint8_t *)oversize, sizeof(oversize) - 1);
        ecfast_hash_add(&state, given.tag, given.tag_length);
        ecfast_hash_finish(&state, short_tag, size);
        given.tag = short_tag;
        given.tag_length = size;
    }
    ecfast_hash_start(&state, hash);
    ecfast_hash_add(&state, zeros, hash->block_bytes);
    ecfast_hash_add(&state, given.message, given.message_length);
    ecfast_hash_add(&state, length_bytes, sizeof(length_bytes));
    finish_block(&state, first, 0, &given);

    for (size_t at = 0, number = 1; at < length; at += size, number++) {
        const uint8_t *previous = at == 0 ? zeros : output + at - size;
        for (size_t i = 0; i < size; i++) {
            output[at + i] = first[i] ^ previous[i];
        }
        ecfast_hash_start(&state, hash);
        ecfast_hash_add(&state, output + at, size);
        finish_block(&state, output + at, (uint8_t)number, &given);
    }
}

/* Each half of the bytes is below p, and so is the weight of the upper one. */
static void
map_bytes(const ecfast_context *context, const suite *chosen, ecfast_word *xy, const uint8_t *bytes)
{
    static const uint8_t weight[1 + MOST_ELEMENT_BYTES / 2] = { 1 };
    size_t half = chosen->element_bytes / 2;
    ecfast_number u;
    ecfast_swu_element(context, u, bytes, half);
    ecfast_swu_element(context, xy, weight, 1 + half);
    context->backend->mul(u, xy);
    ecfast_swu_element(context, xy, bytes + half, half);
    context->backend->add(u, xy);
    ecfast_swu_map(context, &chosen->swu, xy, u);
}

typedef enum { TO_RESIDUE, TO_ONE_POINT, TO_SUM_OF_TWO } goal;

static ECFAST_NOINLINE ecfast_status
hash_in_secret(goal wanted, const suite *chosen, const ecfast_context *context, uint8_t *output,
               input given)
{
    size_t length = chosen->element_bytes;
    uint8_t uniform[2 * MOST_ELEMENT_BYTES + ECFAST_MAX_DIGEST_BYTES] = { 0 };
    ecfast_affine first;
    ecfast_affine second;

    expand(chosen->hash, uniform, wanted == TO_SUM_OF_TWO ? 2 * length : length, given);
    if (wanted == TO_RESIDUE) {
        ecfast_scalar_reduce(context, first, uniform, length, ECFAST_BIG_ENDIAN);
        ecfast_number_to_bytes(output, ecfast_order_bytes(context->curve), first);
        return ECFAST_OK;
    }
    map_bytes(context, chosen, first, uniform);
    if (wanted == TO_SUM_OF_TWO) {
        map_bytes(context, chosen, second, uniform + length);
        if (ecfast_disclose(ecfast_xy_add(context, first, first, second))) {
            return ECFAST_IDENTITY;
        }
    }
    ecfast_xy_to_bytes(context, output, first);
    return ECFAST_OK;
}

static ecfast_status
hash_to(goal wanted, const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *output, input given)
{
    ecfast_context context = ecfast_context_for(curve, cpu);
    for (size_t i = 0; i < sizeof(suites) / sizeof(suites[0]) && given.tag_length > 0; i++) {
        if (ecfast_is_named(curve, suites[i].curve)) {
            ecfast_timing timing = ecfast_begin_secret(cpu);
            return ecfast_end_secret(timing,
                                     hash_in_secret(wanted, &suites[i], &context, output, given));
        }
    }
    return ECFAST_UNSUPPORTED;
}

ecfast_status
ecfast_hash_to_curve(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *point,
                     const uint8_t *message, size_t message_length, const uint8_t *tag,
                     size_t tag_length)
{
    return hash_to(TO_SUM_OF_TWO, curve, cpu, point,
                   (input){ message, message_length, tag, tag_length });
}

ecfast_status
ecfast_encode_to_curve(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *point,
                       const uint8_t *message, size_t message_length, const uint8_t *tag,
                       size_t tag_length)
{
    return hash_to(TO_ONE_POINT, curve, cpu, point,
                   (input){ message, message_length, tag, tag_length });
}

ecfast_status
ecfast_hash_to_residue(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *residue,
                       const uint8_t *message, size_t message_length, const uint8_t *tag,
                       size_t tag_length)
{
    return hash_to(TO_RESIDUE, curve, cpu, residue,
                   (input){ message, message_length, tag, tag_length });
}
