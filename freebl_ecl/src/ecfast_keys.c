/* SPDX-License-Identifier: MPL-2.0 */

/* The public functions that check a secret scalar, or multiply a variable point by one. */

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
    return ecfast_wipe_stack(scalar_check(curve, scalar));
}

/* Writes the whole product, or its x alone. */
static ECFAST_NOINLINE ecfast_status
mul(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *product, const uint8_t *scalar,
    const uint8_t *point, bool x_only)
{
    ecfast_context context = ecfast_context_for(curve, cpu);
    ecfast_number k;
    ecfast_affine affine;
    ecfast_jacobian result;
    if (!ecfast_scalar_from_bytes(curve, k, scalar)) {
        return ECFAST_BAD_SCALAR;
    }
    if (!ecfast_affine_from_bytes(&context, affine, point)) {
        return ECFAST_BAD_POINT;
    }
    ecfast_multiply_point(&context, result, k, affine);
    if (x_only) {
        ecfast_number x;
        ecfast_jacobian_x(&context, x, result);
        ecfast_number_to_bytes(product, ecfast_field_bytes(curve), x);
    } else {
        ecfast_jacobian_to_bytes(&context, product, result);
    }
    return ECFAST_OK;
}

ecfast_status
ecfast_mul(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *product, const uint8_t *scalar,
           const uint8_t *point)
{
    return ecfast_wipe_stack(mul(curve, cpu, product, scalar, point, false));
}

ecfast_status
ecfast_ecdh(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *secret, const uint8_t *private_key,
            const uint8_t *peer)
{
    return ecfast_wipe_stack(mul(curve, cpu, secret, private_key, peer, true));
}
