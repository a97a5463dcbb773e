/* SPDX-License-Identifier: MPL-2.0 */
/*
 * The functions of ecfast_group.h.
 *
 * Zero and the identity go through the same steps as any other operand. A zero multiplier becomes
 * 1, and the identity stays the pair (0, 0), whether or not that is on the curve: each step accepts
 * any field elements, and its time does not depend on them. A mask then replaces the result.
 */

#include "ecfast_group.h"

#include "ecfast_affine.h"
#include "ecfast_own_tables.h"
#include "ecfast_scalar.h"
#include "ecfast_secret.h"
#include "ecfast_y_rules.h"

#define POINT_PREFIX 4

typedef struct {
    ecfast_affine xy;
    ecfast_word is_identity; /* a mask */
} operand;

/* A caller's tables start with the mask of the identity, in a space that keeps them aligned. */
#define HEADER_WORDS (64 / ECFAST_WORD_BITS)

static size_t
member_bytes(const ecfast_curve *curve)
{
    return 1 + 2 * ecfast_field_bytes(curve);
}

/* Discloses only whether the bytes are a member. */
static bool
read_member(const ecfast_context *context, operand *read, const uint8_t *bytes)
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

static void
write_member(const ecfast_context *context, uint8_t *bytes, const operand *written)
{
    bytes[0] = POINT_PREFIX;
    ecfast_xy_to_bytes(context, bytes + 1, written->xy);
    for (size_t i = 0, length = member_bytes(context->curve); i < length; i++) {
        bytes[i] &= (uint8_t)~written->is_identity;
    }
}

/* k = the multiplier modulo n, or 1 in place of 0. Returns the mask of that case. */
static ecfast_word
read_multiplier(const ecfast_context *context, ecfast_word *k, const uint8_t *bytes, size_t length)
{
    ecfast_scalar_reduce_signed(context, k, bytes, length);
    ecfast_word is_zero = ecfast_number_is_zero(k, context->curve->order.words);
    k[0] |= is_zero & 1;
    return is_zero;
}

static ecfast_status
write_product(const ecfast_context *context, uint8_t *bytes, const ecfast_word *product,
              ecfast_word is_identity)
{
    operand result = { .is_identity = is_identity };
    if (!ecfast_disclose(ecfast_xy_from_product(context, result.xy, product) | is_identity)) {
        return ECFAST_FAULT;
    }
    write_member(context, bytes, &result);
    return ECFAST_OK;
}

static ECFAST_NOINLINE ecfast_status
negate(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *negated, const uint8_t *member)
{
    ecfast_context context = ecfast_context_for(curve, cpu);
    operand p;
    if (!read_member(&context, &p, member)) {
        return ECFAST_BAD_POINT;
    }
    ecfast_y_rules_of(curve)->negate_xy(&context, p.xy);
    write_member(&context, negated, &p);
    return ECFAST_OK;
}

ecfast_status
ecfast_group_negate(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *negated,
                    const uint8_t *member)
{
    return ecfast_end_points(cpu, negate(curve, cpu, negated, member));
}

static ECFAST_NOINLINE ecfast_status
add(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *sum, const uint8_t *p, const uint8_t *q)
{
    ecfast_context context = ecfast_context_for(curve, cpu);
    operand first;
    operand second;
    operand total;
    if (!read_member(&context, &first, p) || !read_member(&context, &second, q)) {
        return ECFAST_BAD_POINT;
    }
    total.is_identity = ecfast_xy_add(&context, total.xy, first.xy, second.xy);
    ecfast_number_copy_if(first.is_identity, total.xy, second.xy, 2 * context.words);
    ecfast_number_copy_if(second.is_identity, total.xy, first.xy, 2 * context.words);
    total.is_identity = word_select(first.is_identity | second.is_identity,
                                    first.is_identity & second.is_identity, total.is_identity);
    write_member(&context, sum, &total);
    return ECFAST_OK;
}

ecfast_status
ecfast_group_add(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *sum, const uint8_t *p,
                 const uint8_t *q)
{
    ecfast_timing timing = ecfast_begin_secret(cpu);
    return ecfast_end_secret(timing, add(curve, cpu, sum, p, q));
}

static ECFAST_NOINLINE ecfast_status
mul_fixed(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *product, const uint8_t *multiplier,
          size_t length, const ecfast_word *own, const uint8_t *blinding)
{
    ecfast_context context =
        (own != NULL ? ecfast_lasting_context : ecfast_blinded_context)(curve, cpu, blinding);
    ecfast_number k;
    ecfast_projective result;
    ecfast_word is_zero = read_multiplier(&context, k, multiplier, length);
    if (own != NULL) {
        ecfast_tables tables = ecfast_own_tables(curve, own + HEADER_WORDS);
        ecfast_multiply_tables(&context, result, k, &tables);
    } else {
        ecfast_multiply_base(&context, result, k);
    }
    return write_product(&context, product, result, is_zero | (own != NULL ? own[0] : 0));
}

ecfast_status
ecfast_group_mul_base(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *product,
                      const uint8_t *multiplier, size_t multiplier_length, const uint8_t *blinding)
{
    ecfast_timing timing = ecfast_begin_secret(cpu);
    return ecfast_end_secret(
        timing, mul_fixed(curve, cpu, product, multiplier, multiplier_length, NULL, blinding));
}

static ECFAST_NOINLINE ecfast_status
mul(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *product, const uint8_t *multiplier,
    size_t length, const uint8_t *member, const uint8_t *blinding)
{
    ecfast_context context = ecfast_blinded_context(curve, cpu, blinding);
    operand p;
    ecfast_number k;
    ecfast_projective result;
    if (!read_member(&context, &p, member)) {
        return ECFAST_BAD_POINT;
    }
    ecfast_word is_zero = read_multiplier(&context, k, multiplier, length);
    ecfast_multiply_point(&context, result, k, p.xy);
    return write_product(&context, product, result, is_zero | p.is_identity);
}

ecfast_status
ecfast_group_mul(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *product,
                 const uint8_t *multiplier, size_t multiplier_length, const uint8_t *member,
                 const uint8_t *blinding)
{
    ecfast_timing timing = ecfast_begin_secret(cpu);
    return ecfast_end_secret(
        timing, mul(curve, cpu, product, multiplier, multiplier_length, member, blinding));
}

size_t
ecfast_group_precomputed_bytes(const ecfast_curve *curve)
{
    return HEADER_WORDS * sizeof(ecfast_word) + ecfast_own_tables_bytes(curve);
}

static ECFAST_NOINLINE ecfast_status
precompute(const ecfast_curve *curve, ecfast_cpu cpu, void *tables, const uint8_t *member)
{
    ecfast_context context = ecfast_lasting_context(curve, cpu, NULL);
    ecfast_word *words = tables;
    operand p;
    if (!read_member(&context, &p, member)) {
        return ECFAST_BAD_POINT;
    }
    words[0] = p.is_identity;
    ecfast_fill_own_tables(&context, words + HEADER_WORDS, p.xy);
    return ECFAST_OK;
}

ecfast_status
ecfast_group_precompute(const ecfast_curve *curve, ecfast_cpu cpu, void *tables,
                        const uint8_t *member)
{
    return ecfast_end_points(cpu, precompute(curve, cpu, tables, member));
}

ecfast_status
ecfast_group_mul_precomputed(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *product,
                             const uint8_t *multiplier, size_t multiplier_length,
                             const void *tables, const uint8_t *blinding)
{
    ecfast_timing timing = ecfast_begin_secret(cpu);
    return ecfast_end_secret(
        timing, mul_fixed(curve, cpu, product, multiplier, multiplier_length, tables, blinding));
}
