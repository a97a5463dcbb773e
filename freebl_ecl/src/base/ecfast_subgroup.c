/* SPDX-License-Identifier: MPL-2.0 */
#include "ecfast_subgroup.h"

/*
 * Whether (n - 1) * P = -P, by doubling and adding on the bits of n, which is public.
 *
 * A point of small order may meet an exceptional case of the map or of a formula. Each gives Z = 0,
 * and is right otherwise; so any Z = 0 refuses the point. One of order n meets none: an addition
 * takes j * P to (j + 1) * P for an even j below n - 1.
 */
ecfast_word
ecfast_subgroup_by_multiplying(const ecfast_context *context, const ecfast_word *xy)
{
    const ecfast_curve *curve = context->curve;
    size_t words = context->words;
    ecfast_affine point;
    ecfast_projective product;
    const ecfast_word *z = product + 2 * words;

    curve->family->from_xy(context, product, xy);
    ecfast_word exceptional = ecfast_field_is_zero(context, z);
    ecfast_affine_from_projective(context, point, product);
    for (size_t i = curve->order.bits - 1; i-- > 0;) {
        context->backend->point_double(product, context->layout->a);
        exceptional |= ecfast_field_is_zero(context, z);
        if (i > 0 && ecfast_number_bit(curve->order.value, i) != 0) {
            context->backend->point_add(product, point);
            exceptional |= ecfast_field_is_zero(context, z);
        }
    }

    curve->family->negate_if(context, word_mask(1), point);
    curve->family->rescale(context, point, z);
    return ~exceptional & ecfast_field_equal(context, point, product) &
           ecfast_field_equal(context, point + words, product + words);
}
