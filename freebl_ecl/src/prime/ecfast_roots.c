/* SPDX-License-Identifier: MPL-2.0 */
#include "ecfast_roots.h"

#define POWER_WINDOW 4

/* power = x^(p >> shift). The exponent is public. */
static void
power_of_shifted_modulus(const ecfast_context *context, ecfast_word *power, const ecfast_word *x,
                         size_t shift)
{
    const ecfast_range *field = &context->curve->field;
    ecfast_number small_powers[1 << POWER_WINDOW];
    ecfast_number_copy(small_powers[0], context->layout->one, context->words);
    for (size_t i = 1; i < 1 << POWER_WINDOW; i++) {
        ecfast_number_copy(small_powers[i], x, context->words);
        context->backend->mul(small_powers[i], small_powers[i - 1]);
    }

    ecfast_number_copy(power, context->layout->one, context->words);
    for (size_t bit = field->bits - shift; bit-- > 0;) {
        context->backend->square(power, power);
        if (bit % POWER_WINDOW == 0) {
            ecfast_word digit =
                ecfast_number_bits(field->value, field->words, shift + bit, POWER_WINDOW);
            context->backend->mul(power, small_powers[digit]);
        }
    }
}

/* Euler's criterion. */
ecfast_word
ecfast_prime_is_square(const ecfast_context *context, const ecfast_word *x)
{
    ecfast_number symbol;
    power_of_shifted_modulus(context, symbol, x, 1);
    return ecfast_field_equal(context, symbol, context->layout->one);
}

/*
 * Tonelli and Shanks's method, with no early exit. It keeps root^2 = x * error. Before each pass,
 * `unity` has order 2^k and the order of `error` divides 2^(k - 1); the pass halves both. When
 * p = 3 mod 4 there is no pass.
 */
void
ecfast_prime_correct_root(const ecfast_context *context, ecfast_word *root, ecfast_word *error)
{
    const ecfast_prime *prime = ecfast_prime_of(context);
    const ecfast_backend *backend = context->backend;
    size_t words = context->words;
    ecfast_number unity;
    ecfast_number trial;

    ecfast_number_copy(unity, prime->root_of_unity, words);
    for (size_t k = prime->two_adicity; k > 1; k--) {
        ecfast_number_copy(trial, error, words);
        for (size_t i = 2; i < k; i++) {
            backend->square(trial, trial);
        }
        ecfast_word too_large = ~ecfast_field_equal(context, trial, context->layout->one);

        ecfast_number_copy(trial, root, words);
        backend->mul(trial, unity);
        ecfast_number_copy_if(too_large, root, trial, words);

        backend->square(unity, unity);
        ecfast_number_copy(trial, error, words);
        backend->mul(trial, unity);
        ecfast_number_copy_if(too_large, error, trial, words);
    }
}

/* For p - 1 = q * 2^s, this starts from root = x^((q + 1) / 2). */
void
ecfast_prime_square_root(const ecfast_context *context, ecfast_word *root, const ecfast_word *x)
{
    ecfast_number error;
    power_of_shifted_modulus(context, error, x, ecfast_prime_of(context)->two_adicity + 1);
    ecfast_number_copy(root, x, context->words);
    context->backend->mul(root, error);
    context->backend->mul(error, root);
    ecfast_prime_correct_root(context, root, error);
}
