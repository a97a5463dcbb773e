/* SPDX-License-Identifier: MPL-2.0 */
#include "ecfast_collinear.h"

#include "ecfast_digits.h"
#include "ecfast_jacobian.h"

/*
 * Let k be the smaller of the scalar and its opposite. The ladder's length must not depend on k, so
 * it takes the one of k + n and k + 2n that has a bit more than n. A step from j * P and
 * (j + 1) * P fails, with Z = 0 from then on, if n divides 2j + 1. With k < n / 2, that happens
 * only for k = 1, in the last step but one.
 */
ecfast_ladder_fix
ecfast_pad_scalar(const ecfast_modulus *order, ecfast_word *padded, const ecfast_word *scalar)
{
    size_t words = order->words;
    ecfast_long_number k;
    ecfast_ladder_fix fix;

    ecfast_number_sub(k, order->value, scalar, words);
    fix.is_negated = ecfast_number_is_below(k, scalar, words);
    ecfast_number_copy_if(~fix.is_negated, k, scalar, words);
    fix.is_one = word_is_zero(k[0] ^ 1) & ecfast_number_is_zero(k + 1, words - 1);

    k[words] = ecfast_number_add(k, k, order->value, words);
    padded[words] = k[words] + ecfast_number_add(padded, k, order->value, words);
    ecfast_word is_long_enough = word_mask(ecfast_number_bit(k, order->bits));
    ecfast_number_copy_if(is_long_enough, padded, k, words + 1);
    return fix;
}

void
ecfast_fix_ladder(const ecfast_context *context, ecfast_word *product, const ecfast_word *xy,
                  ecfast_ladder_fix fix)
{
    size_t words = context->words;

    ecfast_number_copy_if(fix.is_one, product, xy, 2 * words);
    ecfast_number_copy_if(fix.is_one, product + 2 * words, context->layout->one, words);
    context->curve->family->from_jacobian(context, product);
    context->curve->family->negate_if(context, fix.is_negated, product);
}

/* The elements of the state of ladder_step. */
typedef struct {
    ecfast_word *xq, *xr, *yq, *yr, *g, *m;
} ladder_state;

/* x = y * z */
static void
set_product(const ecfast_context *context, ecfast_word *x, const ecfast_word *y,
            const ecfast_word *z)
{
    ecfast_number_copy(x, y, context->words);
    context->backend->mul(x, z);
}

/* x *= 3 * 2^doublings */
static void
triple_and_double(const ecfast_context *context, ecfast_word *x, size_t doublings)
{
    ecfast_number once;

    ecfast_number_copy(once, x, context->words);
    context->backend->add(x, x);
    context->backend->add(x, once);
    for (; doublings > 0; doublings--) {
        context->backend->add(x, x);
    }
}

/* Q = P and R = -2P, on the tangent at P and with Z = 2y. They are exchanged if the mask is set. */
static void
start_ladder(const ecfast_context *context, const ladder_state *s, const ecfast_word *xy,
             ecfast_word mask)
{
    const ecfast_backend *backend = context->backend;
    size_t words = context->words;
    ecfast_number t;

    backend->square(s->m, xy);
    triple_and_double(context, s->m, 0);
    backend->add(s->m, context->layout->a);
    backend->square(s->yq, xy + words);
    backend->add(s->yq, s->yq);
    set_product(context, t, s->yq, xy);
    triple_and_double(context, t, 1);
    backend->square(s->xr, s->m);
    backend->sub(s->xr, t); /* (3x^2 + a)^2 - 12xy^2 */
    backend->square(s->g, s->xr);
    backend->add(s->yq, s->yq);
    backend->square(s->yq, s->yq); /* 16y^4 */
    backend->add(s->m, s->m);
    set_product(context, s->yr, s->m, s->xr);
    backend->add(s->yr, s->yq);

    for (size_t i = 0; i < words; i++) {
        ecfast_word difference = (s->yq[i] ^ s->yr[i]) & mask;

        s->yq[i] ^= difference;
        s->yr[i] ^= difference;
        s->xq[i] = s->xr[i] & mask;
        s->xr[i] &= ~mask;
    }
}

/*
 * The line meets the curve at P, Q and R, which gives w = 2y * Z^3, then v = 12x * Z^2, and then
 * 48a * Z^4 = 24 * (2 * XQ * XR + M * w) - v^2. So Z = top / (2 * half), where top is y times that
 * and half = 12a * w. Q's affine x is x + XQ / Z^2, and its y is YQ / (2 * Z^3).
 */
static void
recover_point(const ecfast_context *context, ecfast_word *product, const ladder_state *s,
              const ecfast_word *xy)
{
    const ecfast_backend *backend = context->backend;
    size_t words = context->words;
    ecfast_word *w = product + words, *top = w + words, *v = s->g, *t = s->yr;

    set_product(context, t, s->m, s->xq);
    ecfast_number_copy(w, s->yq, words);
    backend->sub(w, t);
    set_product(context, top, s->xq, s->xr);
    backend->add(s->xr, s->xq);
    backend->add(s->xr, s->xr);
    backend->add(s->xr, s->xr);
    backend->square(v, s->m);
    backend->sub(v, s->xr);

    backend->add(top, top);
    backend->mul(s->m, w);
    backend->add(top, s->m);
    triple_and_double(context, top, 3);
    backend->square(v, v);
    backend->sub(top, v);
    backend->mul(top, xy + words);
    backend->mul(w, context->layout->a);
    triple_and_double(context, w, 2); /* half */

    ecfast_number_copy(t, w, words);
    backend->add(t, t);
    backend->square(t, t);
    backend->mul(w, t);
    backend->mul(w, s->yq);
    backend->mul(t, s->xq);
    backend->square(product, top);
    backend->mul(product, xy);
    backend->add(product, t);
}

unsigned
ecfast_point_by_collinear_ladder(const ecfast_job *job)
{
    const ecfast_context *context = job->context;
    const ecfast_jacobian *family = context->backend->of_family;
    const ecfast_item *item = job->items;
    size_t words = context->words, steps = context->curve->order.bits;
    ecfast_word x[6 * ECFAST_MAX_WORDS];
    const ladder_state state = {
        x, x + words, x + 2 * words, x + 3 * words, x + 4 * words, x + 5 * words,
    };
    ecfast_long_number k;
    ecfast_ladder_fix fix = ecfast_pad_scalar(&context->curve->order, k, item->scalar);

    start_ladder(context, &state, item->point, ecfast_exchange_at(k, steps, steps));
    for (size_t position = steps; position-- > 0;) {
        ecfast_word bit = ecfast_exchange_at(k, steps, position) & 1;

        family->ladder_step(x, &bit);
    }
    recover_point(context, item->product, &state, item->point);
    ecfast_fix_ladder(context, item->product, item->point, fix);
    return 0;
}
