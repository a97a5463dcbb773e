/* SPDX-License-Identifier: MPL-2.0 */

/* The operations of ecfast_vector_portable.h, with PCLMULQDQ. */

#ifndef ECFAST_VECTOR_X86_H
#define ECFAST_VECTOR_X86_H

#include "ecfast_word.h"

#if ECFAST_X86_64

#include <stddef.h>
#include <tmmintrin.h>
#include <wmmintrin.h>

/* Marks each function that uses these, so that a build needs no flags for particular files. */
#define ECFAST_TARGET __attribute__((target("pclmul,avx2")))

typedef __m128i ecfast_vector;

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

#define ECFAST_UNROLL _Pragma("GCC unroll 16")

/*
 * An ecfast_lookup, once inlined for a fixed number of words in an element. It cuts an element into
 * vectors as the kernels do: a load that straddles two recent stores would have to wait for them.
 */
ECFAST_INLINE ECFAST_TARGET void
vector_lookup(ecfast_word *point, const ecfast_word *table, size_t count, ecfast_word index,
              size_t words)
{
    ecfast_vector sums[2][9]; /* for up to 1024 bits */
    ecfast_vector distance = _mm_set1_epi32((int)index);
    ECFAST_UNROLL
    for (size_t i = 0; i < words; i += 2) {
        sums[0][i / 2] = sums[1][i / 2] = _mm_setzero_si128();
    }
    for (; count > 0; count--, table += 2 * words) {
        ecfast_vector wanted = _mm_cmpeq_epi32(distance, _mm_setzero_si128());
        __asm__("" : "+x"(wanted)); /* as word_barrier */
        distance = _mm_sub_epi32(distance, _mm_set1_epi32(1));
        ECFAST_UNROLL
        for (size_t i = 0; i < words; i += 2) {
            ECFAST_UNROLL
            for (size_t half = 0; half < 2; half++) {
                const ecfast_word *from = table + half * words;
                ecfast_vector part =
                    i + 1 < words ? vector_load(from, i) : vector_load_low(from, i);
                sums[half][i / 2] = vector_xor(sums[half][i / 2], vector_and(wanted, part));
            }
        }
    }
    ECFAST_UNROLL
    for (size_t i = 0; i < words; i += 2) {
        if (i + 1 < words) {
            vector_store(point, i, sums[0][i / 2]);
            vector_store(point + words, i, sums[1][i / 2]);
        } else {
            vector_store_low(point, i, sums[0][i / 2]);
            vector_store_low(point + words, i, sums[1][i / 2]);
        }
    }
}

#define ECFAST_DEFINE_VECTOR_LOOKUP(name, words)                                                   \
    ECFAST_HIDDEN ECFAST_TARGET void name(ecfast_word *point, const ecfast_word *table,            \
                                          size_t count, ecfast_word index)                         \
    {                                                                                              \
        vector_lookup(point, table, count, index, words);                                          \
    }

#endif
#endif
