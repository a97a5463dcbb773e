/* SPDX-License-Identifier: MPL-2.0 */
/* Only the Jacobian family has lanes here. Their sums are in the form of point_add_chained. */

#include "ecfast_products.h"

#include "ecfast_lanes.h"

/* The other point is affine on the isomorphic curve that its Z makes. */
static void
add_chained(const ecfast_context *context, ecfast_word *sum, const ecfast_word *other)
{
    const ecfast_backend *backend = context->backend;
    size_t words = context->words;
    backend->mul(sum, other + 2 * words);
    backend->mul(sum + words, other + 3 * words);
    backend->point_add_chained(sum, other);
    backend->mul(sum + 2 * words, other + 2 * words);
    backend->mul(sum + 3 * words, other + 3 * words);
}

static void
shift_chained(const ecfast_context *context, ecfast_word *sum, size_t doublings)
{
    context->curve->family->unchain(context, sum);
    for (; doublings > 0; doublings--) {
        context->backend->point_double(sum, context->layout->a);
    }
    context->curve->family->chain(context, sum);
}

/*
 * The ladder's length must not depend on k, so it takes the one of k + n and k + 2n that has a bit
 * more than n. A step from j * P and (j + 1) * P fails, with Z = 0 from then on, if n divides
 * 2j + 1. With k < n / 2, that happens only for k = 1, in the last step but one.
 */
static ECFAST_NOINLINE void
climb(const ecfast_context *context, const ecfast_lanes *lanes, ecfast_projective *points,
      ecfast_number *scalars, size_t count)
{
    const ecfast_family *family = context->curve->family;
    const ecfast_modulus *order = &context->curve->order;
    size_t words = context->words, top = order->words;
    ecfast_ladder ladders[ECFAST_MAX_LANES];
    ecfast_word negated[ECFAST_MAX_LANES];
    ecfast_word is_one[ECFAST_MAX_LANES];
    ecfast_word k[ECFAST_MAX_WORDS + 1] = { 0 };

    for (size_t i = 0; i < count; i++) {
        ecfast_word *padded = ladders[i].scalar;
        ecfast_number_sub(k, order->value, scalars[i], top);
        negated[i] = ecfast_number_is_below(k, scalars[i], top);
        ecfast_number_copy_if(~negated[i], k, scalars[i], top);
        is_one[i] = word_is_zero(k[0] ^ 1) & ecfast_number_is_zero(k + 1, top - 1);
        k[top] = ecfast_number_add(k, k, order->value, top);
        padded[top] = k[top] + ecfast_number_add(padded, k, order->value, top);
        ecfast_number_copy_if(word_mask(ecfast_number_bit(k, order->bits)), padded, k, top + 1);
        ecfast_number_copy(ladders[i].elements, points[i], 2 * words);
        ecfast_number_copy(ladders[i].elements + 2 * words, context->layout->a, words);
    }
    ecfast_lane_ladders(context, lanes, ladders, count, 3, order->bits);
    for (size_t i = 0; i < count; i++) {
        ecfast_word *product = ladders[i].elements;
        ecfast_number_copy_if(is_one[i], product, points[i], 2 * words);
        family->from_xy(context, points[i], product);
        ecfast_number_copy_if(~is_one[i], points[i] + 2 * words, product + 2 * words, words);
        family->negate_if(context, negated[i], points[i]);
    }
}

static ECFAST_NOINLINE void
sum_terms(const ecfast_context *context, const ecfast_lanes *lanes, ecfast_projective *products,
          ecfast_number *scalars, size_t count, bool scalars_are_public)
{
    const ecfast_summing summing = { 2, scalars_are_public, add_chained, shift_chained };
    ecfast_parts parts[ECFAST_MAX_LANES];
    ecfast_lane_sum sums[ECFAST_MAX_LANES];
    ecfast_whole(context, parts, scalars[0]);
    for (size_t i = 1; i < count; i++) {
        ecfast_whole(context, &parts[i], scalars[i]);
    }
    ecfast_lane_sums(context, lanes, &summing, sums, parts, count);
    for (size_t i = 0; i < count; i++) {
        context->curve->family->unchain(context, sums[i]);
        ecfast_add_lowest_term(context, sums[i], &parts[i]);
        ecfast_number_copy(products[i], sums[i], 3 * context->words);
    }
}

size_t
ecfast_multiply_base(const ecfast_context *context, ecfast_projective *products,
                     ecfast_number *scalars, size_t count)
{
    const ecfast_lanes *lanes = ecfast_take_items(context, ECFAST_BASE_WORK, &count);
    if (lanes != NULL) {
        sum_terms(context, lanes, products, scalars, count, false);
    } else {
        ecfast_multiply_tables(context, *products, *scalars, &context->layout->base);
    }
    return count;
}

size_t
ecfast_multiply_points(const ecfast_context *context, ecfast_projective *points,
                       ecfast_number *scalars, size_t count)
{
    const ecfast_lanes *lanes = ecfast_take_items(context, ECFAST_POINT_WORK, &count);
    if (lanes != NULL) {
        climb(context, lanes, points, scalars, count);
    } else {
        ecfast_affine xy;
        ecfast_number_copy(xy, *points, 2 * context->words);
        context->curve->method->multiply(context, *points, *scalars, xy);
    }
    return count;
}

void
ecfast_lane_sums_vartime(const ecfast_context *context, const ecfast_lanes *lanes,
                         ecfast_projective *points, ecfast_number *scalars,
                         ecfast_number *base_scalars, size_t count)
{
    const ecfast_family *family = context->curve->family;
    ecfast_projective products[ECFAST_MAX_LANES];
    ecfast_lane_sum pair[2];
    climb(context, lanes, points, scalars, count);
    sum_terms(context, lanes, products, base_scalars, count, true);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < 2; j++) {
            ecfast_number_copy(pair[j], (j == 0 ? points : products)[i], 3 * context->words);
            family->chain(context, pair[j]);
        }
        add_chained(context, pair[0], pair[1]);
        family->unchain(context, pair[0]);
        ecfast_number_copy(points[i], pair[0], 3 * context->words);
    }
}
