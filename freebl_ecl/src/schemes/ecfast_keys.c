/* SPDX-License-Identifier: MPL-2.0 */
/* The public functions that check a key, or multiply a point by a secret scalar. */

#include "ecfast_keys.h"

#include "ecfast_secret.h"

static ECFAST_NOINLINE ecfast_status
scalar_check(const ecfast_curve *curve, const uint8_t *scalar)
{
    ecfast_number k;
    return ecfast_scalar_from_bytes(curve, k, scalar) ? ECFAST_OK : ECFAST_BAD_SCALAR;
}

ecfast_status
ecfast_scalar_check(const ecfast_curve *curve, const uint8_t *scalar)
{
    return ecfast_end_secret(ecfast_begin_secret(0), scalar_check(curve, scalar));
}

static ECFAST_NOINLINE ecfast_status
point_check(const ecfast_curve *curve, ecfast_cpu cpu, const uint8_t *point)
{
    ecfast_context context = ecfast_context_for(curve, cpu);
    ecfast_affine xy;
    return ecfast_xy_from_bytes(&context, xy, point) ? ECFAST_OK : ECFAST_BAD_POINT;
}

ecfast_status
ecfast_point_check(const ecfast_curve *curve, ecfast_cpu cpu, const uint8_t *point)
{
    return ecfast_end_points(cpu, point_check(curve, cpu, point));
}

static bool
read_scalar(const ecfast_context *context, ecfast_factor *factor, const uint8_t *bytes,
            size_t length)
{
    (void)length;
    factor->is_zero = 0;
    return ecfast_scalar_from_bytes(context->curve, factor->k, bytes);
}

/* Reducing modulo n here is right only because a point must have order n. */
static bool
read_scalar_times_cofactor(const ecfast_context *context, ecfast_factor *factor,
                           const uint8_t *bytes, size_t length)
{
    if (!read_scalar(context, factor, bytes, length)) {
        return false;
    }
    context->backend->order_mul(factor->k, context->curve->cofactor);
    return true;
}

static bool
read_point(const ecfast_context *context, ecfast_operand *point, const uint8_t *bytes)
{
    point->is_identity = 0;
    return ecfast_xy_from_bytes(context, point->xy, bytes);
}

static ecfast_status
write_point(const ecfast_context *context, uint8_t *bytes, const ecfast_operand *point)
{
    if (ecfast_disclose(point->is_identity)) {
        return ECFAST_IDENTITY;
    }
    ecfast_xy_to_bytes(context, bytes, point->xy);
    return ECFAST_OK;
}

/* For the product of a scalar and a point, which is never the identity. */
static ecfast_status
write_x(const ecfast_context *context, uint8_t *bytes, const ecfast_operand *point)
{
    ecfast_field_to_bytes(context, bytes, point->xy);
    return ECFAST_OK;
}

const ecfast_encodings ecfast_plain_encodings = { read_scalar, read_point, write_point };

/* Sets the xy of `result`, whose mask is already set, and writes it unless there was a fault. */
static ecfast_status
write_product(const ecfast_encodings *encodings, const ecfast_context *context, uint8_t *bytes,
              ecfast_operand *result, const ecfast_word *product)
{
    ecfast_word is_on_curve = ecfast_xy_from_product(context, result->xy, product);
    if (!ecfast_disclose(is_on_curve | result->is_identity)) {
        return ECFAST_FAULT;
    }
    return encodings->write_point(context, bytes, result);
}

ECFAST_NOINLINE ecfast_status
ecfast_mul_fixed(const ecfast_encodings *encodings, const ecfast_context *context, uint8_t *product,
                 const uint8_t *factor, size_t length, const ecfast_tables *tables,
                 ecfast_word is_identity)
{
    ecfast_factor read;
    ecfast_projective projective;
    ecfast_operand result;
    if (!encodings->read_factor(context, &read, factor, length)) {
        return ECFAST_BAD_SCALAR;
    }
    if (tables != NULL) {
        ecfast_multiply_tables(context, projective, read.k, tables);
    } else {
        ecfast_multiply_base(context, projective, read.k);
    }
    result.is_identity = is_identity | read.is_zero;
    return write_product(encodings, context, product, &result, projective);
}

ecfast_status
ecfast_mul_base(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *product, const uint8_t *scalar,
                const uint8_t *blinding)
{
    ecfast_context context = ecfast_blinded_context(curve, cpu, blinding);
    ecfast_timing timing = ecfast_begin_secret(cpu);
    return ecfast_end_secret(timing, ecfast_public_point(&context, product, scalar));
}

ECFAST_NOINLINE ecfast_status
ecfast_mul_any(const ecfast_encodings *encodings, const ecfast_context *context, uint8_t *product,
               const uint8_t *factor, size_t length, const uint8_t *point)
{
    ecfast_factor read;
    ecfast_operand p;
    ecfast_projective projective;
    if (!encodings->read_factor(context, &read, factor, length)) {
        return ECFAST_BAD_SCALAR;
    }
    if (!encodings->read_point(context, &p, point)) {
        return ECFAST_BAD_POINT;
    }
    ecfast_multiply_point(context, projective, read.k, p.xy);
    p.is_identity |= read.is_zero;
    return write_product(encodings, context, product, &p, projective);
}

static ecfast_status
mul(const ecfast_encodings *encodings, const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *product,
    const uint8_t *scalar, const uint8_t *point, const uint8_t *blinding)
{
    ecfast_context context = ecfast_blinded_context(curve, cpu, blinding);
    ecfast_timing timing = ecfast_begin_secret(cpu);
    return ecfast_end_secret(timing,
                             ecfast_mul_any(encodings, &context, product, scalar, 0, point));
}

ecfast_status
ecfast_mul(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *product, const uint8_t *scalar,
           const uint8_t *point, const uint8_t *blinding)
{
    return mul(&ecfast_plain_encodings, curve, cpu, product, scalar, point, blinding);
}

ecfast_status
ecfast_ecdh(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *secret, const uint8_t *private_key,
            const uint8_t *peer, const uint8_t *blinding)
{
    static const ecfast_encodings x_alone = { read_scalar, read_point, write_x };
    return mul(&x_alone, curve, cpu, secret, private_key, peer, blinding);
}

ecfast_status
ecfast_ecdh_cofactor(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *secret,
                     const uint8_t *private_key, const uint8_t *peer, const uint8_t *blinding)
{
    static const ecfast_encodings cleared = { read_scalar_times_cofactor, read_point, write_x };
    return mul(&cleared, curve, cpu, secret, private_key, peer, blinding);
}
