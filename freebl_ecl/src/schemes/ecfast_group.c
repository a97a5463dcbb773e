/* SPDX-License-Identifier: MPL-2.0 */
/*
 * The functions of ecfast_group.h, which are those of ecfast.h in other encodings.
 *
 * Zero and the identity go through the same steps as any other operand. A zero factor becomes
 * 1, and the identity stays the pair (0, 0), whether or not that is on the curve: each step accepts
 * any field elements, and its time does not depend on them. A mask then replaces the result.
 */

#include "ecfast_group.h"

#include "ecfast_points.h"
#include "ecfast_precomputed.h"
#include "ecfast_scalar.h"
#include "ecfast_secret.h"

#define POINT_PREFIX 4

static size_t
member_bytes(const ecfast_curve *curve)
{
    return 1 + 2 * ecfast_field_bytes(curve);
}

static bool
read_integer(const ecfast_context *context, ecfast_factor *factor, const uint8_t *bytes,
             size_t length)
{
    ecfast_scalar_reduce_signed(context, factor->k, bytes, length);
    factor->is_zero = ecfast_number_is_zero(factor->k, context->curve->order.words);
    factor->k[0] |= factor->is_zero & 1;
    return true;
}

static bool
read_member(const ecfast_context *context, ecfast_operand *read, const uint8_t *bytes)
{
    ecfast_word any = 0;
    for (size_t i = 0, length = member_bytes(context->curve); i < length; i++) {
        any |= bytes[i];
    }
    read->is_identity = word_is_zero(any);
    ecfast_word is_point =
        word_is_zero(bytes[0] ^ POINT_PREFIX) & ecfast_xy_read(context, read->xy, bytes + 1);
    return ecfast_disclose(read->is_identity | is_point);
}

static ecfast_status
write_member(const ecfast_context *context, uint8_t *bytes, const ecfast_operand *written)
{
    bytes[0] = POINT_PREFIX;
    ecfast_xy_to_bytes(context, bytes + 1, written->xy);
    for (size_t i = 0, length = member_bytes(context->curve); i < length; i++) {
        bytes[i] &= (uint8_t)~written->is_identity;
    }
    return ECFAST_OK;
}

static const ecfast_encodings whole_group = { read_integer, read_member, write_member };

ecfast_status
ecfast_group_negate(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *negated,
                    const uint8_t *member)
{
    return ecfast_end_points(cpu, ecfast_negate_encoded(&whole_group, curve, cpu, negated, member));
}

ecfast_status
ecfast_group_add(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *sum, const uint8_t *p,
                 const uint8_t *q)
{
    ecfast_timing timing = ecfast_begin_secret(cpu);
    return ecfast_end_secret(timing, ecfast_add_encoded(&whole_group, curve, cpu, sum, p, q));
}

ecfast_status
ecfast_group_mul_base(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *product,
                      const uint8_t *integer, size_t integer_length, const uint8_t *blinding)
{
    ecfast_context context = ecfast_blinded_context(curve, cpu, blinding);
    ecfast_timing timing = ecfast_begin_secret(cpu);
    return ecfast_end_secret(timing, ecfast_mul_fixed(&whole_group, &context, product, integer,
                                                      integer_length, NULL, 0));
}

ecfast_status
ecfast_group_mul(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *product,
                 const uint8_t *integer, size_t integer_length, const uint8_t *member,
                 const uint8_t *blinding)
{
    ecfast_context context = ecfast_blinded_context(curve, cpu, blinding);
    ecfast_timing timing = ecfast_begin_secret(cpu);
    return ecfast_end_secret(
        timing, ecfast_mul_any(&whole_group, &context, product, integer, integer_length, member));
}

size_t
ecfast_group_precomputed_bytes(const ecfast_curve *curve)
{
    return ecfast_precomputed_bytes(curve);
}

ecfast_status
ecfast_group_precompute(const ecfast_curve *curve, ecfast_cpu cpu, void *tables,
                        const uint8_t *member)
{
    return ecfast_precompute_encoded(&whole_group, curve, cpu, tables, member);
}

ecfast_status
ecfast_group_mul_precomputed(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *product,
                             const uint8_t *integer, size_t integer_length, const void *tables,
                             const uint8_t *blinding)
{
    return ecfast_mul_precomputed_encoded(&whole_group, curve, cpu, product, integer,
                                          integer_length, tables, blinding);
}
