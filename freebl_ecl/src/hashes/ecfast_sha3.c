/* SPDX-License-Identifier: MPL-2.0 */
/* SHA-3 and SHAKE256, as in FIPS 202. Lane (x, y) of the state is word x + 5y. */

#include "ecfast_hash.h"

#include <string.h>

/* The bits that tell the two kinds of function apart, and then the padding's first bit. */
#define SHA3_SUFFIX 0x06
#define SHAKE_SUFFIX 0x1f

/* Step iota's constant for each round, from algorithms 5 and 6. */
static const uint64_t iota[24] = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000,
    0x000000000000808b, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
    0x000000000000008a, 0x0000000000000088, 0x0000000080008009, 0x000000008000000a,
    0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003,
    0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008,
};

/* How far step rho turns each lane to the left, from algorithm 2. */
static const uint8_t rho[5][5] = {
    { 0, 1, 62, 28, 27 },  { 36, 44, 6, 55, 20 }, { 3, 10, 43, 25, 39 },
    { 41, 45, 15, 21, 8 }, { 18, 2, 61, 56, 14 },
};

/* A table, because the core has no division. */
static const uint8_t mod5[17] = { 0, 1, 2, 3, 4, 0, 1, 2, 3, 4, 0, 1, 2, 3, 4, 0, 1 };

/* One round of Keccak-p[1600], between two arrays that do not overlap. */
ECFAST_INLINE void
one_round(uint64_t *after, const uint64_t *before, uint64_t constant)
{
    uint64_t parity[5];
    uint64_t theta[5];

    ECFAST_UNROLL
    for (size_t x = 0; x < 5; x++) {
        parity[x] = before[x] ^ before[x + 5] ^ before[x + 10] ^ before[x + 15] ^ before[x + 20];
    }
    ECFAST_UNROLL
    for (size_t x = 0; x < 5; x++) {
        theta[x] = parity[mod5[x + 4]] ^ ecfast_rotate64(parity[mod5[x + 1]], 63);
    }
    ECFAST_UNROLL
    for (size_t y = 0; y < 5; y++) {
        uint64_t row[5];
        /* Step pi brings lane (x + 3y, x) to (x, y). */
        ECFAST_UNROLL
        for (size_t x = 0; x < 5; x++) {
            size_t from = mod5[x + 3 * y];
            row[x] = ecfast_rotate64(before[from + 5 * x] ^ theta[from], (64U - rho[x][from]) & 63);
        }
        /* Step chi. */
        ECFAST_UNROLL
        for (size_t x = 0; x < 5; x++) {
            after[x + 5 * y] = row[x] ^ (~row[mod5[x + 1]] & row[mod5[x + 2]]);
        }
    }
    after[0] ^= constant;
}

static void
permute(uint64_t *lanes)
{
    uint64_t other[25];
    for (size_t i = 0; i < 24; i += 2) {
        one_round(other, lanes, iota[i]);
        one_round(lanes, other, iota[i + 1]);
    }
}

static void
sha3_absorb(ecfast_hash_state *state, const uint8_t *block)
{
    for (size_t i = 0; 8 * i < state->hash->block_bytes; i++) {
        uint64_t lane = 0;
        ECFAST_UNROLL
        for (size_t j = 0; j < 8; j++) {
            lane |= (uint64_t)block[8 * i + j] << 8 * j;
        }
        state->words.wide[i] ^= lane;
    }
    permute(state->words.wide);
}

static void
sha3_finish(ecfast_hash_state *state, uint8_t *output, size_t length)
{
    size_t rate = state->hash->block_bytes;

    memset(state->block + state->held_bytes, 0, rate - state->held_bytes);
    state->block[state->held_bytes] = state->hash->digest_bytes > 0 ? SHA3_SUFFIX : SHAKE_SUFFIX;
    state->block[rate - 1] |= 0x80;
    sha3_absorb(state, state->block);
    for (size_t i = 0, at = 0; i < length; i++, at++) {
        if (at == rate) {
            permute(state->words.wide);
            at = 0;
        }
        output[i] = (uint8_t)(state->words.wide[at >> 3] >> 8 * (at & 7));
    }
}

const struct ecfast_hash ecfast_sha3_224 = {
    "sha3_224", 28, 144, NULL, 0, sha3_absorb, sha3_finish
};
const struct ecfast_hash ecfast_sha3_256 = {
    "sha3_256", 32, 136, NULL, 0, sha3_absorb, sha3_finish
};
const struct ecfast_hash ecfast_sha3_384 = {
    "sha3_384", 48, 104, NULL, 0, sha3_absorb, sha3_finish
};
const struct ecfast_hash ecfast_sha3_512 = {
    "sha3_512", 64, 72, NULL, 0, sha3_absorb, sha3_finish
};
const struct ecfast_hash ecfast_shake256 = {
    "shake_256", 0, 136, NULL, 0, sha3_absorb, sha3_finish
};
