/* SPDX-License-Identifier: MPL-2.0 */
#include "ecfast_affine.h"

static void
affine_from_xy(const ecfast_context *context, ecfast_word *affine, const ecfast_word *xy)
{
    ecfast_projective projective;
    context->curve->family->from_xy(context, projective, xy);
    if (context->curve->family->from_xy_is_affine) {
        ecfast_number_copy(affine, projective, 2 * context->words);
    } else {
        ecfast_affine_from_projective(context, affine, projective);
    }
}

/* Montgomery's trick. Until it is written, each entry holds the product of the earlier Z. */
void
ecfast_normalise(const ecfast_context *context, ecfast_word *table, ecfast_word *points,
                 size_t count)
{
    const ecfast_backend *backend = context->backend;
    size_t words = context->words;
    ecfast_number running;
    ecfast_number_copy(running, context->layout->one, words);
    for (size_t j = 0; j < count; j++) {
        ecfast_number_copy(table + 2 * words * j, running, words);
        backend->mul(running, points + 3 * words * j + 2 * words);
    }
    context->curve->family->invert(context, running, running);
    for (size_t j = count; j-- > 0;) {
        ecfast_word *entry = table + 2 * words * j;
        ecfast_word *point = points + 3 * words * j;
        backend->mul(entry, running);
        backend->mul(running, point + 2 * words);
        context->curve->family->rescale(context, point, entry);
        ecfast_number_copy(entry, point, 2 * words);
    }
}

void
ecfast_projective_to_bytes(const ecfast_context *context, uint8_t *bytes,
                           const ecfast_word *projective)
{
    ecfast_affine xy;
    ecfast_xy_from_projective(context, xy, projective);
    ecfast_xy_to_bytes(context, bytes, xy);
}

ecfast_word
ecfast_xy_add(const ecfast_context *context, ecfast_word *sum, const ecfast_word *p,
              const ecfast_word *q)
{
    ecfast_projective total;
    ecfast_affine addend;
    context->curve->family->from_xy(context, total, p);
    affine_from_xy(context, addend, q);
    ecfast_projective_add_complete(context, total, addend);
    ecfast_xy_from_projective(context, sum, total);
    return ecfast_projective_is_identity(context, total);
}
