/* SPDX-License-Identifier: MPL-2.0 */
/* Multiples of G, in constant time. */

#include "ecfast_extended.h"

#include "ecfast_lanes.h"

void
ecfast_extended_identity(const ecfast_context *context, ecfast_word *point)
{
    size_t words = context->words;
    for (size_t i = 0; i < words; i++) {
        point[i] = point[3 * words + i] = word_barrier(0);
        point[words + i] = point[2 * words + i] = context->layout->one[i];
    }
}

/* (a * X^2 + Y^2 - Z^2) * Z^2 = d * X^2 * Y^2, and Z is not 0. */
ecfast_word
ecfast_extended_is_on_curve(const ecfast_context *context, const ecfast_word *point)
{
    const ecfast_backend *backend = context->backend;
    ecfast_number squares[3];
    ecfast_number left;
    for (size_t i = 0; i < 3; i++) {
        backend->square(squares[i], point + i * context->words);
    }
    ecfast_number_copy(left, context->layout->a, context->words);
    backend->mul(left, squares[0]);
    backend->mul(squares[0], context->layout->b);
    backend->add(left, squares[1]);
    backend->sub(left, squares[2]);
    backend->mul(squares[0], squares[1]);
    backend->mul(left, squares[2]);
    return ecfast_field_equal(context, left, squares[0]) &
           ~ecfast_field_is_zero(context, squares[2]);
}

void
ecfast_extended_to_addend(const ecfast_context *context, ecfast_word *addend,
                          const ecfast_word *point)
{
    ecfast_word argument[5 * ECFAST_MAX_WORDS];
    ecfast_number_copy(argument, point, 4 * context->words);
    ecfast_number_copy(argument + 4 * context->words, context->layout->b, context->words);
    ecfast_extended_of(context)->to_addend(addend, argument);
}

static void
add_point(const ecfast_context *context, ecfast_word *sum, const ecfast_word *other)
{
    ecfast_extended_point addend;
    ecfast_extended_to_addend(context, addend, other);
    ecfast_extended_of(context)->point_add_general(sum, addend);
}

static void
shift(const ecfast_context *context, ecfast_word *sum, size_t doublings)
{
    for (; doublings > 1; doublings--) {
        context->backend->point_double(sum, NULL);
    }
    ecfast_extended_of(context)->point_double_extended(sum, NULL);
}

/* sum += the digit at this position, times the point of this table. */
static void
add_term(const ecfast_context *context, ecfast_word *sum, const ecfast_parts *k, size_t table,
         size_t position)
{
    const ecfast_tables *tables = &context->layout->base;
    const ecfast_word *points =
        tables->points + (table * 3 * context->words << (tables->window - 1));
    ecfast_digit digit = ecfast_digit_at(context, k, 0, position, tables->window);
    ecfast_word addend[3 * ECFAST_MAX_WORDS];
    ecfast_number negative;
    context->backend->lookup(addend, points, digit.reach, digit.index);
    negative[0] = digit.negative & 1;
    ecfast_extended_of(context)->negate_addend_if(addend, negative);
    context->backend->point_add(sum, addend);
}

static void
sum_terms(const ecfast_context *context, ecfast_word *sum, const ecfast_parts *k)
{
    const ecfast_tables *tables = &context->layout->base;
    ecfast_extended_identity(context, sum);
    for (size_t pass = tables->passes; pass-- > 0;) {
        for (size_t table = 0; table < tables->count; table++) {
            size_t position = (table * tables->passes + pass) * tables->window;
            if (position < k->bits) {
                add_term(context, sum, k, table, position);
            }
        }
        if (pass > 0) {
            shift(context, sum, tables->window);
        }
    }
}

void
ecfast_extended_mul_base(const ecfast_context *context, ecfast_extended_point *products,
                         ecfast_number *scalars, size_t count)
{
    static const ecfast_summing summing = { 3, false, add_point, shift };
    const ecfast_lanes *lanes = ecfast_lanes_for(context, ECFAST_BASE_WORK);
    ecfast_parts parts[2];
    for (size_t i = 0; i < count; i++) {
        ecfast_whole(context, &parts[i], scalars[i]);
    }
    if (lanes != NULL) {
        ecfast_lane_sums(context, lanes, &summing, products, parts, count);
    }
    for (size_t i = 0; i < count; i++) {
        if (lanes != NULL) {
            add_term(context, products[i], &parts[i], 0, 0);
        } else {
            sum_terms(context, products[i], &parts[i]);
        }
    }
}
