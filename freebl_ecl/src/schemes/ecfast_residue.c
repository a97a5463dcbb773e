/* SPDX-License-Identifier: MPL-2.0 */
#include "ecfast_residue.h"

#include "ecfast_scalar.h"
#include "ecfast_secret.h"

typedef enum { ADD, SUB, MUL, INVERT } operation;

static ECFAST_NOINLINE ecfast_status
reduce(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *residue, const uint8_t *integer,
       size_t length)
{
    ecfast_context context = ecfast_context_for(curve, cpu);
    ecfast_number x;
    ecfast_scalar_reduce_signed(&context, x, integer, length);
    ecfast_number_to_bytes(residue, ecfast_order_bytes(curve), x);
    return ECFAST_OK;
}

ecfast_status
ecfast_residue_reduce(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *residue,
                      const uint8_t *integer, size_t integer_length)
{
    ecfast_timing timing = ecfast_begin_secret(cpu);
    return ecfast_end_secret(timing, reduce(curve, cpu, residue, integer, integer_length));
}

static ECFAST_NOINLINE ecfast_status
compute(operation which, const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *result,
        const uint8_t *first, const uint8_t *second)
{
    ecfast_context context = ecfast_context_for(curve, cpu);
    size_t length = ecfast_order_bytes(curve);
    ecfast_number x;
    ecfast_number y;
    ecfast_scalar_reduce(&context, x, first, length, ECFAST_BIG_ENDIAN);
    ecfast_scalar_reduce(&context, y, second, length, ECFAST_BIG_ENDIAN);
    if (which == SUB) {
        ecfast_scalar_negate(&context, y);
    }
    if (which == INVERT) {
        ecfast_scalar_invert(&context, x);
    } else if (which == MUL) {
        ecfast_scalar_mul(&context, x, y);
    } else {
        context.backend->order_add(x, y);
    }
    ecfast_number_to_bytes(result, length, x);
    return ECFAST_OK;
}

static ecfast_status
in_secret(operation which, const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *result,
          const uint8_t *first, const uint8_t *second)
{
    ecfast_timing timing = ecfast_begin_secret(cpu);
    return ecfast_end_secret(timing, compute(which, curve, cpu, result, first, second));
}

ecfast_status
ecfast_residue_add(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *sum, const uint8_t *residue,
                   const uint8_t *other)
{
    return in_secret(ADD, curve, cpu, sum, residue, other);
}

ecfast_status
ecfast_residue_sub(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *difference,
                   const uint8_t *residue, const uint8_t *other)
{
    return in_secret(SUB, curve, cpu, difference, residue, other);
}

ecfast_status
ecfast_residue_mul(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *product,
                   const uint8_t *residue, const uint8_t *other)
{
    return in_secret(MUL, curve, cpu, product, residue, other);
}

ecfast_status
ecfast_residue_invert(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *inverse,
                      const uint8_t *residue)
{
    return in_secret(INVERT, curve, cpu, inverse, residue, residue);
}
