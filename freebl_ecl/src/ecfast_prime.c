/* SPDX-License-Identifier: MPL-2.0 */

/*
 * Curves y^2 = x^3 + a * x + b over GF(p), with a group of prime order. Points are in Jacobian
 * coordinates: (X, Y, Z) stands for (X / Z^2, Y / Z^3).
 */

#include "ecfast_invert.h"
#include "ecfast_point.h"

#define POWER_WINDOW 4

static void
invert(const ecfast_context *context, ecfast_word *inverse, const ecfast_word *x)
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
 * root^2 = x if x is a square. The two must not overlap.
 *
 * Tonelli and Shanks's method, with no early exit. For p - 1 = q * 2^s it starts from
 * root = x^((q + 1) / 2), and keeps root^2 = x * error. Before each pass, `unity` has order 2^k and
 * the order of `error` divides 2^(k - 1); the pass halves both. When p = 3 mod 4 there is no pass.
 */
static void
square_root(const ecfast_context *context, ecfast_word *root, const ecfast_word *x)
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

/* y_squared = x^3 + a * x + b */
static void
curve_equation(const ecfast_context *context, ecfast_word *y_squared, const ecfast_word *x)
{
    context->backend->square(y_squared, x);
    context->backend->add(y_squared, context->curve->a);
    context->backend->mul(y_squared, x);
    context->backend->add(y_squared, context->curve->b);
}

static ecfast_word
is_on_curve(const ecfast_context *context, const ecfast_word *xy)
{
    ecfast_number left;
    ecfast_number right;
    context->backend->square(left, xy + context->words);
    curve_equation(context, right, xy);
    return ecfast_field_equal(context, left, right);
}

static void
leave_as_it_is(const ecfast_context *context, ecfast_word *point) /* NOLINT(*-non-const-*) */
{
    (void)context;
    (void)point;
}

static ecfast_word
y_bit(const ecfast_context *context, const ecfast_word *affine)
{
    ecfast_number y;
    ecfast_field_to_number(context, y, affine + context->words);
    return y[0] & 1;
}

static void
negate_if(const ecfast_context *context, ecfast_word mask, ecfast_word *affine)
{
    ecfast_word *y = affine + context->words;
    ecfast_number negated;
    context->backend->negate(negated, y);
    ecfast_number_copy_if(mask, y, negated, context->words);
}

/* The order is odd, so y is not 0, and -y has the other parity. */
static void
solve_y(const ecfast_context *context, ecfast_word *point, ecfast_word bit)
{
    ecfast_number y_squared;
    curve_equation(context, y_squared, point);
    square_root(context, point + context->words, y_squared);
    negate_if(context, word_mask(y_bit(context, point) ^ bit), point);
}

/* (x, y) = (x * factor^2, y * factor^3) */
static void
rescale(const ecfast_context *context, ecfast_word *point, const ecfast_word *factor)
{
    ecfast_number square;
    context->backend->square(square, factor);
    context->backend->mul(point + context->words, factor);
    context->backend->mul(point, square);
    context->backend->mul(point + context->words, square);
}

/*
 * Adds 2P again and again with co-Z additions. Each entry's Z is the one before it times a known
 * ratio, so a single inversion makes them all affine. No addition is exceptional: an odd multiple
 * below 2^window - 1 is not +-2 modulo n.
 */
static void
odd_multiples(const ecfast_context *context, ecfast_word *table, const ecfast_word *point,
              size_t window)
{
    const ecfast_backend *backend = context->backend;
    size_t words = context->words;
    size_t count = (size_t)1 << (window - 1);
    ecfast_number ratios[1 << (ECFAST_MAX_WINDOW - 1)];
    ecfast_number z;
    ecfast_word state[5 * ECFAST_MAX_WORDS];
    ecfast_word *multiple = state + 2 * words;
    const ecfast_word *ratio = state + 4 * words;

    ecfast_projective_from_affine(context, state, point);
    backend->point_double(state, context->curve->a);
    ecfast_number_copy(z, state + 2 * words, words);
    ecfast_number_copy(multiple, point, 2 * words);
    rescale(context, multiple, z);

    ecfast_number_copy(table, point, 2 * words);
    for (size_t j = 1; j < count; j++) {
        backend->point_add_co_z(state, NULL);
        backend->mul(z, ratio);
        ecfast_number_copy(ratios[j], ratio, words);
        ecfast_number_copy(table + 2 * words * j, multiple, 2 * words);
    }

    invert(context, z, z);
    for (size_t j = count - 1; j > 0; j--) {
        rescale(context, table + 2 * words * j, z);
        backend->mul(z, ratios[j]);
    }
}

const ecfast_family ecfast_prime_family = {
    .blinded = false,
    .is_in_group = is_on_curve,
    .from_xy = leave_as_it_is,
    .to_xy = leave_as_it_is,
    .y_bit = y_bit,
    .solve_y = solve_y,
    .negate_if = negate_if,
    .rescale = rescale,
    .invert = invert,
    .odd_multiples = odd_multiples,
};
