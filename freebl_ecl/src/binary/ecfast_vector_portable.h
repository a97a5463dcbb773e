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

typedef struct {
    uint64_t low, high;
} ecfast_portable_vector;

ECFAST_INLINE ecfast_portable_vector
portable_constant(uint64_t low, uint64_t high)
{
    ecfast_portable_vector x = { low, high };
    return x;
}

/* (lane `index` of the words, 0) */
ECFAST_INLINE ecfast_portable_vector
portable_load_low(const ecfast_word *words, size_t index)
{
#if ECFAST_WORD_BITS == 64
    return portable_constant(words[index], 0);
#else
    return portable_constant(words[2 * index] | (uint64_t)words[2 * index + 1] << 32, 0);
#endif
}

/* (lane `index`, lane `index` + 1) */
ECFAST_INLINE ecfast_portable_vector
portable_load(const ecfast_word *words, size_t index)
{
    return portable_constant(portable_load_low(words, index).low,
                             portable_load_low(words, index + 1).low);
}

ECFAST_INLINE void
portable_store_low(ecfast_word *words, size_t index, ecfast_portable_vector x)
{
#if ECFAST_WORD_BITS == 64
    words[index] = x.low;
#else
    words[2 * index] = (ecfast_word)x.low;
    words[2 * index + 1] = (ecfast_word)(x.low >> 32);
#endif
}

ECFAST_INLINE void
portable_store(ecfast_word *words, size_t index, ecfast_portable_vector x)
{
    portable_store_low(words, index, x);
    portable_store_low(words, index + 1, portable_constant(x.high, 0));
}

ECFAST_INLINE ecfast_portable_vector
portable_xor(ecfast_portable_vector x, ecfast_portable_vector y)
{
    return portable_constant(x.low ^ y.low, x.high ^ y.high);
}

ECFAST_INLINE ecfast_portable_vector
portable_and(ecfast_portable_vector x, ecfast_portable_vector y)
{
    return portable_constant(x.low & y.low, x.high & y.high);
}

/* These shift each lane on its own, by 0 < count < 64. */
ECFAST_INLINE ecfast_portable_vector
portable_shl(ecfast_portable_vector x, int count)
{
    return portable_constant(x.low << count, x.high << count);
}

ECFAST_INLINE ecfast_portable_vector
portable_shr(ecfast_portable_vector x, int count)
{
    return portable_constant(x.low >> count, x.high >> count);
}

/* (the high lane of x, the low lane of y) */
ECFAST_INLINE ecfast_portable_vector
portable_middle(ecfast_portable_vector x, ecfast_portable_vector y)
{
    return portable_constant(x.high, y.low);
}

ECFAST_HIDDEN ecfast_portable_vector ecfast_lane_mul(uint64_t x, uint64_t y);
ECFAST_HIDDEN ecfast_portable_vector ecfast_lane_square(uint64_t x);

/* The product of lane i of x and lane j of y, where lane 0 is the low one. */
ECFAST_INLINE ecfast_portable_vector
portable_mul(ecfast_portable_vector x, int i, ecfast_portable_vector y, int j)
{
    return ecfast_lane_mul(i ? x.high : x.low, j ? y.high : y.low);
}

/* The square of lane i of x. */
ECFAST_INLINE ecfast_portable_vector
portable_square(ecfast_portable_vector x, int i)
{
    return ecfast_lane_square(i ? x.high : x.low);
}

#endif

#include "ecfast_vector_names.h"

#define ECFAST_TARGET
#define ECFAST_DEFINE_LINEAR_MAP ECFAST_DEFINE_WORDS_MAP
#define ecfast_vector ecfast_portable_vector
#define vector_constant portable_constant
#define vector_load_low portable_load_low
#define vector_load portable_load
#define vector_store_low portable_store_low
#define vector_store portable_store
#define vector_xor portable_xor
#define vector_and portable_and
#define vector_shl portable_shl
#define vector_shr portable_shr
#define vector_middle portable_middle
#define vector_mul portable_mul
#define vector_square portable_square
