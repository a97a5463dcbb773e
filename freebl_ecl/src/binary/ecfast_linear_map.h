/* SPDX-License-Identifier: MPL-2.0 */
/* The ecfast_linear_map of the back ends that have none of their own. */

#ifndef ECFAST_LINEAR_MAP_H
#define ECFAST_LINEAR_MAP_H

#include <stddef.h>

#include "ecfast_word.h"

/* Defines it for elements of a fixed number of words. */
#define ECFAST_DEFINE_WORDS_MAP(name, words)                                                       \
    ECFAST_HIDDEN void name(ecfast_word *x, const ecfast_word *rows)                               \
    {                                                                                              \
        ecfast_word sum[words] = { 0 };                                                            \
        for (size_t bit = 0; bit < (size_t)(words) * ECFAST_WORD_BITS; bit++, rows += (words)) {   \
            ecfast_word wanted =                                                                   \
                word_mask(x[bit / ECFAST_WORD_BITS] >> bit % ECFAST_WORD_BITS & 1);                \
            ECFAST_UNROLL                                                                          \
            for (size_t i = 0; i < (words); i++) {                                                 \
                sum[i] ^= wanted & rows[i];                                                        \
            }                                                                                      \
        }                                                                                          \
        for (size_t i = 0; i < (words); i++) {                                                     \
            x[i] = word_barrier(sum[i]);                                                           \
        }                                                                                          \
    }

#endif
