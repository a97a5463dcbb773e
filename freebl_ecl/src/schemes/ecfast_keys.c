/* SPDX-License-Identifier: MPL-2.0 */
/* The public functions that check a key, or multiply a point by a secret scalar. */

#include "ecfast_keys.h"

#include "ecfast_multiply.h"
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

ECFAST_NOINLINE ecfast_status
ecfast_mul_fixed(const ecfast_context *context, uint8_t *product, const uint8_t *scalar,
                 const ecfast_tables *tables)
{
    ecfast_number k;
    ecfast_projective result;
    ecfast_affine xy;
    if (!ecfast_scalar_from_bytes(context->curve, k, scalar)) {
        return ECFAST_BAD_SCALAR;
    }
    if (tables != NULL) {
        ecfast_multiply_tables(context, result, k, tables);
    } else {
        ecfast_multiply_base(context, result, k);
    }
    if (!ecfast_disclose(ecfast_xy_from_product(context, xy, result))) {
        return ECFAST_FAULT;
    }
    ecfast_xy_to_bytes(context, product, xy);
    return ECFAST_OK;
}

ecfast_status
ecfast_mul_base(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *product, const uint8_t *scalar,
                const uint8_t *blinding)
{
    ecfast_context context = ecfast_blinded_context(curve, cpu, blinding);
    ecfast_timing timing = ecfast_begin_secret(cpu);
    return ecfast_end_secret(timing, ecfast_mul_fixed(&context, product, scalar, NULL));
}

typedef enum { WHOLE_POINT, X_ALONE, X_WITH_COFACTOR } result_kind;

static ECFAST_NOINLINE ecfast_status
mul(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *product, const uint8_t *scalar,
    const uint8_t *point, const uint8_t *blinding, result_kind kind)
{
    ecfast_context context = ecfast_blinded_context(curve, cpu, blinding);
    ecfast_number k;
    ecfast_affine xy;
    ecfast_projective result;
    if (!ecfast_scalar_from_bytes(curve, k, scalar)) {
        return ECFAST_BAD_SCALAR;
    }
    if (!ecfast_xy_from_bytes(&context, xy, point)) {
        return ECFAST_BAD_POINT;
    }
    if (kind == X_WITH_COFACTOR) {
        /* Reducing modulo n here is right only because the point is known to have order n. */
        context.backend->order_mul(k, curve->cofactor);
    }
    ecfast_multiply_point(&context, result, k, xy);
    if (!ecfast_disclose(ecfast_xy_from_product(&context, xy, result))) {
        return ECFAST_FAULT;
    }
    (kind == WHOLE_POINT ? ecfast_xy_to_bytes : ecfast_field_to_bytes)(&context, product, xy);
    return ECFAST_OK;
}

ecfast_status
ecfast_mul(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *product, const uint8_t *scalar,
           const uint8_t *point, const uint8_t *blinding)
{
    ecfast_timing timing = ecfast_begin_secret(cpu);
    return ecfast_end_secret(timing,
                             mul(curve, cpu, product, scalar, point, blinding, WHOLE_POINT));
}

ecfast_status
ecfast_ecdh(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *secret, const uint8_t *private_key,
            const uint8_t *peer, const uint8_t *blinding)
{
    ecfast_timing timing = ecfast_begin_secret(cpu);
    return ecfast_end_secret(timing, mul(curve, cpu, secret, private_key, peer, blinding, X_ALONE));
}

ecfast_status
ecfast_ecdh_cofactor(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *secret,
                     const uint8_t *private_key, const uint8_t *peer, const uint8_t *blinding)
{
    ecfast_timing timing = ecfast_begin_secret(cpu);
    return ecfast_end_secret(timing,
                             mul(curve, cpu, secret, private_key, peer, blinding, X_WITH_COFACTOR));
}
