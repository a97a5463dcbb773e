/* SPDX-License-Identifier: MPL-2.0 */
#include "ecfast_swu.h"

#include "ecfast_roots.h"

void
ecfast_swu_element(const ecfast_context *context, ecfast_word *x, const void *bytes, size_t length)
{
    ecfast_number_from_bytes(x, context->curve->field.words, bytes, length);
    ecfast_field_from_number(context, x, x);
}

static void
load(const ecfast_context *context, ecfast_word *x, ecfast_constant constant)
{
    ecfast_swu_element(context, x, constant.bytes, constant.length);
}

static void
multiply_by(const ecfast_context *context, ecfast_word *x, ecfast_constant constant)
{
    ecfast_number factor;
    load(context, factor, constant);
    context->backend->mul(x, factor);
}

static ecfast_word
parity(const ecfast_context *context, const ecfast_word *x)
{
    ecfast_number number;
    ecfast_field_to_number(context, number, x);
    return number[0] & 1;
}

/* With t = zu2^2 + zu2, this is -b * (t + 1) / (a * t), or b / (a * Z) if t is 0. */
static void
first_x(const ecfast_context *context, const ecfast_swu *swu, ecfast_word *x,
        const ecfast_word *zu2)
{
    const ecfast_backend *backend = context->backend;
    ecfast_number t;
    ecfast_number minus_z;
    backend->square(t, zu2);
    backend->add(t, zu2);
    ecfast_number_copy(x, t, context->words);
    backend->add(x, context->layout->one);
    backend->mul(x, context->layout->b);

    load(context, minus_z, swu->minus_z);
    ecfast_number_copy_if(ecfast_field_is_zero(context, t), t, minus_z, context->words);
    backend->mul(t, context->layout->a);
    ecfast_prime_of(context)->negate(t, t);
    ecfast_prime_invert(context, t, t);
    backend->mul(x, t);
}

/*
 * If the first x has no point, the candidate root y has y^2 = -g(x). The second is Z * u^2 times
 * the first, and g is then (Z * u^2)^3 times as large, so its root is y * Z * u^3 * sqrt(-Z).
 */
static void
map(const ecfast_context *context, const ecfast_swu *swu, ecfast_word *xy, const ecfast_word *u)
{
    const ecfast_backend *backend = context->backend;
    size_t words = context->words;
    ecfast_word *y = xy + words;
    ecfast_number zu2;
    ecfast_affine second;

    backend->square(zu2, u);
    multiply_by(context, zu2, swu->minus_z);
    ecfast_prime_of(context)->negate(zu2, zu2);
    first_x(context, swu, xy, zu2);
    ecfast_prime_equation(context, second, xy);
    ecfast_prime_square_root(context, y, second);

    ecfast_number_copy(second, xy, 2 * words);
    backend->mul(second, zu2);
    backend->mul(second + words, zu2);
    backend->mul(second + words, u);
    multiply_by(context, second + words, swu->root_of_minus_z);
    ecfast_number_copy_if(~ecfast_prime_is_on_curve(context, xy), xy, second, 2 * words);
    ecfast_prime_negate_if(context, word_mask(parity(context, y) ^ parity(context, u)), y);
}

/*
 * With w = 1 / (x - kernel_x), Velu's map gives x + (t + u * w) * w and y * (1 - (t + 2u * w) *
 * w^2). The curve's order is a prime other than 3, so none of its points is in the kernel.
 */
static void
apply_isogeny(const ecfast_context *context, const ecfast_isogeny *isogeny, ecfast_word *xy)
{
    const ecfast_backend *backend = context->backend;
    size_t words = context->words;
    ecfast_number w;
    ecfast_number uw;
    ecfast_number sum;
    ecfast_number shift;

    ecfast_number_copy(w, xy, words);
    load(context, shift, isogeny->kernel_x);
    backend->sub(w, shift);
    ecfast_prime_invert(context, w, w);
    load(context, uw, isogeny->u);
    backend->mul(uw, w);
    load(context, sum, isogeny->t);
    backend->add(sum, uw);

    ecfast_number_copy(shift, sum, words);
    backend->mul(shift, w);
    backend->add(xy, shift);
    backend->add(sum, uw);
    backend->square(w, w);
    backend->mul(sum, w);
    backend->mul(sum, xy + words);
    backend->sub(xy + words, sum);

    load(context, w, isogeny->third);
    context->curve->family->rescale(context, xy, w);
}

void
ecfast_swu_map(const ecfast_context *context, const ecfast_swu *swu, ecfast_word *xy,
               const ecfast_word *u)
{
    if (swu->isogeny == NULL) {
        map(context, swu, xy, u);
        return;
    }
    ecfast_number a;
    ecfast_number b;
    ecfast_layout layout = *context->layout;
    ecfast_context isogenous = *context;
    load(context, a, swu->isogeny->a);
    load(context, b, swu->isogeny->b);
    layout.a = a;
    layout.b = b;
    isogenous.layout = &layout;
    map(&isogenous, swu, xy, u);
    apply_isogeny(context, swu->isogeny, xy);
}
