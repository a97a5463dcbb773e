/* SPDX-License-Identifier: MPL-2.0 */
/* SHA-1, as in section 6.1 of FIPS 180-4. It is here for signatures that must still use it. */

#include "ecfast_hash.h"

static const uint32_t first[5] = { 0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0 };

/* The standard's f and K for round t, added together. */
ECFAST_INLINE uint32_t
mix(size_t t, uint32_t b, uint32_t c, uint32_t d)
{
    if (t < 20) {
        return (d ^ (b & (c ^ d))) + 0x5a827999;
    }
    if (t < 40) {
        return (b ^ c ^ d) + 0x6ed9eba1;
    }
    if (t < 60) {
        return ((b & c) | (d & (b | c))) + 0x8f1bbcdc;
    }
    return (b ^ c ^ d) + 0xca62c1d6;
}

static void
sha1_absorb(ecfast_hash_state *state, const uint8_t *block)
{
    uint32_t *words = state->words.narrow;
    uint32_t a = words[0], b = words[1], c = words[2], d = words[3], e = words[4];
    uint32_t w[16]; /* the last 16 words of the schedule */

    ECFAST_UNROLL
    for (size_t t = 0; t < 80; t += 16) {
        ECFAST_UNROLL
        for (size_t i = 0; i < 16; i++) {
            if (t == 0) {
                w[i] = ecfast_big_endian32(block + 4 * i);
            } else {
                w[i] = ecfast_rotate32(w[i] ^ w[(i + 2) & 15] ^ w[(i + 8) & 15] ^ w[(i + 13) & 15],
                                       31);
            }
            uint32_t sum = e + w[i] + mix(t + i, b, c, d) + ecfast_rotate32(a, 27);
            e = d;
            d = c;
            c = ecfast_rotate32(b, 2);
            b = a;
            a = sum;
        }
    }
    words[0] += a;
    words[1] += b;
    words[2] += c;
    words[3] += d;
    words[4] += e;
}

const struct ecfast_hash ecfast_sha1 = {
    "sha1", 20, 64, first, sizeof(first), sha1_absorb, ecfast_hash_finish_narrow
};
