/* SPDX-License-Identifier: MPL-2.0 */
/*
 * Polynomials over GF(2) in two lanes of 64 bits, in constant time. The generated binary-field
 * kernels are made of these operations alone, and the prover takes each to mean what its comment
 * says. The other ecfast_vector_*.h give the same operations in one CPU's instructions.
 */

#ifndef ECFAST_VECTOR_PORTABLE_H
#define ECFAST_VECTOR_PORTABLE_H

#include <stddef.h>

#include "ecfast_linear_map.h"

#define ECFAST_TARGET

typedef struct {
    uint64_t low, high;
} ecfast_vector;

ECFAST_INLINE ecfast_vector
vector_constant(uint64_t low, uint64_t high)
{
    ecfast_vector x = { low, high };
    return x;
}

/* (lane `index` of the words, 0) */
ECFAST_INLINE ecfast_vector
vector_load_low(const ecfast_word *words, size_t index)
{
#if ECFAST_WORD_BITS == 64
    return vector_constant(words[index], 0);
#else
    return vector_constant(words[2 * index] | (uint64_t)words[2 * index + 1] << 32, 0);
#endif
}

/* (lane `index`, lane `index` + 1) */
ECFAST_INLINE ecfast_vector
vector_load(const ecfast_word *words, size_t index)
{
    return vector_constant(vector_load_low(words, index).low,
                           vector_load_low(words, index + 1).low);
}

ECFAST_INLINE void
vector_store_low(ecfast_word *words, size_t index, ecfast_vector x)
{
#if ECFAST_WORD_BITS == 64
    words[index] = x.low;
#else
    words[2 * index] = (ecfast_word)x.low;
    words[2 * index + 1] = (ecfast_word)(x.low >> 32);
#endif
}

ECFAST_INLINE void
vector_store(ecfast_word *words, size_t index, ecfast_vector x)
{
    vector_store_low(words, index, x);
    vector_store_low(words, index + 1, vector_constant(x.high, 0));
}

ECFAST_INLINE ecfast_vector
vector_xor(ecfast_vector x, ecfast_vector y)
{
    return vector_constant(x.low ^ y.low, x.high ^ y.high);
}

ECFAST_INLINE ecfast_vector
vector_and(ecfast_vector x, ecfast_vector y)
{
    return vector_constant(x.low & y.low, x.high & y.high);
}

/* These shift each lane on its own, by 0 < count < 64. */
ECFAST_INLINE ecfast_vector
vector_shl(ecfast_vector x, int count)
{
    return vector_constant(x.low << count, x.high << count);
}

ECFAST_INLINE ecfast_vector
vector_shr(ecfast_vector x, int count)
{
    return vector_constant(x.low >> count, x.high >> count);
}

/* (the high lane of x, the low lane of y) */
ECFAST_INLINE ecfast_vector
vector_middle(ecfast_vector x, ecfast_vector y)
{
    return vector_constant(x.high, y.low);
}

ECFAST_HIDDEN ecfast_vector ecfast_lane_mul(uint64_t x, uint64_t y);
ECFAST_HIDDEN ecfast_vector ecfast_lane_square(uint64_t x);

/* The product of lane i of x and lane j of y, where lane 0 is the low one. */
ECFAST_INLINE ecfast_vector
vector_mul(ecfast_vector x, int i, ecfast_vector y, int j)
{
    return ecfast_lane_mul(i ? x.high : x.low, j ? y.high : y.low);
}

/* The square of lane i of x. */
ECFAST_INLINE ecfast_vector
vector_square(ecfast_vector x, int i)
{
    return ecfast_lane_square(i ? x.high : x.low);
}

#endif
