/* SPDX-License-Identifier: MPL-2.0 */
/* The public functions that compress, negate and add points. */

#include "ecfast_points.h"

#include "ecfast_affine.h"
#include "ecfast_secret.h"
#include "ecfast_y_rules.h"

static ECFAST_NOINLINE ecfast_status
compress(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *compressed, const uint8_t *point)
{
    ecfast_context context = ecfast_context_for(curve, cpu);
    ecfast_affine xy;
    if (!ecfast_xy_from_bytes(&context, xy, point)) {
        return ECFAST_BAD_POINT;
    }
    compressed[0] = (uint8_t)(2 | ecfast_y_rules_of(curve)->y_bit(&context, xy));
    ecfast_field_to_bytes(&context, compressed + 1, xy);
    return ECFAST_OK;
}

ecfast_status
ecfast_point_compress(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *compressed,
                      const uint8_t *point)
{
    return ecfast_end_points(cpu, compress(curve, cpu, compressed, point));
}

static ECFAST_NOINLINE ecfast_status
decompress(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *point, const uint8_t *compressed)
{
    ecfast_context context = ecfast_context_for(curve, cpu);
    ecfast_affine xy;
    ecfast_word prefix = compressed[0];
    ecfast_word valid = word_is_zero((prefix >> 1) ^ 1);
    valid &= ecfast_field_from_bytes(&context, xy, compressed + 1);
    ecfast_y_rules_of(curve)->solve_y(&context, xy, prefix & 1);
    valid &= curve->family->is_on_curve(&context, xy) & curve->has_order_n(&context, xy);
    if (!ecfast_disclose(valid)) {
        return ECFAST_BAD_POINT;
    }
    ecfast_xy_to_bytes(&context, point, xy);
    return ECFAST_OK;
}

ecfast_status
ecfast_point_decompress(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *point,
                        const uint8_t *compressed)
{
    return ecfast_end_points(cpu, decompress(curve, cpu, point, compressed));
}

ECFAST_NOINLINE ecfast_status
ecfast_negate_encoded(const ecfast_encodings *encodings, const ecfast_curve *curve, ecfast_cpu cpu,
                      uint8_t *negated, const uint8_t *point)
{
    ecfast_context context = ecfast_context_for(curve, cpu);
    ecfast_operand p;
    if (!encodings->read_point(&context, &p, point)) {
        return ECFAST_BAD_POINT;
    }
    ecfast_y_rules_of(curve)->negate_xy(&context, p.xy);
    return encodings->write_point(&context, negated, &p);
}

ecfast_status
ecfast_point_negate(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *negated,
                    const uint8_t *point)
{
    return ecfast_end_points(
        cpu, ecfast_negate_encoded(&ecfast_plain_encodings, curve, cpu, negated, point));
}

ECFAST_NOINLINE ecfast_status
ecfast_add_encoded(const ecfast_encodings *encodings, const ecfast_curve *curve, ecfast_cpu cpu,
                   uint8_t *sum, const uint8_t *p, const uint8_t *q)
{
    ecfast_context context = ecfast_context_for(curve, cpu);
    ecfast_operand first;
    ecfast_operand second;
    ecfast_operand total;
    if (!encodings->read_point(&context, &first, p) ||
        !encodings->read_point(&context, &second, q)) {
        return ECFAST_BAD_POINT;
    }
    total.is_identity = ecfast_xy_add(&context, total.xy, first.xy, second.xy);
    ecfast_number_copy_if(first.is_identity, total.xy, second.xy, 2 * context.words);
    ecfast_number_copy_if(second.is_identity, total.xy, first.xy, 2 * context.words);
    total.is_identity = word_select(first.is_identity | second.is_identity,
                                    first.is_identity & second.is_identity, total.is_identity);
    return encodings->write_point(&context, sum, &total);
}

ecfast_status
ecfast_point_add(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *sum, const uint8_t *p,
                 const uint8_t *q)
{
    return ecfast_end_points(cpu,
                             ecfast_add_encoded(&ecfast_plain_encodings, curve, cpu, sum, p, q));
}
