/* SPDX-License-Identifier: MPL-2.0 */

#include "ecfast_field.h"

#include "ecfast_invert.h"

#define POWER_WINDOW 4

ecfast_word
ecfast_field_from_number(const ecfast_context *context, ecfast_word *x, const ecfast_word *number)
{
    const ecfast_modulus *field = &context->curve->field;
    ecfast_word in_range = ecfast_number_is_below(number, field->value, field->words);
    for (size_t i = 0; i < field->words; i++) {
        x[i] = number[i] & in_range;
    }
    context->backend->mul(x, field->radix_squared);
    return in_range;
}

ecfast_word
ecfast_field_from_bytes(const ecfast_context *context, ecfast_word *x, const uint8_t *bytes)
{
    ecfast_number_from_bytes(x, context->words, bytes, ecfast_field_bytes(context->curve));
    return ecfast_field_from_number(context, x, x);
}

void
ecfast_field_to_number(const ecfast_context *context, ecfast_word *number, const ecfast_word *x)
{
    ecfast_number plain = { 1 };
    context->backend->mul(plain, x);
    context->backend->reduce(number, plain);
}

void
ecfast_field_to_bytes(const ecfast_context *context, uint8_t *bytes, const ecfast_word *x)
{
    ecfast_number number;
    ecfast_field_to_number(context, number, x);
    ecfast_number_to_bytes(bytes, ecfast_field_bytes(context->curve), number);
}

ecfast_word
ecfast_field_is_zero(const ecfast_context *context, const ecfast_word *x)
{
    ecfast_number reduced;
    context->backend->reduce(reduced, x);
    return ecfast_number_is_zero(reduced, context->words);
}

ecfast_word
ecfast_field_equal(const ecfast_context *context, const ecfast_word *x, const ecfast_word *y)
{
    ecfast_number difference;
    context->backend->negate(difference, y);
    context->backend->add(difference, x);
    return ecfast_field_is_zero(context, difference);
}

void
ecfast_field_negate_if(const ecfast_context *context, ecfast_word mask, ecfast_word *x)
{
    ecfast_number negated;
    context->backend->negate(negated, x);
    ecfast_number_copy_if(mask, x, negated, context->words);
}

void
ecfast_field_invert(const ecfast_context *context, ecfast_word *inverse, const ecfast_word *x)
{
    context->backend->reduce(inverse, x);
    ecfast_invert(inverse, &context->curve->field);
}

/* power = x^(p >> shift). The exponent is public. */
static void
power_of_shifted_modulus(const ecfast_context *context, ecfast_word *power, const ecfast_word *x,
                         size_t shift)
{
    const ecfast_modulus *field = &context->curve->field;
    ecfast_number small_powers[1 << POWER_WINDOW];
    ecfast_number_copy(small_powers[0], field->one, field->words);
    for (size_t i = 1; i < 1 << POWER_WINDOW; i++) {
        ecfast_number_copy(small_powers[i], x, field->words);
        context->backend->mul(small_powers[i], small_powers[i - 1]);
    }

    ecfast_number_copy(power, field->one, field->words);
    for (size_t bit = field->bits - shift; bit-- > 0;) {
        context->backend->square(power, power);
        if (bit % POWER_WINDOW == 0) {
            ecfast_word digit =
                ecfast_number_bits(field->value, field->words, shift + bit, POWER_WINDOW);
            context->backend->mul(power, small_powers[digit]);
        }
    }
}

/*
 * Tonelli and Shanks's method, with no early exit. For p - 1 = q * 2^s it starts from
 * root = x^((q + 1) / 2), and keeps root^2 = x * error. Before each pass, `unity` has order 2^k and
 * the order of `error` divides 2^(k - 1); the pass halves both. When p = 3 mod 4 there is no pass.
 */
void
ecfast_field_sqrt(const ecfast_context *context, ecfast_word *root, const ecfast_word *x)
{
    const ecfast_curve *curve = context->curve;
    const ecfast_backend *backend = context->backend;
    size_t words = context->words;
    ecfast_number error;
    ecfast_number unity;
    ecfast_number trial;

    power_of_shifted_modulus(context, error, x, curve->two_adicity + 1);
    ecfast_number_copy(root, x, words);
    backend->mul(root, error);
    backend->mul(error, root);

    ecfast_number_copy(unity, curve->root_of_unity, words);
    for (size_t k = curve->two_adicity; k > 1; k--) {
        ecfast_number_copy(trial, error, words);
        for (size_t i = 2; i < k; i++) {
            backend->square(trial, trial);
        }
        ecfast_word too_large = ~ecfast_field_equal(context, trial, curve->field.one);

        ecfast_number_copy(trial, root, words);
        backend->mul(trial, unity);
        ecfast_number_copy_if(too_large, root, trial, words);

        backend->square(unity, unity);
        ecfast_number_copy(trial, error, words);
        backend->mul(trial, unity);
        ecfast_number_copy_if(too_large, error, trial, words);
    }
}
