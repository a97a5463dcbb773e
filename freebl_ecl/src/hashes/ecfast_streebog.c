/* SPDX-License-Identifier: MPL-2.0 */
/*
 * The names and the constants are those of RFC 6986. A 512-bit value is eight words, least
 * significant first. S is worked on 64 bytes at once, as eight planes that each hold one bit of
 * every byte. So the only indexes are public ones.
 */

#include "ecfast_streebog.h"

#include <string.h>

#include "ecfast_secret.h"

#define EACH_BYTE UINT64_C(0x0101010101010101)

enum { BLOCK_BYTES = 64, ROUNDS = 12 };

static const uint8_t pi[256] = {
    252, 238, 221, 17,  207, 110, 49,  22,  251, 196, 250, 218, 35,  197, 4,   77,  233, 119, 240,
    219, 147, 46,  153, 186, 23,  54,  241, 187, 20,  205, 95,  193, 249, 24,  101, 90,  226, 92,
    239, 33,  129, 28,  60,  66,  139, 1,   142, 79,  5,   132, 2,   174, 227, 106, 143, 160, 6,
    11,  237, 152, 127, 212, 211, 31,  235, 52,  44,  81,  234, 200, 72,  171, 242, 42,  104, 162,
    253, 58,  206, 204, 181, 112, 14,  86,  8,   12,  118, 18,  191, 114, 19,  71,  156, 183, 93,
    135, 21,  161, 150, 41,  16,  123, 154, 199, 243, 145, 120, 111, 157, 158, 178, 177, 50,  117,
    25,  61,  255, 53,  138, 126, 109, 84,  198, 128, 195, 189, 13,  87,  223, 245, 36,  169, 62,
    168, 67,  201, 215, 121, 214, 246, 124, 34,  185, 3,   224, 15,  236, 222, 122, 148, 176, 188,
    220, 232, 40,  80,  78,  51,  10,  74,  167, 151, 96,  115, 30,  0,   98,  68,  26,  184, 56,
    130, 100, 159, 38,  65,  173, 69,  70,  146, 39,  94,  85,  47,  140, 163, 165, 125, 105, 213,
    149, 59,  7,   88,  179, 64,  134, 172, 29,  247, 48,  55,  107, 228, 136, 217, 231, 137, 225,
    27,  131, 73,  76,  63,  248, 254, 141, 83,  170, 144, 202, 216, 133, 97,  32,  113, 103, 164,
    45,  43,  9,   91,  203, 155, 37,  208, 190, 229, 108, 82,  89,  166, 116, 210, 230, 244, 180,
    192, 209, 102, 175, 194, 57,  75,  99,  182,
};

/* The rows of the matrix A, with each byte repeated through a word. */
#define SPREAD(row, j) ((UINT64_C(row) >> 8 * (j) & 0xff) * EACH_BYTE)
#define ROW(a)                                                                                     \
    { SPREAD(a, 0), SPREAD(a, 1), SPREAD(a, 2), SPREAD(a, 3),                                      \
      SPREAD(a, 4), SPREAD(a, 5), SPREAD(a, 6), SPREAD(a, 7) }
static const uint64_t streebog_matrix[64][8] = {
    ROW(0x8e20faa72ba0b470), ROW(0x47107ddd9b505a38), ROW(0xad08b0e0c3282d1c),
    ROW(0xd8045870ef14980e), ROW(0x6c022c38f90a4c07), ROW(0x3601161cf205268d),
    ROW(0x1b8e0b0e798c13c8), ROW(0x83478b07b2468764), ROW(0xa011d380818e8f40),
    ROW(0x5086e740ce47c920), ROW(0x2843fd2067adea10), ROW(0x14aff010bdd87508),
    ROW(0x0ad97808d06cb404), ROW(0x05e23c0468365a02), ROW(0x8c711e02341b2d01),
    ROW(0x46b60f011a83988e), ROW(0x90dab52a387ae76f), ROW(0x486dd4151c3dfdb9),
    ROW(0x24b86a840e90f0d2), ROW(0x125c354207487869), ROW(0x092e94218d243cba),
    ROW(0x8a174a9ec8121e5d), ROW(0x4585254f64090fa0), ROW(0xaccc9ca9328a8950),
    ROW(0x9d4df05d5f661451), ROW(0xc0a878a0a1330aa6), ROW(0x60543c50de970553),
    ROW(0x302a1e286fc58ca7), ROW(0x18150f14b9ec46dd), ROW(0x0c84890ad27623e0),
    ROW(0x0642ca05693b9f70), ROW(0x0321658cba93c138), ROW(0x86275df09ce8aaa8),
    ROW(0x439da0784e745554), ROW(0xafc0503c273aa42a), ROW(0xd960281e9d1d5215),
    ROW(0xe230140fc0802984), ROW(0x71180a8960409a42), ROW(0xb60c05ca30204d21),
    ROW(0x5b068c651810a89e), ROW(0x456c34887a3805b9), ROW(0xac361a443d1c8cd2),
    ROW(0x561b0d22900e4669), ROW(0x2b838811480723ba), ROW(0x9bcf4486248d9f5d),
    ROW(0xc3e9224312c8c1a0), ROW(0xeffa11af0964ee50), ROW(0xf97d86d98a327728),
    ROW(0xe4fa2054a80b329c), ROW(0x727d102a548b194e), ROW(0x39b008152acb8227),
    ROW(0x9258048415eb419d), ROW(0x492c024284fbaec0), ROW(0xaa16012142f35760),
    ROW(0x550b8e9e21f7a530), ROW(0xa48b474f9ef5dc18), ROW(0x70a6a56e2440598e),
    ROW(0x3853dc371220a247), ROW(0x1ca76e95091051ad), ROW(0x0edd37c48a08a6d8),
    ROW(0x07e095624504536c), ROW(0x8d70c431ac02a736), ROW(0xc83862965601dd1b),
    ROW(0x641c314b2b8ee083),
};

static const uint64_t round_constants[ROUNDS][8] = {
    { 0xdd806559f2a64507, 0x05767436cc744d23, 0xa2422a08a460d315, 0x4b7ce09192676901,
      0x714eb88d7585c4fc, 0x2f6a76432e45d016, 0xebcb2f81c0657c1f, 0xb1085bda1ecadae9 },
    { 0xe679047021b19bb7, 0x55dda21bd7cbcd56, 0x5cb561c2db0aa7ca, 0x9ab5176b12d69958,
      0x61d55e0f16b50131, 0xf3feea720a232b98, 0x4fe39d460f70b5d7, 0x6fa3b58aa99d2f1a },
    { 0x991e96f50aba0ab2, 0xc2b6f443867adb31, 0xc1c93a376062db09, 0xd3e20fe490359eb1,
      0xf2ea7514b1297b7b, 0x06f15e5f529c1f8b, 0x0a39fc286a3d8435, 0xf574dcac2bce2fc7 },
    { 0x220cbebc84e3d12e, 0x3453eaa193e837f1, 0xd8b71333935203be, 0xa9d72c82ed03d675,
      0x9d721cad685e353f, 0x488e857e335c3c7d, 0xf948e1a05d71e4dd, 0xef1fdfb3e81566d2 },
    { 0x601758fd7c6cfe57, 0x7a56a27ea9ea63f5, 0xdfff00b723271a16, 0xbfcd1747253af5a3,
      0x359e35d7800fffbd, 0x7f151c1f1686104a, 0x9a3f410c6ca92363, 0x4bea6bacad474799 },
    { 0xfa68407a46647d6e, 0xbf71c57236904f35, 0x0af21f66c2bec6b6, 0xcffaa6b71c9ab7b4,
      0x187f9ab49af08ec6, 0x2d66c4f95142a46c, 0x6fa4c33b7a3039c0, 0xae4faeae1d3ad3d9 },
    { 0x8886564d3a14d493, 0x3517454ca23c4af3, 0x06476983284a0504, 0x0992abc52d822c37,
      0xd3473e33197a93c9, 0x399ec6c7e6bf87c9, 0x51ac86febf240954, 0xf4c70e16eeaac5ec },
    { 0xa47f0dd4bf02e71e, 0x36acc2355951a8d9, 0x69d18d2bd1a5c42f, 0xf4892bcb929b0690,
      0x89b4443b4ddbc49a, 0x4eb7f8719c36de1e, 0x03e7aa020c6e4141, 0x9b1f5b424d93c9a7 },
    { 0x7261445183235adb, 0x0e38dc92cb1f2a60, 0x7b2b8a9aa6079c54, 0x800a440bdbb2ceb1,
      0x3cd955b7e00d0984, 0x3a7d3a1b25894224, 0x944c9ad8ec165fde, 0x378f5a541631229b },
    { 0x74b4c7fb98459ced, 0x3698fad1153bb6c3, 0x7a1e6c303b7652f4, 0x9fe76702af69334b,
      0x1fffe18a1b336103, 0x8941e71cff8a78db, 0x382ae548b2e4f3f3, 0xabbedea680056f52 },
    { 0x6bcaa4cd81f32d1b, 0xdea2594ac06fd85d, 0xefbacd1d7d476e98, 0x8a1d71efea48b9ca,
      0x2001802114846679, 0xd8fa6bbbebab0761, 0x3002c6cd635afe94, 0x7bcd9ed0efc889fb },
    { 0x48bc924af11bd720, 0xfaf417d5d9b21b99, 0xe71da4aa88e12852, 0x5d80ef9d1891cc86,
      0xf82012d430219f9b, 0xcda43c32bcdf1d77, 0xd21380b00449b17a, 0x378ee767f11631ba },
};

/* where[v] marks the bytes in which these four planes spell v. */
static void
decode(uint64_t where[16], const uint64_t planes[4])
{
    where[0] = ~(uint64_t)0;
    ECFAST_UNROLL
    for (size_t bit = 0; bit < 4; bit++) {
        const size_t weight = (size_t)1 << bit;
        ECFAST_UNROLL
        for (size_t v = 0; v < weight; v++) {
            where[v | weight] = where[v] & planes[bit];
            where[v] &= ~planes[bit];
        }
    }
}

/* The reverse of that. It overwrites `where`. */
static void
encode(uint64_t planes[4], uint64_t where[16])
{
    ECFAST_UNROLL
    for (size_t bit = 4; bit-- > 0;) {
        planes[bit] = 0;
        ECFAST_UNROLL
        for (size_t v = 0; v < (size_t)1 << bit; v++) {
            planes[bit] |= where[v | (size_t)1 << bit];
            where[v] |= where[v | (size_t)1 << bit];
        }
    }
}

static void
substitute(uint64_t planes[8])
{
    uint64_t low[16], high[16], new_low[16] = { 0 }, new_high[16] = { 0 };
    decode(low, planes);
    decode(high, planes + 4);
    ECFAST_UNROLL
    for (size_t upper = 0; upper < 16; upper++) {
        ECFAST_UNROLL
        for (size_t lower = 0; lower < 16; lower++) {
            uint64_t here = high[upper] & low[lower];
            new_low[pi[16 * upper + lower] & 15] |= here;
            new_high[pi[16 * upper + lower] >> 4] |= here;
        }
    }
    encode(planes, new_low);
    encode(planes + 4, new_high);
}

/*
 * Exchanges the index of a word with three bits of the position within it: with those that count
 * the bits of a byte if `unit` is 1, and with those that count bytes if it is 8.
 */
ECFAST_INLINE void
transpose(uint64_t x[8], unsigned unit)
{
    static const uint64_t masks[2][3] = {
        { 0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f },
        { 0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 0x00000000ffffffff },
    };
    ECFAST_UNROLL
    for (unsigned step = 1; step < 8; step *= 2) {
        uint64_t lower_parts = masks[unit >> 3][step >> 1];
        ECFAST_UNROLL
        for (unsigned i = 0; i < 8; i++) {
            uint64_t change = i & step ? 0 : (x[i] >> step * unit ^ x[i | step]) & lower_parts;
            x[i] ^= change << step * unit;
            x[i | step] ^= change;
        }
    }
}

/* x = LPS(x ^ key). After P, word r is made of byte r of each word, and L works on all r at once.
 */
static void
streebog_transform(uint64_t x[8], const uint64_t key[8])
{
    uint64_t planes[8], columns[8] = { 0 };
    for (size_t i = 0; i < 8; i++) {
        planes[i] = x[i] ^ key[i];
    }
    transpose(planes, 1);
    substitute(planes);
    for (size_t bit = 0; bit < 64; bit++) {
        uint64_t ones = planes[bit & 7] >> (bit >> 3) & EACH_BYTE;
        uint64_t rows = (ones << 8) - ones;
        ECFAST_UNROLL
        for (size_t j = 0; j < 8; j++) {
            columns[j] ^= rows & streebog_matrix[63 - bit][j];
        }
    }
    transpose(columns, 8);
    ecfast_copy(x, columns, sizeof(columns));
}

/* h = g_N(h, m) */
static void
streebog_compress(uint64_t h[8], const uint64_t n[8], const uint64_t m[8])
{
    uint64_t key[8], x[8];
    ecfast_copy(key, h, sizeof(key));
    ecfast_copy(x, m, sizeof(x));
    streebog_transform(key, n);
    for (size_t round = 0; round < ROUNDS; round++) {
        streebog_transform(x, key);
        streebog_transform(key, round_constants[round]);
    }
    for (size_t i = 0; i < 8; i++) {
        h[i] ^= x[i] ^ key[i] ^ m[i];
    }
}

static void
add_modulo_2_512(uint64_t x[8], const uint64_t y[8])
{
    uint64_t carry = 0;
    for (size_t i = 0; i < 8; i++) {
        uint64_t sum = x[i] + y[i] + carry;
        carry = ((x[i] & y[i]) | ((x[i] | y[i]) & ~sum)) >> 63;
        x[i] = sum;
    }
}

/* Takes in the whole block, of which `held_bytes` count towards the length. */
static void
streebog_absorb(ecfast_streebog *state)
{
    uint64_t m[8] = { 0 }, bits[8] = { 8 * (uint64_t)state->held_bytes };
    for (size_t i = 0; i < BLOCK_BYTES; i++) {
        m[i >> 3] |= (uint64_t)state->block[i] << 8 * (i & 7);
    }
    streebog_compress(state->chain, state->bits, m);
    add_modulo_2_512(state->bits, bits);
    add_modulo_2_512(state->sum, m);
    state->held_bytes = 0;
}

void
ecfast_streebog_start(ecfast_streebog *state, size_t digest_bytes)
{
    memset(state, 0, sizeof(*state));
    memset(state->chain, digest_bytes == 32, sizeof(state->chain));
    state->digest_bytes = digest_bytes == 32 ? 32 : 64;
}

static ECFAST_NOINLINE ecfast_status
streebog_add(ecfast_streebog *state, const uint8_t *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        state->block[state->held_bytes++] = bytes[i];
        if (state->held_bytes == BLOCK_BYTES) {
            streebog_absorb(state);
        }
    }
    return ECFAST_OK;
}

void
ecfast_streebog_add(ecfast_streebog *state, ecfast_cpu cpu, const uint8_t *bytes, size_t length)
{
    ecfast_timing timing = ecfast_begin_secret(cpu);
    ecfast_end_secret(timing, streebog_add(state, bytes, length));
}

static ECFAST_NOINLINE ecfast_status
streebog_finish(const ecfast_streebog *state, uint8_t *digest)
{
    static const uint64_t zero[8] = { 0 };
    ecfast_streebog last;
    ecfast_copy(&last, state, sizeof(last));
    memset(last.block + last.held_bytes, 0, BLOCK_BYTES - last.held_bytes);
    last.block[last.held_bytes] = 1;
    streebog_absorb(&last);
    streebog_compress(last.chain, zero, last.bits);
    streebog_compress(last.chain, zero, last.sum);
    for (size_t i = BLOCK_BYTES - last.digest_bytes; i < BLOCK_BYTES; i++) {
        *digest++ = (uint8_t)(last.chain[i >> 3] >> 8 * (i & 7));
    }
    return ECFAST_OK;
}

void
ecfast_streebog_digest(const ecfast_streebog *state, ecfast_cpu cpu, uint8_t *digest)
{
    ecfast_timing timing = ecfast_begin_secret(cpu);
    ecfast_end_secret(timing, streebog_finish(state, digest));
}
