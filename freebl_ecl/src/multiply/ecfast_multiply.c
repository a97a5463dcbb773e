/* SPDX-License-Identifier: MPL-2.0 */
/*
 * Constant-time multiplication. One loop serves a fixed point (many tables, few passes) and a
 * variable point (one table, a pass for each digit), the second with one scalar or two halves.
 * The digits, and the names b, w and d_i, are those of ecfast_digits.h.
 *
 * Exceptional cases. The plain addition of T to the accumulator A fails if A = T, A = -T or A is
 * the identity. The digits d_0 come last, and are added by the complete method. No earlier addition
 * meets A = +-T, as shown below; so each leaves a point other than the identity, as does every
 * doubling in a group of odd order.
 *
 * With one scalar, n has b bits. When j passes are still to come, 2^(w * j) * (A +- T) = S * P,
 * where S is a signed sum of terms with distinct i. S is not zero, because its lowest term has
 * fewer factors of 2 than the others, and |S| < 2^b < 2n. So n divides S only if S = +-n, which is
 * odd; and S is odd only if it includes d_0. Even then, S = k is not +-n, which leaves
 * S = k - 2 * d_0. Since d_0 = k - 2^w modulo 2^(w + 1), S = n makes d_0 = 2^w - (n mod 2^(w + 1)),
 * and k < n needs that to be negative; S = -n is the same with signs changed. So if bit w of n is
 * clear, the plain addition serves for d_0 as well.
 *
 * With two halves, A +- T = (x + y * lambda) * P. The first half's digit goes first in each pass,
 * so x is odd and (x, y) is not zero. Before the last pass, x and y are below
 * M = 2^(b - w) + 2^(w + 1) in size. Since lambda^2 + lambda + 1 = 0, n divides x + y * lambda only
 * if it divides x^2 - x * y + y^2, which lies strictly between 0 and 3 * M^2. The prover checks
 * that 3 * M^2 < n.
 */

#include "ecfast_multiply.h"

#include "ecfast_secret.h"

bool
ecfast_scalar_from_bytes(const ecfast_curve *curve, ecfast_word *scalar, const uint8_t *bytes)
{
    const ecfast_modulus *order = &curve->order;
    ecfast_number_from_bytes(scalar, order->words, bytes, ecfast_order_bytes(curve));
    return ecfast_disclose(ecfast_number_is_below(scalar, order->value, order->words) &
                           ~ecfast_number_is_zero(scalar, order->words));
}

/* term = d_i times the table's point, for the digit of this part at this bit position. */
static void
fetch_term(const ecfast_context *context, ecfast_word *term, const ecfast_word *table,
           size_t window, const ecfast_parts *parts, size_t part, size_t position)
{
    ecfast_digit digit = ecfast_digit_at(context, parts, part, position, window);
    context->backend->lookup(term, table, digit.reach, digit.index);
    context->curve->family->negate_if(context, digit.negative, term);
    if (part == 1) {
        context->backend->mul(term, parts->beta);
    }
}

static bool
lowest_term_is_plain(const ecfast_context *context, size_t window)
{
    const ecfast_modulus *order = &context->curve->order;
    return ecfast_number_bits(order->value, order->words, window, 1) == 0;
}

void
ecfast_add_lowest_term(const ecfast_context *context, ecfast_word *sum, const ecfast_parts *parts)
{
    const ecfast_tables *tables = &context->layout->base;
    ecfast_affine term;
    fetch_term(context, term, tables->points, tables->window, parts, 0, 0);
    if (lowest_term_is_plain(context, tables->window)) {
        context->backend->point_add(sum, term);
    } else {
        ecfast_projective_add_complete(context, sum, term);
    }
}

/* A projective point, or between doublings one in the form of point_add_chained. */
typedef struct {
    ecfast_word point[4 * ECFAST_MAX_WORDS];
    bool chained;
} accumulator;

/* Returns the point, in the form that is asked for. */
ECFAST_INLINE ecfast_word *
in_form(const ecfast_context *context, accumulator *sum, bool chained)
{
    const ecfast_family *family = context->curve->family;
    if (chained != sum->chained) {
        (chained ? family->chain : family->unchain)(context, sum->point);
    }
    sum->chained = chained;
    return sum->point;
}

void
ecfast_multiply_digits(const ecfast_context *context, ecfast_word *product,
                       const ecfast_parts *parts, const ecfast_tables *tables,
                       ecfast_routine *shift)
{
    const ecfast_backend *backend = context->backend;
    size_t window = tables->window;
    size_t table_words = 2 * context->words << (window - 1);
    size_t part_count = 1 + (size_t)(parts->count == 2);
    bool doubles = shift == backend->point_double;
    size_t shifts_per_digit = doubles ? window : 1;
    bool chain = tables->count > 1;
    bool all_plain = part_count == 1 && doubles && lowest_term_is_plain(context, window);
    ecfast_routine *add = chain ? backend->point_add_chained : backend->point_add;
    ecfast_affine term;
    accumulator sum = { { 0 }, false };
    bool started = false;

    for (size_t pass = tables->passes; pass-- > 0;) {
        size_t shifts = (size_t)started * shifts_per_digit;
        for (size_t table = tables->count; table-- > 0;) {
            const ecfast_word *points = tables->points + table * table_words;
            size_t position = (table * tables->passes + pass) * window;
            for (size_t part = 0; part < part_count && position < parts->bits; part++) {
                fetch_term(context, term, points, window, parts, part, position);
                /* After the fetch, whose stores then have time to settle before the addition. */
                for (; shifts > 0; shifts--) {
                    shift(in_form(context, &sum, false), context->layout->a);
                }
                if (!started) {
                    ecfast_projective_from_affine(context, sum.point, term);
                    if (context->curve->family->blind != NULL) {
                        context->curve->family->blind(context, sum.point);
                    }
                    started = true;
                } else if (position > 0 || all_plain) {
                    add(in_form(context, &sum, chain), term);
                } else {
                    ecfast_projective_add_complete(context, in_form(context, &sum, false), term);
                }
            }
        }
    }
    ecfast_number_copy(product, in_form(context, &sum, false), 3 * context->words);
}

void
ecfast_multiply_tables(const ecfast_context *context, ecfast_word *product,
                       const ecfast_word *scalar, const ecfast_tables *tables)
{
    ecfast_parts parts;
    ecfast_whole(context, &parts, scalar);
    ecfast_multiply_digits(context, product, &parts, tables, context->backend->point_double);
}

void
ecfast_multiply_windows(const ecfast_context *context, ecfast_word *product,
                        const ecfast_word *scalar, const ecfast_word *xy)
{
    const ecfast_curve *curve = context->curve;
    ECFAST_CACHE_ALIGNED ecfast_word multiples[ECFAST_MULTIPLES_WORDS(ECFAST_MAX_WINDOW)];
    ecfast_parts parts;
    ecfast_projective point;
    curve->method->split(context, &parts, scalar);
    size_t digits = ecfast_digit_count(parts.bits, curve->window);
    ecfast_tables tables = { multiples, curve->window, 1, digits };
    curve->family->from_xy(context, point, xy);
    curve->family->odd_multiples(context, multiples, point, curve->window);
    ecfast_multiply_digits(context, product, &parts, &tables, context->backend->point_double);
}

const ecfast_method ecfast_windows_method = { ecfast_multiply_windows, ecfast_whole };
