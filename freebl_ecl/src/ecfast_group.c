/* SPDX-License-Identifier: MPL-2.0 */

/* The public functions on points: checks, compression and arithmetic. */

#include "ecfast_point.h"
#include "ecfast_secret.h"

ecfast_status
ecfast_point_check(const ecfast_curve *curve, ecfast_cpu cpu, const uint8_t *point)
{
    ecfast_context context = ecfast_context_for(curve, cpu);
    ecfast_affine xy;
    return ecfast_xy_from_bytes(&context, xy, point) ? ECFAST_OK : ECFAST_BAD_POINT;
}

ecfast_status
ecfast_point_compress(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *compressed,
                      const uint8_t *point)
{
    ecfast_context context = ecfast_context_for(curve, cpu);
    ecfast_affine affine;
    if (!ecfast_affine_from_bytes(&context, affine, point)) {
        return ECFAST_BAD_POINT;
    }
    compressed[0] = (uint8_t)(2 | curve->family->y_bit(&context, affine));
    ecfast_field_to_bytes(&context, compressed + 1, affine);
    return ECFAST_OK;
}

ecfast_status
ecfast_point_decompress(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *point,
                        const uint8_t *compressed)
{
    ecfast_context context = ecfast_context_for(curve, cpu);
    ecfast_affine affine;
    if (!ecfast_affine_from_compressed(&context, affine, compressed)) {
        return ECFAST_BAD_POINT;
    }
    ecfast_affine_to_bytes(&context, point, affine);
    return ECFAST_OK;
}

ecfast_status
ecfast_point_negate(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *negated,
                    const uint8_t *point)
{
    ecfast_context context = ecfast_context_for(curve, cpu);
    ecfast_affine affine;
    if (!ecfast_affine_from_bytes(&context, affine, point)) {
        return ECFAST_BAD_POINT;
    }
    curve->family->negate_if(&context, word_mask(1), affine);
    ecfast_affine_to_bytes(&context, negated, affine);
    return ECFAST_OK;
}

ecfast_status
ecfast_point_add(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *sum, const uint8_t *p,
                 const uint8_t *q)
{
    ecfast_context context = ecfast_context_for(curve, cpu);
    ecfast_affine first;
    ecfast_affine second;
    ecfast_projective total;
    if (!ecfast_affine_from_bytes(&context, first, p) ||
        !ecfast_affine_from_bytes(&context, second, q)) {
        return ECFAST_BAD_POINT;
    }
    ecfast_projective_from_affine(&context, total, first);
    ecfast_projective_add_complete(&context, total, second);
    if (ecfast_disclose(ecfast_projective_is_identity(&context, total))) {
        return ECFAST_IDENTITY;
    }
    ecfast_projective_to_bytes(&context, sum, total);
    return ECFAST_OK;
}
