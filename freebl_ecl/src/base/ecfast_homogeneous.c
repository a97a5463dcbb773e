/* SPDX-License-Identifier: MPL-2.0 */
#include "ecfast_homogeneous.h"

#include "ecfast_affine.h"

void
ecfast_homogeneous_rescale(const ecfast_context *context, ecfast_word *point,
                           const ecfast_word *factor)
{
    context->backend->mul(point, factor);
    context->backend->mul(point + context->words, factor);
}

/* A run of additions has no better form than the usual one. */
void
ecfast_homogeneous_unchanged(const ecfast_context *context,
                             ecfast_word *point) /* NOLINT(readability-non-const-parameter) */
{
    (void)context;
    (void)point;
}

/* No addition is exceptional: an odd multiple below 2^window - 1 is not +-2 modulo n. */
void
ecfast_homogeneous_odd_multiples(const ecfast_context *context, ecfast_word *table,
                                 const ecfast_word *point, size_t window, ecfast_word *spare,
                                 ecfast_routine *point_add_general)
{
    size_t count = (size_t)1 << (window - 1);
    size_t size = 3 * context->words;
    ecfast_projective twice;
    ecfast_number_copy(spare, point, size);
    ecfast_number_copy(twice, point, size);
    context->backend->point_double(twice, context->layout->a);
    for (size_t j = 1; j < count; j++) {
        ecfast_word *multiple = spare + j * size;
        ecfast_number_copy(multiple, multiple - size, size);
        point_add_general(multiple, twice);
    }
    ecfast_normalise(context, table, spare, count);
}
