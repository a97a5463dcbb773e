/* SPDX-License-Identifier: MPL-2.0 */
#include "ecfast_number.h"

void
ecfast_number_from_bytes(ecfast_word *x, size_t words, const uint8_t *bytes, size_t length)
{
    for (size_t i = 0; i < words; i++) {
        size_t start = length > sizeof(ecfast_word) ? length - sizeof(ecfast_word) : 0;
        ecfast_word word = 0;
        if (length >= sizeof(ecfast_word)) {
            ECFAST_UNROLL /* which makes one load of it */
                for (size_t j = 0; j < sizeof(ecfast_word); j++)
            {
                word = word << 8 | (bytes + start)[j];
            }
        } else {
            for (size_t j = 0; j < length; j++) {
                word = word << 8 | bytes[j];
            }
        }
        x[i] = word;
        length = start;
    }
}

void
ecfast_number_to_bytes(uint8_t *bytes, size_t length, const ecfast_word *x)
{
    for (; length >= sizeof(ecfast_word); length -= sizeof(ecfast_word), x++) {
        ecfast_word word = *x;
        uint8_t *place = bytes + length - sizeof(ecfast_word);
        ECFAST_UNROLL
        for (size_t i = 0; i < sizeof(ecfast_word); i++) {
            place[sizeof(ecfast_word) - 1 - i] = (uint8_t)(word >> 8 * i);
        }
    }
    for (size_t i = 0; i < length; i++) {
        bytes[length - 1 - i] = (uint8_t)(*x >> 8 * i);
    }
}

ecfast_word
ecfast_number_add(ecfast_word *sum, const ecfast_word *x, const ecfast_word *y, size_t words)
{
    ecfast_word carry = 0;
    for (size_t i = 0; i < words; i++) {
        word_add(&sum[i], &carry, x[i], y[i], carry);
    }
    return carry;
}

ecfast_word
ecfast_number_sub(ecfast_word *difference, const ecfast_word *x, const ecfast_word *y, size_t words)
{
    ecfast_word borrow = 0;
    for (size_t i = 0; i < words; i++) {
        word_sub(&difference[i], &borrow, x[i], y[i], borrow);
    }
    return borrow;
}

ecfast_word
ecfast_number_is_zero(const ecfast_word *x, size_t words)
{
    ecfast_word any = 0;
    for (size_t i = 0; i < words; i++) {
        any |= x[i];
    }
    return word_is_zero(any);
}

ecfast_word
ecfast_number_is_below(const ecfast_word *x, const ecfast_word *limit, size_t words)
{
    ecfast_number difference;
    return word_mask(ecfast_number_sub(difference, x, limit, words));
}
