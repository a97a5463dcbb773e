/* SPDX-License-Identifier: MPL-2.0 */
/* The operations of ecfast_vector_portable.h, with NEON and PMULL. */

#ifndef ECFAST_VECTOR_AARCH64_H
#define ECFAST_VECTOR_AARCH64_H

#include "ecfast_linear_map.h"

#if ECFAST_AARCH64

#include <arm_neon.h>

/* In assembly, because older compilers offer the intrinsic only to a whole file built for it. */
ECFAST_INLINE uint64x2_t
neon_mul(uint64x2_t x, int i, uint64x2_t y, int j)
{
    uint64x2_t product;
    if (i != j) {
        y = vextq_u64(y, y, 1);
    }
    if (i == 0) {
        __asm__(".arch_extension aes\n\tpmull %0.1q, %1.1d, %2.1d"
                : "=w"(product)
                : "w"(x), "w"(y));
    } else {
        __asm__(".arch_extension aes\n\tpmull2 %0.1q, %1.2d, %2.2d"
                : "=w"(product)
                : "w"(x), "w"(y));
    }
    return product;
}

#endif
#endif

#include "ecfast_vector_names.h"

#define ECFAST_TARGET
#define ECFAST_DEFINE_LINEAR_MAP ECFAST_DEFINE_WORDS_MAP
#define ecfast_vector uint64x2_t
#define vector_constant(low, high) vcombine_u64(vcreate_u64(low), vcreate_u64(high))
#define vector_load_low(words, index) vcombine_u64(vld1_u64((words) + (index)), vcreate_u64(0))
#define vector_load(words, index) vld1q_u64((words) + (index))
#define vector_store_low(words, index, x) vst1_u64((words) + (index), vget_low_u64(x))
#define vector_store(words, index, x) vst1q_u64((words) + (index), x)
#define vector_xor(x, y) veorq_u64(x, y)
#define vector_and(x, y) vandq_u64(x, y)
#define vector_shl(x, count) vshlq_n_u64(x, count)
#define vector_shr(x, count) vshrq_n_u64(x, count)
#define vector_middle(x, y) vextq_u64(x, y, 1)
#define vector_mul neon_mul
#define vector_square(x, i) vector_mul(x, i, x, i)
