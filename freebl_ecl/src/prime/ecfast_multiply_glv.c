/* SPDX-License-Identifier: MPL-2.0 */
/* The loops of ecfast_multiply.c and ecfast_multiply_vartime.c, on the two halves of a scalar. */

#include "ecfast_multiply_glv.h"

void
ecfast_glv_split(const ecfast_context *context, ecfast_parts *parts, const ecfast_word *k)
{
    const ecfast_glv *glv = context->backend->of_method;
    ecfast_decompose(context->curve, glv->lattice, parts, k);
    parts->beta = glv->beta;
}
