/* SPDX-License-Identifier: MPL-2.0 */
/*
 * The digits of a secret scalar (Joye and Tunstall, 2009). Let k be odd with |k| < 2^b, and let w
 * be the window. Then k is the sum of d_i * 2^(w * i) for i < ceil(b / w), where
 * d_i = 2 * v_i + 1 - 2^w and v_i is the w bits of k from bit w * i + 1, in two's complement; the
 * highest of all these bits, the sign, is inverted. Every digit is odd, so none is zero, and the
 * terms' sizes add up to less than 2^b.
 */

#ifndef ECFAST_DIGITS_H
#define ECFAST_DIGITS_H

#include "ecfast_number.h"

/*
 * A scalar k as `count` integers, each below 2^bits in size: k = part[0] modulo n, or
 * k = part[0] + part[1] * lambda. They are in two's complement, in one word more than the order.
 * All are odd, unless k = 0 and there are two.
 */
struct ecfast_parts {
    ecfast_long_number part[2];
    size_t count;
    size_t bits;
    const ecfast_word *beta; /* what lambda multiplies x by, for a loop that gets two parts */
};

/* Whichever of k and k - n is odd, for a k below n. */
ECFAST_HIDDEN void ecfast_make_odd(const ecfast_context *context, ecfast_word *odd,
                                   const ecfast_word *k);

/* That number, as the only part. */
ECFAST_HIDDEN ecfast_splitter ecfast_whole;

/* How many windows cover the bits. */
ECFAST_HIDDEN size_t ecfast_digit_count(size_t bits, size_t window);

/* A digit of size 2 * index + 1. The index is below `reach`, which is public. */
typedef struct {
    ecfast_word index;
    ecfast_word negative; /* a mask */
    size_t reach;
} ecfast_digit;

/* The digit at this position of an odd number below 2^bits in size. The top one has only the bits
 * that are left. */
ECFAST_INLINE ecfast_digit
ecfast_digit_at(const ecfast_context *context, const ecfast_word *odd, size_t bits, size_t position,
                size_t window)
{
    size_t words = context->curve->order.words + 1;
    ecfast_word is_top = position + window >= bits;
    ecfast_word v = ecfast_number_bits(odd, words, position + 1, window);
    ecfast_digit digit;
    digit.reach = (size_t)1 << ((is_top ? bits - position : window) - 1);
    digit.negative = word_mask((v >> (window - 1)) ^ is_top ^ 1);
    digit.index = (v ^ digit.negative) & (ecfast_word)(digit.reach - 1);
    return digit;
}

/*
 * Let a ladder hold j * P and (j + 1) * P. The next bit says which of them to double, and that
 * one is made R. So the two are exchanged when a bit differs from the one before, and a 1 on either
 * side of the scalar makes Q the lower multiple at both ends. This is the mask below that position.
 */
ECFAST_INLINE ecfast_word
ecfast_exchange_at(const ecfast_word *scalar, size_t steps, size_t position)
{
    ecfast_word before = position < steps ? ecfast_number_bit(scalar, position) : 1;
    ecfast_word next = position > 0 ? ecfast_number_bit(scalar, position - 1) : 1;
    return word_mask(before ^ next);
}

#endif
