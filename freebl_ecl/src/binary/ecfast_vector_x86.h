/* SPDX-License-Identifier: MPL-2.0 */
/* The operations of ecfast_vector_portable.h, with PCLMULQDQ. */

#ifndef ECFAST_VECTOR_X86_H
#define ECFAST_VECTOR_X86_H

#include "ecfast_curve.h"

#if ECFAST_X86_64

#include <stddef.h>
#include <tmmintrin.h>
#include <wmmintrin.h>

/* Marks each function that uses these, so that a build needs no flags for particular files. */
#define ECFAST_CLMUL_TARGET __attribute__((target("pclmul,avx2")))

/* A counter holds a number below 2^32 in a form that only these three use. */
#define vector_counter(number) _mm_set1_epi32((int)(number))
#define vector_count_down(counter) _mm_sub_epi32(counter, _mm_set1_epi32(1))

/* All ones if the counter is 0, else all zeros. */
ECFAST_INLINE ECFAST_CLMUL_TARGET __m128i
vector_is_zero(__m128i counter)
{
    __m128i mask = _mm_cmpeq_epi32(counter, _mm_setzero_si128());
    __asm__("" : "+x"(mask)); /* as word_barrier */
    return mask;
}

typedef uint32_t ecfast_quad __attribute__((vector_size(32))); /* four words */
typedef int32_t ecfast_signed_quad __attribute__((vector_size(32)));

/* Adds `count` quads from `row` if the top bit is set in `bits`, whose parts are all the same. */
ECFAST_INLINE ECFAST_CLMUL_TARGET void
add_quads_if(ecfast_quad *sums, ecfast_quad bits, const ecfast_word *row, size_t count)
{
    ecfast_quad wanted = (ecfast_quad)((ecfast_signed_quad)bits >> 31);
    __asm__("" : "+x"(wanted)); /* as word_barrier */
    ECFAST_UNROLL
    for (size_t i = 0; i < count; i++) {
        ecfast_quad part;
        __builtin_memcpy(&part, row + 4 * i, sizeof(part));
        sums[i] ^= wanted & part;
    }
}

/*
 * An ecfast_linear_map, once inlined for a fixed number of words. The two halves of a word have a
 * sum each. Whole quads take in up to three spare words: after a row of the low half, and before a
 * row of the high half, so that no read leaves the table.
 */
ECFAST_INLINE ECFAST_CLMUL_TARGET void
vector_linear_map(ecfast_word *x, const ecfast_word *rows, size_t words)
{
    size_t quads = (words + 3) / 4;
    size_t spare = 4 * quads - words;
    ecfast_quad sums[2][(ECFAST_MAX_WORDS + 3) / 4] = { { { 0 } } };
    for (size_t i = 0; i < words; i++, rows += 64 * words) {
        ecfast_quad low = (ecfast_quad){ 0 } + (uint32_t)x[i];
        ecfast_quad high = (ecfast_quad){ 0 } + (uint32_t)(x[i] >> 32);
        for (size_t bit = 32; bit-- > 0; low += low, high += high) {
            add_quads_if(sums[0], low, rows + bit * words, quads);
            add_quads_if(sums[1], high, rows + (32 + bit) * words - spare, quads);
        }
    }
    typedef ecfast_word in_words __attribute__((vector_size(32)));
    ECFAST_UNROLL
    for (size_t i = 0; i < words; i++) {
        size_t j = i + spare;
        x[i] = ((in_words)sums[0][i / 4])[i % 4] ^ ((in_words)sums[1][j / 4])[j % 4];
    }
}

#endif
#endif

#include "ecfast_vector_names.h"

#define ECFAST_TARGET ECFAST_CLMUL_TARGET
#define ecfast_vector __m128i
#define vector_constant(low, high) _mm_set_epi64x((long long)(high), (long long)(low))
#define vector_load_low(words, index) _mm_loadl_epi64((const __m128i *)((words) + (index)))
#define vector_load(words, index) _mm_loadu_si128((const __m128i *)((words) + (index)))
#define vector_store_low(words, index, x) _mm_storel_epi64((__m128i *)((words) + (index)), x)
#define vector_store(words, index, x) _mm_storeu_si128((__m128i *)((words) + (index)), x)
#define vector_xor(x, y) _mm_xor_si128(x, y)
#define vector_and(x, y) _mm_and_si128(x, y)
#define vector_shl(x, count) _mm_slli_epi64(x, count)
#define vector_shr(x, count) _mm_srli_epi64(x, count)
#define vector_middle(x, y) _mm_alignr_epi8(y, x, 8)
#define vector_mul(x, i, y, j) _mm_clmulepi64_si128(x, y, (i) | (j) << 4)
#define vector_square(x, i) vector_mul(x, i, x, i)

#define ECFAST_DEFINE_LINEAR_MAP(name, words)                                                      \
    ECFAST_HIDDEN ECFAST_TARGET void name(ecfast_word *x, const ecfast_word *rows)                 \
    {                                                                                              \
        vector_linear_map(x, rows, words);                                                         \
    }
