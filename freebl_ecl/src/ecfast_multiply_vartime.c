/* SPDX-License-Identifier: MPL-2.0 */

/*
 * Variable-time multiplication, for public scalars: sparse signed digits (wNAF), with the doublings
 * shared between the terms. Every exceptional case of addition is handled by a branch.
 */

#include "ecfast_multiply.h"

#include <string.h>

/* A table that is built for one call pays for itself only while it is small. */
#define POINT_WINDOW 4

/* One more than the scalar has bits, for the last carry. */
#define MAX_DIGITS (8 * ECFAST_MAX_ORDER_BYTES + 1)

/* scalar = sum of digits[i] * 2^i, where a digit is 0, or odd and below 2^window in size. */
static void
recode_vartime(int16_t *digits, const ecfast_modulus *order, const ecfast_word *scalar,
               size_t window)
{
    int carry = 0;
    memset(digits, 0, (order->bits + 1) * sizeof(*digits));
    for (size_t i = 0; i <= order->bits;) {
        int digit = (int)ecfast_number_bits(scalar, order->words, i, window + 1) + carry;
        if (digit % 2 == 0) {
            /* Steps over as many zeros as these bits show. The carry moves along unchanged. */
            digit |= 2 << window;
            do {
                digit >>= 1;
                i++;
            } while (digit % 2 == 0);
            continue;
        }
        carry = digit >> window;
        digits[i] = (int16_t)(digit - carry * (2 << window));
        i += window + 1;
    }
}

/* sum += digit * P, from P's odd multiples. `finite` is whether sum is not the identity. */
static bool
add_digit_vartime(const ecfast_context *context, ecfast_word *sum, bool finite,
                  const ecfast_word *multiples, int digit)
{
    size_t words = context->words;
    const ecfast_word *term = multiples + (size_t)(digit < 0 ? -digit : digit) / 2 * 2 * words;
    ecfast_affine negated;
    if (digit < 0) {
        ecfast_number_copy(negated, term, words);
        context->backend->negate(negated + words, term + words);
        term = negated;
    }

    if (!finite) {
        ecfast_jacobian_from_affine(context, sum, term);
        return true;
    }
    context->backend->point_add(sum, term);
    if (!ecfast_jacobian_is_identity(context, sum)) {
        return true;
    }
    if (!ecfast_field_is_zero(context, sum)) {
        return false;
    }
    ecfast_jacobian_from_affine(context, sum, term);
    context->backend->point_double(sum, context->curve->a);
    return true;
}

bool
ecfast_multiply_double_vartime(const ecfast_context *context, ecfast_word *sum,
                               const ecfast_word *u, const ecfast_word *v, const ecfast_word *point)
{
    const ecfast_curve *curve = context->curve;
    size_t window = curve->window < POINT_WINDOW ? curve->window : POINT_WINDOW;
    int16_t u_digits[MAX_DIGITS];
    int16_t v_digits[MAX_DIGITS];
    ecfast_multiples multiples;
    bool finite = false;

    recode_vartime(u_digits, &curve->order, u, curve->verify_window);
    recode_vartime(v_digits, &curve->order, v, window);
    ecfast_odd_multiples(context, multiples, point, window);

    for (size_t i = curve->order.bits + 1; i-- > 0;) {
        if (finite) {
            context->backend->point_double(sum, curve->a);
        }
        if (u_digits[i] != 0) {
            finite = add_digit_vartime(context, sum, finite, curve->verify_table, u_digits[i]);
        }
        if (v_digits[i] != 0) {
            finite = add_digit_vartime(context, sum, finite, multiples, v_digits[i]);
        }
    }
    return finite;
}
