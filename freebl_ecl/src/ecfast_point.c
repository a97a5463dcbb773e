/* SPDX-License-Identifier: MPL-2.0 */

#include "ecfast_point.h"

#include "ecfast_secret.h"

/* y_squared = x^3 + a * x + b */
static void
curve_equation(const ecfast_context *context, ecfast_word *y_squared, const ecfast_word *x)
{
    context->backend->square(y_squared, x);
    context->backend->add(y_squared, context->curve->a);
    context->backend->mul(y_squared, x);
    context->backend->add(y_squared, context->curve->b);
}

/* The mask of whether (x, y) satisfies the curve equation. */
static ecfast_word
is_on_curve(const ecfast_context *context, const ecfast_word *affine)
{
    ecfast_number left;
    ecfast_number right;
    context->backend->square(left, affine + context->words);
    curve_equation(context, right, affine);
    return ecfast_field_equal(context, left, right);
}

bool
ecfast_affine_from_bytes(const ecfast_context *context, ecfast_word *affine, const uint8_t *bytes)
{
    const uint8_t *y_bytes = bytes + ecfast_field_bytes(context->curve);
    ecfast_word valid = ecfast_field_from_bytes(context, affine, bytes);
    valid &= ecfast_field_from_bytes(context, affine + context->words, y_bytes);
    return ecfast_disclose(valid & is_on_curve(context, affine));
}

bool
ecfast_affine_from_compressed(const ecfast_context *context, ecfast_word *affine,
                              const uint8_t *compressed)
{
    ecfast_word *y = affine + context->words;
    ecfast_word prefix = compressed[0];
    ecfast_number scratch;

    ecfast_word valid = word_is_zero((prefix >> 1) ^ 1);
    valid &= ecfast_field_from_bytes(context, affine, compressed + 1);
    curve_equation(context, scratch, affine);
    ecfast_field_sqrt(context, y, scratch);

    /* The order is odd, so y is not 0, and -y has the other parity. */
    ecfast_field_to_number(context, scratch, y);
    ecfast_field_negate_if(context, word_mask((scratch[0] ^ prefix) & 1), y);
    return ecfast_disclose(valid & is_on_curve(context, affine));
}

void
ecfast_affine_to_bytes(const ecfast_context *context, uint8_t *bytes, const ecfast_word *affine)
{
    ecfast_field_to_bytes(context, bytes, affine);
    ecfast_field_to_bytes(context, bytes + ecfast_field_bytes(context->curve),
                          affine + context->words);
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

void
ecfast_jacobian_from_affine(const ecfast_context *context, ecfast_word *jacobian,
                            const ecfast_word *affine)
{
    size_t words = context->words;
    ecfast_number_copy(jacobian, affine, 2 * words);
    ecfast_number_copy(jacobian + 2 * words, context->curve->field.one, words);
}

void
ecfast_affine_from_jacobian(const ecfast_context *context, ecfast_word *affine,
                            const ecfast_word *jacobian)
{
    ecfast_number inverse;
    ecfast_field_invert(context, inverse, jacobian + 2 * context->words);
    ecfast_number_copy(affine, jacobian, 2 * context->words);
    rescale(context, affine, inverse);
}

void
ecfast_jacobian_to_bytes(const ecfast_context *context, uint8_t *bytes, const ecfast_word *jacobian)
{
    ecfast_affine affine;
    ecfast_affine_from_jacobian(context, affine, jacobian);
    ecfast_affine_to_bytes(context, bytes, affine);
}

void
ecfast_jacobian_x(const ecfast_context *context, ecfast_word *number, const ecfast_word *jacobian)
{
    ecfast_field_invert(context, number, jacobian + 2 * context->words);
    context->backend->square(number, number);
    context->backend->mul(number, jacobian);
    ecfast_field_to_number(context, number, number);
}

ecfast_word
ecfast_jacobian_is_identity(const ecfast_context *context, const ecfast_word *jacobian)
{
    return ecfast_field_is_zero(context, jacobian + 2 * context->words);
}

void
ecfast_jacobian_add_complete(const ecfast_context *context, ecfast_word *sum,
                             const ecfast_word *addend)
{
    size_t words = 3 * context->words;
    ecfast_jacobian alone;
    ecfast_jacobian doubled;
    ecfast_jacobian_from_affine(context, alone, addend);
    ecfast_number_copy(doubled, alone, words);
    context->backend->point_double(doubled, context->curve->a);

    ecfast_word was_identity = ecfast_jacobian_is_identity(context, sum);
    context->backend->point_add(sum, addend);
    ecfast_word were_equal =
        ecfast_jacobian_is_identity(context, sum) & ecfast_field_is_zero(context, sum);
    ecfast_number_copy_if(were_equal, sum, doubled, words);
    ecfast_number_copy_if(was_identity, sum, alone, words);
}

/*
 * Adds 2P again and again with co-Z additions. Each entry's Z is the one before it times a known
 * ratio, so a single inversion makes them all affine. No addition is exceptional: an odd multiple
 * below 2^window - 1 is not +-2 modulo n.
 */
void
ecfast_odd_multiples(const ecfast_context *context, ecfast_word *table, const ecfast_word *point,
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

    ecfast_jacobian_from_affine(context, state, point);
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

    ecfast_field_invert(context, z, z);
    for (size_t j = count - 1; j > 0; j--) {
        rescale(context, table + 2 * words * j, z);
        backend->mul(z, ratios[j]);
    }
}
