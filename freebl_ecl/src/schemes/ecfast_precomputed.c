/* SPDX-License-Identifier: MPL-2.0 */
/* The public functions that multiply a point of the caller's at the speed of the base point. */

#include "ecfast_precomputed.h"

#include "ecfast_own_tables.h"
#include "ecfast_secret.h"

/* A caller's tables start with the mask of the identity, in a space that keeps them aligned. */
#define HEADER_WORDS (64 / ECFAST_WORD_BITS)

size_t
ecfast_precomputed_bytes(const ecfast_curve *curve)
{
    return HEADER_WORDS * sizeof(ecfast_word) + ecfast_own_tables_bytes(curve);
}

static ECFAST_NOINLINE ecfast_status
precompute(const ecfast_encodings *encodings, const ecfast_curve *curve, ecfast_cpu cpu,
           ecfast_word *tables, const uint8_t *point)
{
    ecfast_context context = ecfast_lasting_context(curve, cpu, NULL);
    ecfast_operand p;
    if (!encodings->read_point(&context, &p, point)) {
        return ECFAST_BAD_POINT;
    }
    tables[0] = p.is_identity;
    ecfast_fill_own_tables(&context, tables + HEADER_WORDS, p.xy);
    return ECFAST_OK;
}

ecfast_status
ecfast_precompute_encoded(const ecfast_encodings *encodings, const ecfast_curve *curve,
                          ecfast_cpu cpu, void *tables, const uint8_t *point)
{
    return ecfast_end_points(cpu, precompute(encodings, curve, cpu, tables, point));
}

ecfast_status
ecfast_precompute(const ecfast_curve *curve, ecfast_cpu cpu, void *tables, const uint8_t *point)
{
    return ecfast_precompute_encoded(&ecfast_plain_encodings, curve, cpu, tables, point);
}

static ECFAST_NOINLINE ecfast_status
mul_by_tables(const ecfast_encodings *encodings, const ecfast_context *context, uint8_t *product,
              const uint8_t *factor, size_t length, const ecfast_word *tables)
{
    ecfast_tables own = ecfast_own_tables(context->curve, tables + HEADER_WORDS);
    return ecfast_mul_fixed(encodings, context, product, factor, length, &own, tables[0]);
}

ecfast_status
ecfast_mul_precomputed_encoded(const ecfast_encodings *encodings, const ecfast_curve *curve,
                               ecfast_cpu cpu, uint8_t *product, const uint8_t *factor,
                               size_t length, const void *tables, const uint8_t *blinding)
{
    ecfast_context context = ecfast_lasting_context(curve, cpu, blinding);
    ecfast_timing timing = ecfast_begin_secret(cpu);
    return ecfast_end_secret(timing,
                             mul_by_tables(encodings, &context, product, factor, length, tables));
}

ecfast_status
ecfast_mul_precomputed(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *product,
                       const uint8_t *scalar, const void *tables, const uint8_t *blinding)
{
    return ecfast_mul_precomputed_encoded(&ecfast_plain_encodings, curve, cpu, product, scalar, 0,
                                          tables, blinding);
}
