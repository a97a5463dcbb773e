/* SPDX-License-Identifier: MPL-2.0 */

/*
 * Curves y^2 + x * y = x^3 + a * x^2 + b over GF(2^m), with m odd and a cofactor of 2 or 4.
 *
 * Points are in the lambda coordinates of Oliveira, Lopez, Aranha and Rodriguez-Henriquez (2013):
 * (x, l) with l = x + y / x, and (X, L, Z) for (X / Z, L / Z). The opposite of (x, l) is (x, l +
 * 1). Only the point of order 2 has x = 0, and it never gets in.
 */

#include "ecfast_binary.h"

/* Tr(x), as 0 or 1. */
static ecfast_word
trace(const ecfast_context *context, const ecfast_word *x)
{
    ecfast_word parity = 0;
    for (size_t i = 0; i < context->words; i++) {
        parity ^= x[i] & context->curve->trace[i];
    }
    for (unsigned shift = ECFAST_WORD_BITS / 2; shift > 0; shift /= 2) {
        parity ^= parity >> shift;
    }
    return parity & 1;
}

/* root^2 + root = x + Tr(x). The map is linear, so it is a sum of one row for each set bit. */
static void
half_trace(const ecfast_context *context, ecfast_word *root, const ecfast_word *x)
{
    size_t words = context->words;
    size_t bits = context->curve->field.bits;
    ecfast_word masks[ECFAST_WORD_BITS];
    ecfast_number reduced;
    ecfast_number sum = { 0 };
    context->backend->reduce(reduced, x);

    /* A word's worth of rows at a time, so that each running sum stays in a register. */
    for (size_t first = 0; first < bits; first += ECFAST_WORD_BITS) {
        const ecfast_word *rows = context->curve->half_traces + first * words;
        size_t count = bits - first < ECFAST_WORD_BITS ? bits - first : ECFAST_WORD_BITS;
        for (size_t j = 0; j < count; j++) {
            masks[j] = word_mask(reduced[first / ECFAST_WORD_BITS] >> j & 1);
        }
        for (size_t i = 0; i < words; i++) {
            ecfast_word column = sum[i];
            for (size_t j = 0; j < count; j++) {
                column ^= masks[j] & rows[j * words + i];
            }
            sum[i] = column;
        }
    }
    ecfast_number_copy(root, sum, words);
}

static ecfast_word
is_on_curve(const ecfast_context *context, const ecfast_word *x, const ecfast_word *y)
{
    const ecfast_backend *backend = context->backend;
    ecfast_number left;
    ecfast_number right;
    ecfast_number_copy(left, y, context->words);
    backend->add(left, x);
    backend->mul(left, y);
    ecfast_number_copy(right, x, context->words);
    backend->add(right, context->curve->a);
    backend->mul(right, x);
    backend->mul(right, x);
    backend->add(right, context->curve->b);
    return ecfast_field_equal(context, left, right);
}

/*
 * The points whose order is a power of 2 form a cyclic group, so a point on the curve has order n
 * when it can be halved once for a cofactor of 2, or twice for a cofactor of 4.
 *
 * It can be halved when Tr(x) = Tr(a) (Knudsen, 1999). The cofactor is 4 when Tr(a) = 0. A half
 * (u, v) then has u^2 = y + l * x + x, where l^2 + l = x + a; so Tr(u) = Tr(y + l * x).
 */
static ecfast_word
is_in_group(const ecfast_context *context, const ecfast_word *xy)
{
    const ecfast_word *x = xy;
    const ecfast_word *y = xy + context->words;
    ecfast_word trace_of_a = trace(context, context->curve->a);
    ecfast_word outside = trace(context, x) ^ trace_of_a;
    if (trace_of_a == 0) {
        ecfast_number l;
        ecfast_number_copy(l, x, context->words);
        context->backend->add(l, context->curve->a);
        half_trace(context, l, l);
        context->backend->mul(l, x);
        outside |= trace(context, l) ^ trace(context, y);
    }
    return is_on_curve(context, x, y) & word_mask(outside ^ 1);
}

static void
from_xy(const ecfast_context *context, ecfast_word *point)
{
    ecfast_word *y = point + context->words;
    ecfast_number inverse;
    context->backend->invert(inverse, point);
    context->backend->mul(y, inverse);
    context->backend->add(y, point);
}

static void
to_xy(const ecfast_context *context, ecfast_word *point)
{
    context->backend->add(point + context->words, point);
    context->backend->mul(point + context->words, point);
}

/* The low bit of y / x. */
static ecfast_word
y_bit(const ecfast_context *context, const ecfast_word *affine)
{
    ecfast_number ratio;
    ecfast_number_copy(ratio, affine, context->words);
    context->backend->add(ratio, affine + context->words);
    context->backend->reduce(ratio, ratio);
    return ratio[0] & 1;
}

/* The ratio r = y / x has r^2 + r = x + a + b / x^2, and the other root is r + 1. */
static void
solve_y(const ecfast_context *context, ecfast_word *point, ecfast_word bit)
{
    const ecfast_backend *backend = context->backend;
    ecfast_word *y = point + context->words;
    backend->invert(y, point);
    backend->square(y, y);
    backend->mul(y, context->curve->b);
    backend->add(y, context->curve->a);
    backend->add(y, point);
    half_trace(context, y, y);
    y[0] ^= (y[0] ^ bit) & 1;
    backend->mul(y, point);
}

static void
negate_if(const ecfast_context *context, ecfast_word mask, ecfast_word *affine)
{
    affine[context->words] ^= mask & 1;
}

static void
rescale(const ecfast_context *context, ecfast_word *point, const ecfast_word *factor)
{
    context->backend->mul(point, factor);
    context->backend->mul(point + context->words, factor);
}

static void
invert(const ecfast_context *context, ecfast_word *inverse, const ecfast_word *x)
{
    context->backend->invert(inverse, x);
}

void
ecfast_binary_from_xy(const ecfast_context *context, ecfast_word *projective, const ecfast_word *xy)
{
    size_t words = context->words;
    context->backend->square(projective, xy);
    ecfast_number_copy(projective + words, xy + words, words);
    context->backend->add(projective + words, projective);
    ecfast_number_copy(projective + 2 * words, xy, words);
}

void
ecfast_binary_negate(const ecfast_context *context, ecfast_word *projective)
{
    context->backend->add(projective + context->words, projective + 2 * context->words);
}

/* Montgomery's trick. Until it is written, each entry holds the product of the earlier Z. */
void
ecfast_binary_normalise(const ecfast_context *context, ecfast_word *table,
                        ecfast_projective *points, size_t count)
{
    const ecfast_backend *backend = context->backend;
    size_t words = context->words;
    ecfast_number running;
    ecfast_number_copy(running, context->curve->field.one, words);
    for (size_t j = 0; j < count; j++) {
        ecfast_number_copy(table + 2 * words * j, running, words);
        backend->mul(running, points[j] + 2 * words);
    }
    backend->invert(running, running);
    for (size_t j = count; j-- > 0;) {
        ecfast_word *entry = table + 2 * words * j;
        backend->mul(entry, running);
        backend->mul(running, points[j] + 2 * words);
        rescale(context, points[j], entry);
        ecfast_number_copy(entry, points[j], 2 * words);
    }
}

/* No addition is exceptional: an odd multiple below 2^window - 1 is not +-2 modulo n. */
static void
odd_multiples(const ecfast_context *context, ecfast_word *table, const ecfast_word *point,
              size_t window)
{
    size_t count = (size_t)1 << (window - 1);
    ecfast_projective multiples[1 << (ECFAST_MAX_WINDOW - 1)];
    ecfast_projective twice;
    ecfast_projective_from_affine(context, multiples[0], point);
    ecfast_projective_from_affine(context, twice, point);
    context->backend->point_double(twice, context->curve->a);
    for (size_t j = 1; j < count; j++) {
        ecfast_number_copy(multiples[j], multiples[j - 1], 3 * context->words);
        context->backend->point_add_general(multiples[j], twice);
    }
    ecfast_binary_normalise(context, table, multiples, count);
}

const ecfast_family ecfast_binary_family = {
    .blinded = true,
    .is_in_group = is_in_group,
    .from_xy = from_xy,
    .to_xy = to_xy,
    .y_bit = y_bit,
    .solve_y = solve_y,
    .negate_if = negate_if,
    .rescale = rescale,
    .invert = invert,
    .odd_multiples = odd_multiples,
};
