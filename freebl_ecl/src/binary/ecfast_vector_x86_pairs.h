/* SPDX-License-Identifier: MPL-2.0 */
/*
 * Two kernels at once, with VPCLMULQDQ. Each pair_ operation is the vector_ one of that name on
 * both halves of a register. The low half belongs to the operands `out`, `a` and so on, and the
 * high half to `out_2` and `a_2`.
 */

#include "ecfast_vector_x86.h"

#undef ECFAST_TARGET
#define ECFAST_TARGET __attribute__((target("pclmul,avx2,vpclmulqdq")))

#ifndef ECFAST_VECTOR_X86_PAIRS_H
#define ECFAST_VECTOR_X86_PAIRS_H

#if ECFAST_X86_64_VPCLMUL

#include <immintrin.h>
#ifdef _MSC_VER
/* Before version 19, clang-cl leaves these out unless the whole file is built for them. */
#include <smmintrin.h>

#include <avxintrin.h>

#include <avx2intrin.h>
#include <vpclmulqdqintrin.h>
#endif

typedef __m256i ecfast_pair;

#define pair_of(low, high) _mm256_inserti128_si256(_mm256_castsi128_si256(low), high, 1)
#define pair_constant(low, high)                                                                   \
    _mm256_set_epi64x((long long)(high), (long long)(low), (long long)(high), (long long)(low))
#define pair_load_low(words, index)                                                                \
    pair_of(vector_load_low(words, index), vector_load_low(words##_2, index))
#define pair_load(words, index) pair_of(vector_load(words, index), vector_load(words##_2, index))
#define pair_store_low(words, index, x)                                                            \
    (vector_store_low(words, index, _mm256_castsi256_si128(x)),                                    \
     vector_store_low(words##_2, index, _mm256_extracti128_si256(x, 1)))
#define pair_store(words, index, x)                                                                \
    (vector_store(words, index, _mm256_castsi256_si128(x)),                                        \
     vector_store(words##_2, index, _mm256_extracti128_si256(x, 1)))
#define pair_xor(x, y) _mm256_xor_si256(x, y)
#define pair_and(x, y) _mm256_and_si256(x, y)
#define pair_shl(x, count) _mm256_slli_epi64(x, count)
#define pair_shr(x, count) _mm256_srli_epi64(x, count)
#define pair_middle(x, y) _mm256_alignr_epi8(y, x, 8)
#define pair_mul(x, i, y, j) _mm256_clmulepi64_epi128(x, y, (i) | (j) << 4)
#define pair_square(x, i) pair_mul(x, i, x, i)

#endif
#endif
