/* SPDX-License-Identifier: MPL-2.0 */
/* Carry-less products with no tables. */

#include "ecfast_vector_portable.h"

/* For factors below 2^32. */
ECFAST_INLINE uint64_t
times(uint64_t x, uint64_t y)
{
    return (uint64_t)word_product((ecfast_word)x, (ecfast_word)y);
}

/*
 * From integer products, as in Pornin's GHASH for BearSSL. Each factor is cut into four combs with
 * a bit at every fourth place. At most 8 terms meet at one place of a product of combs, so their
 * sum stays below the next such place, and its low bit is their exclusive or.
 */
static uint64_t
mul32(uint32_t x, uint32_t y)
{
    const uint64_t comb = 0x1111111111111111;
    uint64_t x0 = x & comb, x1 = x & comb << 1, x2 = x & comb << 2, x3 = x & comb << 3;
    uint64_t y0 = y & comb, y1 = y & comb << 1, y2 = y & comb << 2, y3 = y & comb << 3;
    return ((times(x0, y0) ^ times(x1, y3) ^ times(x2, y2) ^ times(x3, y1)) & comb) |
           ((times(x0, y1) ^ times(x1, y0) ^ times(x2, y3) ^ times(x3, y2)) & comb << 1) |
           ((times(x0, y2) ^ times(x1, y1) ^ times(x2, y0) ^ times(x3, y3)) & comb << 2) |
           ((times(x0, y3) ^ times(x1, y2) ^ times(x2, y1) ^ times(x3, y0)) & comb << 3);
}

/* One step of Karatsuba's method. */
ecfast_portable_vector
ecfast_lane_mul(uint64_t x, uint64_t y)
{
    uint64_t low = mul32((uint32_t)x, (uint32_t)y);
    uint64_t high = mul32((uint32_t)(x >> 32), (uint32_t)(y >> 32));
    uint64_t middle = mul32((uint32_t)(x ^ x >> 32), (uint32_t)(y ^ y >> 32)) ^ low ^ high;
    return portable_constant(low ^ middle << 32, high ^ middle >> 32);
}

/* Moves bit i to place 2i. */
static uint64_t
spread(uint32_t half)
{
    uint64_t x = half;
    x = (x | x << 16) & 0x0000ffff0000ffff;
    x = (x | x << 8) & 0x00ff00ff00ff00ff;
    x = (x | x << 4) & 0x0f0f0f0f0f0f0f0f;
    x = (x | x << 2) & 0x3333333333333333;
    return (x | x << 1) & 0x5555555555555555;
}

ecfast_portable_vector
ecfast_lane_square(uint64_t x)
{
    return portable_constant(spread((uint32_t)x), spread((uint32_t)(x >> 32)));
}
