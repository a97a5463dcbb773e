/* SPDX-License-Identifier: MPL-2.0 */
/*
 * Variable-time multiplication: sparse signed digits (wNAF), with the doublings shared between the
 * terms (Straus). An endomorphism halves the doublings, so that verifying is a sum in four
 * dimensions. Every exceptional case of addition is handled by a branch.
 */

#include "ecfast_multiply_vartime.h"

#include "ecfast_multiply.h"

#include <string.h>

/* With a longer cofactor, one inversion costs less than trying each x. */
#define SHORT_COFACTOR_BITS 4

static size_t
point_window(const ecfast_curve *curve)
{
    return curve->window < ECFAST_VARTIME_WINDOW ? curve->window : ECFAST_VARTIME_WINDOW;
}

/* Each part becomes a sum of digits[i * parts + part] * 2^i: 0, or odd and below 2^window. */
static void
recode_vartime(const ecfast_curve *curve, int16_t *digits, const ecfast_parts *parts, size_t window)
{
    size_t words = curve->order.words + 1;
    memset(digits, 0, parts->count * (parts->bits + 1) * sizeof(*digits));
    for (size_t part = 0; part < parts->count; part++) {
        int carry = 0;
        for (size_t i = 0; i <= parts->bits;) {
            ecfast_word next = ecfast_number_bits(parts->part[part], words, i, window + 1);
            i += ecfast_naf_step_vartime(&digits[i * parts->count + part], &carry, next, window);
        }
    }
}

void
ecfast_term_vartime(const ecfast_context *context, ecfast_term *term, const ecfast_word *scalar,
                    const ecfast_word *xy)
{
    size_t window = point_window(context->curve);
    ecfast_parts parts;
    ecfast_projective point;
    context->curve->family->from_xy(context, point, xy);
    context->curve->method->split(context, &parts, scalar);
    recode_vartime(context->curve, term->digits, &parts, window);
    term->parts = parts.count;
    term->bits = parts.bits;
    term->beta = parts.beta;
    context->curve->family->odd_multiples(context, term->multiples, point, window);
}

bool
ecfast_add_vartime(const ecfast_context *context, ecfast_word *sum, bool finite,
                   const ecfast_word *addend)
{
    if (!finite) {
        ecfast_projective_from_affine(context, sum, addend);
        return true;
    }
    context->backend->point_add(sum, addend);
    if (!ecfast_projective_is_identity(context, sum)) {
        return true;
    }
    if (!ecfast_addends_were_equal(context, sum)) {
        return false;
    }
    ecfast_projective_from_affine(context, sum, addend);
    context->backend->point_double(sum, context->layout->a);
    return true;
}

bool
ecfast_add_signed_vartime(const ecfast_context *context, ecfast_word *sum, bool finite,
                          const ecfast_word *addend, bool negative)
{
    ecfast_affine opposite;
    if (negative) {
        ecfast_number_copy(opposite, addend, 2 * context->words);
        context->curve->family->negate_if(context, word_mask(1), opposite);
    }
    return ecfast_add_vartime(context, sum, finite, negative ? opposite : addend);
}

/* sum += digit * P, from P's odd multiples; or with a `beta`, lambda times that. */
static bool
add_digit_vartime(const ecfast_context *context, ecfast_word *sum, bool finite,
                  const ecfast_word *multiples, int digit, const ecfast_word *beta)
{
    size_t words = context->words;
    const ecfast_word *entry = multiples + (size_t)(digit < 0 ? -digit : digit) / 2 * 2 * words;
    ecfast_affine image;
    if (beta != NULL) {
        ecfast_number_copy(image, entry, 2 * words);
        context->backend->mul(image, beta);
    }
    return ecfast_add_signed_vartime(context, sum, finite, beta != NULL ? image : entry, digit < 0);
}

bool
ecfast_sum_vartime(const ecfast_context *context, ecfast_word *sum, const ecfast_word *base_scalar,
                   const ecfast_term *terms, size_t count)
{
    const ecfast_layout *layout = context->layout;
    size_t parts = terms->parts;
    int16_t base_digits[ECFAST_MAX_DIGITS] = { 0 };
    bool finite = false;

    if (base_scalar != NULL) {
        ecfast_parts split;
        context->curve->method->split(context, &split, base_scalar);
        recode_vartime(context->curve, base_digits, &split, layout->verify_window);
    }
    for (size_t i = terms->bits + 1; i-- > 0;) {
        if (finite) {
            context->backend->point_double(sum, context->layout->a);
        }
        for (size_t part = 0; part < parts; part++) {
            const ecfast_word *beta = part > 0 ? terms->beta : NULL;
            int digit = base_digits[i * parts + part];
            if (digit != 0) {
                finite = add_digit_vartime(context, sum, finite, layout->verify_table, digit, beta);
            }
            for (const ecfast_term *term = terms; term < terms + count; term++) {
                digit = term->digits[i * parts + part];
                if (digit != 0) {
                    finite = add_digit_vartime(context, sum, finite, term->multiples, digit, beta);
                }
            }
        }
    }
    return finite;
}

bool
ecfast_x_matches_vartime(const ecfast_context *context, const ecfast_word *projective,
                         const ecfast_word *r)
{
    const ecfast_curve *curve = context->curve;
    const ecfast_modulus *order = &curve->order;
    ecfast_number x = { 0 };
    if (curve->field.bits > order->bits + SHORT_COFACTOR_BITS) {
        ecfast_affine xy;
        ecfast_xy_from_projective(context, xy, projective);
        ecfast_field_to_number(context, x, xy);
        context->backend->order_mul(x, order->one);
        ecfast_number_sub(x, x, r, order->words);
        return ecfast_number_is_zero(x, order->words) != 0;
    }

    /*
     * Tries each x = r + i * n that is in the field, scaled to the point's Z. The words of p past
     * the field's own are zero, so it can be compared at the order's width.
     */
    ecfast_affine scaled = { 0 };
    ecfast_projective point;
    ecfast_number_copy(point, projective, 3 * context->words);
    curve->family->to_xy(context, point);
    ecfast_number_copy(x, r, order->words);
    ecfast_word carry = 0;
    while (carry == 0 && ecfast_number_is_below(x, curve->field.value, order->words)) {
        ecfast_field_from_number(context, scaled, x);
        curve->family->rescale(context, scaled, point + 2 * context->words);
        if (ecfast_field_equal(context, scaled, point)) {
            return true;
        }
        carry = ecfast_number_add(x, x, order->value, order->words);
    }
    return false;
}
