/* SPDX-License-Identifier: MPL-2.0 */
/*
 * The equation of EdDSA, with half of the doublings. It is multiplied by a c that makes c * k short
 * modulo the number of points. Since c is invertible modulo that number, the verdict stays the same
 * for points with a part of small order too. c * s is cut in two, and the four short scalars share
 * their doublings, in sparse signed digits.
 */

#include "ecfast_extended_vartime.h"

#include "ecfast_scalar.h"
#include "ecfast_short_ratio.h"

#include <string.h>

#define WINDOW 4 /* of the tables that are built for one call */
#define MAX_DIGITS (8 * ECFAST_MAX_FIELD_BYTES + 3)

enum { KEY, COMMITMENT, LOWER, UPPER, TERMS };

/*
 * Writes `sign` times the `bits` bits of x from `first` up, as digits that are 0, or odd and below
 * 2^window in size. Returns the number of digits up to the last that is not 0.
 */
static size_t
recode(int16_t *digits, int sign, const ecfast_word *x, size_t words, size_t first, size_t bits,
       size_t window)
{
    size_t length = 0;
    int carry = 0;
    memset(digits, 0, MAX_DIGITS * sizeof(*digits));
    for (size_t i = 0; i <= bits;) {
        size_t taken = bits - i < window + 1 ? bits - i : window + 1;
        ecfast_word next = ecfast_number_bits(x, words, first + i, taken);
        size_t used = ecfast_naf_step_vartime(&digits[i], &carry, next, window);
        digits[i] = (int16_t)(sign * digits[i]);
        length = digits[i] != 0 ? i + 1 : length;
        i += used;
    }
    return length;
}

/* table[j] = the addend of (2j + 1) * point */
static void
odd_multiples(const ecfast_context *context, ecfast_word *table, const ecfast_word *point)
{
    const ecfast_extended *family = ecfast_extended_of(context);
    size_t size = 4 * context->words;
    ecfast_extended_point multiple;
    ecfast_extended_point step;

    ecfast_number_copy(multiple, point, size);
    family->point_double_extended(multiple, NULL);
    ecfast_extended_to_addend(context, step, multiple);
    ecfast_number_copy(multiple, point, size);
    ecfast_extended_to_addend(context, table, multiple);
    for (size_t j = 1; j < 1 << (WINDOW - 1); j++) {
        family->point_add_general(multiple, step);
        ecfast_extended_to_addend(context, table + j * size, multiple);
    }
}

/* sum += digit * P, from P's odd multiples, which have `elements` elements each. */
static void
add_digit(const ecfast_context *context, ecfast_word *sum, const ecfast_word *table,
          size_t elements, int digit)
{
    static const ecfast_number set = { 1 };
    const ecfast_extended *family = ecfast_extended_of(context);
    size_t size = elements * context->words;
    const ecfast_word *addend = table + (size_t)(digit < 0 ? -digit : digit) / 2 * size;
    ecfast_extended_point opposite;
    if (digit < 0) {
        ecfast_number_copy(opposite, addend, size);
        family->negate_addend_if(opposite, set);
        addend = opposite;
    }
    (elements == 3 ? context->backend->point_add : family->point_add_general)(sum, addend);
}

bool
ecfast_extended_balances_vartime(const ecfast_context *context,
                                 const ecfast_montgomery_curve *curve, const ecfast_word *s,
                                 const ecfast_word *k, ecfast_extended_point points[2])
{
    static const ecfast_signed zero = { 0 };
    const ecfast_extended *family = ecfast_extended_of(context);
    const ecfast_modulus *order = &curve->group.order;
    const ecfast_layout *layout = context->layout;
    size_t words = order->words + 1;
    size_t half = order->bits / 2;
    ecfast_word multiples[2][4 * ECFAST_MAX_WORDS << (WINDOW - 1)];
    const ecfast_word *tables[TERMS] = { multiples[KEY], multiples[COMMITMENT],
                                         layout->verify_table, family->upper_table };
    int16_t digits[TERMS][MAX_DIGITS];
    size_t lengths[TERMS];
    ecfast_signed factors[2];
    ecfast_extended_point sum;

    ecfast_short_ratio_vartime(curve, factors[KEY], factors[COMMITMENT], k);
    for (size_t term = KEY; term <= COMMITMENT; term++) {
        ecfast_word *factor = factors[term];
        bool negative = factor[words - 1] >> (ECFAST_WORD_BITS - 1) != 0;
        if (negative) {
            ecfast_number_sub(factor, zero, factor, words);
        }
        lengths[term] = recode(digits[term], negative ? 1 : -1, factor, words, 0,
                               ecfast_bit_length_vartime(factor, words), WINDOW);
        odd_multiples(context, multiples[term], points[term]);
    }
    ecfast_word *base = factors[COMMITMENT];
    ecfast_scalar_mul(context, base, s);
    lengths[LOWER] = recode(digits[LOWER], 1, base, order->words, 0, half, layout->verify_window);
    lengths[UPPER] = recode(digits[UPPER], 1, base, order->words, half, order->bits - half,
                            layout->verify_window);

    size_t length = 0;
    for (size_t term = 0; term < TERMS; term++) {
        length = lengths[term] > length ? lengths[term] : length;
    }
    ecfast_extended_identity(context, sum);
    for (size_t i = length; i-- > 0;) {
        bool adds = (digits[0][i] | digits[1][i] | digits[2][i] | digits[3][i]) != 0;
        (adds ? family->point_double_extended : context->backend->point_double)(sum, NULL);
        for (size_t term = 0; adds && term < TERMS; term++) {
            if (digits[term][i] != 0) {
                add_digit(context, sum, tables[term], term < LOWER ? 4 : 3, digits[term][i]);
            }
        }
    }

    /* Only the identity has y = 1. */
    return ecfast_field_equal(context, sum + context->words, sum + 2 * context->words) != 0;
}
