/* SPDX-License-Identifier: MPL-2.0 */

/* The public functions that add up multiples of points, for public scalars. */

#include "ecfast_multiply_vartime.h"

/* Terms that share their doublings. More would save little, and leave the first-level cache. */
#define BATCH 32

/* Reads a scalar in [0, n - 1]. */
static bool
read_scalar_vartime(const ecfast_curve *curve, ecfast_word *scalar, const uint8_t *bytes)
{
    const ecfast_modulus *order = &curve->order;
    ecfast_number_from_bytes(scalar, order->words, bytes, ecfast_order_bytes(curve));
    return ecfast_number_is_below(scalar, order->value, order->words) != 0;
}

static ecfast_status
read_term_vartime(const ecfast_context *context, ecfast_term *term, const uint8_t *scalar,
                  const uint8_t *point)
{
    ecfast_number k;
    ecfast_affine xy;
    if (!read_scalar_vartime(context->curve, k, scalar)) {
        return ECFAST_BAD_SCALAR;
    }
    if (!ecfast_xy_from_bytes(context, xy, point)) {
        return ECFAST_BAD_POINT;
    }
    ecfast_term_vartime(context, term, k, xy);
    return ECFAST_OK;
}

ecfast_status
ecfast_mul_double_vartime(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *sum, const uint8_t *u,
                          const uint8_t *v, const uint8_t *point)
{
    ecfast_context context = ecfast_context_for(curve, cpu);
    ecfast_number base_scalar;
    ecfast_term term;
    ecfast_projective total;
    if (!read_scalar_vartime(curve, base_scalar, u)) {
        return ECFAST_BAD_SCALAR;
    }
    ecfast_status status = read_term_vartime(&context, &term, v, point);
    if (status != ECFAST_OK) {
        return status;
    }
    if (!ecfast_sum_vartime(&context, total, base_scalar, &term, 1)) {
        return ECFAST_IDENTITY;
    }
    ecfast_projective_to_bytes(&context, sum, total);
    return ECFAST_OK;
}

size_t
ecfast_multiscalar_scratch_bytes(const ecfast_curve *curve, size_t count)
{
    (void)curve;
    return (count < BATCH ? count : BATCH) * sizeof(ecfast_term);
}

ecfast_status
ecfast_multiscalar_vartime(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *sum,
                           const uint8_t *scalars, const uint8_t *points, size_t count,
                           void *scratch)
{
    ecfast_context context = ecfast_context_for(curve, cpu);
    ecfast_term *terms = scratch;
    ecfast_projective total;
    bool finite = false;

    while (count > 0) {
        ecfast_affine earlier;
        size_t size = 0;
        for (; size < BATCH && count > 0; size++, count--) {
            ecfast_status status = read_term_vartime(&context, &terms[size], scalars, points);
            if (status != ECFAST_OK) {
                return status;
            }
            scalars += ecfast_order_bytes(curve);
            points += 2 * ecfast_field_bytes(curve);
        }
        if (finite) {
            ecfast_affine_from_projective(&context, earlier, total);
        }
        bool batch_finite = ecfast_sum_vartime(&context, total, NULL, terms, size);
        finite = finite ? ecfast_add_vartime(&context, total, batch_finite, earlier) : batch_finite;
    }
    if (!finite) {
        return ECFAST_IDENTITY;
    }
    ecfast_projective_to_bytes(&context, sum, total);
    return ECFAST_OK;
}
