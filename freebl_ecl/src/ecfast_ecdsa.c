/* SPDX-License-Identifier: MPL-2.0 */

/*
 * ECDSA, as in SEC 1 section 4.1. Scalars stay plain integers: order_mul divides by R, inversion
 * multiplies by R^2, and each result below passes through two of the first and one of the second.
 */

#include "ecfast_invert.h"
#include "ecfast_multiply.h"
#include "ecfast_multiply_vartime.h"
#include "ecfast_secret.h"

static const ecfast_number plain_one = { 1 };

/* The digest's leftmost bits, as many as the order has. The result may exceed the order. */
static void
digest_to_number(const ecfast_curve *curve, ecfast_word *e, const uint8_t *digest, size_t length)
{
    const ecfast_modulus *order = &curve->order;
    size_t kept = length < ecfast_order_bytes(curve) ? length : ecfast_order_bytes(curve);
    ecfast_number_from_bytes(e, order->words, digest, kept);
    size_t excess = 8 * kept > order->bits ? 8 * kept - order->bits : 0;
    for (size_t i = 0; i < order->words; i++) {
        e[i] = ecfast_number_word_at(e, order->words, i * ECFAST_WORD_BITS + excess);
    }
}

static ECFAST_NOINLINE ecfast_status
sign(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *signature, const uint8_t *private_key,
     const uint8_t *nonce, const uint8_t *digest, size_t digest_length, const uint8_t *blinding)
{
    ecfast_context context = ecfast_context_for(curve, cpu);
    context.blinding = blinding;
    const ecfast_backend *backend = context.backend;
    const ecfast_modulus *order = &curve->order;
    ecfast_number d;
    ecfast_number k;
    ecfast_number r = { 0 };
    ecfast_number s;
    ecfast_projective commitment;

    if (!ecfast_scalar_from_bytes(curve, d, private_key)) {
        return ECFAST_BAD_SCALAR;
    }
    if (!ecfast_scalar_from_bytes(curve, k, nonce)) {
        return ECFAST_RETRY;
    }

    /* r = x(k * G) mod n */
    ecfast_multiply_tables(&context, commitment, k, &curve->base);
    ecfast_projective_x(&context, r, commitment);
    backend->order_mul(r, order->one);

    /* s = (e + d * r) / k */
    digest_to_number(curve, s, digest, digest_length);
    backend->order_mul(s, plain_one);
    backend->order_mul(d, r);
    backend->order_add(s, d);
    ecfast_invert(k, order);
    backend->order_mul(s, k);

    if (ecfast_disclose(ecfast_number_is_zero(r, order->words) |
                        ecfast_number_is_zero(s, order->words))) {
        return ECFAST_RETRY;
    }
    size_t length = ecfast_order_bytes(curve);
    ecfast_number_to_bytes(signature, length, r);
    ecfast_number_to_bytes(signature + length, length, s);
    return ECFAST_OK;
}

ecfast_status
ecfast_ecdsa_sign(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *signature,
                  const uint8_t *private_key, const uint8_t *nonce, const uint8_t *digest,
                  size_t digest_length, const uint8_t *blinding)
{
    return ecfast_wipe_stack(
        sign(curve, cpu, signature, private_key, nonce, digest, digest_length, blinding));
}

/*
 * Whether x(point) = r modulo n, with no inversion: tries each x = r + i * n that is in the field,
 * scaled to the point's Z. Overwrites r.
 */
static bool
x_matches_vartime(const ecfast_context *context, const ecfast_word *projective, ecfast_word *r)
{
    const ecfast_modulus *order = &context->curve->order;
    ecfast_affine x = { 0 };

    /* The words of p past the field's own are zero, so it can be compared at the order's width. */
    while (ecfast_number_is_below(r, context->curve->field.value, order->words)) {
        ecfast_field_from_number(context, x, r);
        context->curve->family->rescale(context, x, projective + 2 * context->words);
        if (ecfast_field_equal(context, x, projective)) {
            return true;
        }
        if (ecfast_number_add(r, r, order->value, order->words) != 0) {
            break;
        }
    }
    return false;
}

ecfast_status
ecfast_ecdsa_verify_vartime(const ecfast_curve *curve, ecfast_cpu cpu, const uint8_t *signature,
                            const uint8_t *public_key, const uint8_t *digest, size_t digest_length)
{
    ecfast_context context = ecfast_context_for(curve, cpu);
    const ecfast_backend *backend = context.backend;
    ecfast_affine key;
    ecfast_number r;
    ecfast_number s;
    ecfast_number u;
    ecfast_term term;
    ecfast_projective commitment;

    if (!ecfast_affine_from_bytes(&context, key, public_key)) {
        return ECFAST_BAD_POINT;
    }
    if (!ecfast_scalar_from_bytes(curve, r, signature) ||
        !ecfast_scalar_from_bytes(curve, s, signature + ecfast_order_bytes(curve))) {
        return ECFAST_BAD_SIGNATURE;
    }

    /* u = e / s, and then s becomes v = r / s */
    ecfast_invert(s, &curve->order);
    backend->order_mul(s, plain_one);
    digest_to_number(curve, u, digest, digest_length);
    backend->order_mul(u, s);
    backend->order_mul(s, r);

    ecfast_term_vartime(&context, &term, s, key);
    if (!ecfast_sum_vartime(&context, commitment, u, &term, 1) ||
        !x_matches_vartime(&context, commitment, r)) {
        return ECFAST_BAD_SIGNATURE;
    }
    return ECFAST_OK;
}
