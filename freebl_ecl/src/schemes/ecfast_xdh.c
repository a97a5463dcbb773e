/* SPDX-License-Identifier: MPL-2.0 */
/* The key agreement of RFC 7748. */

#include "ecfast_extended.h"
#include "ecfast_scalar.h"
#include "ecfast_secret.h"

/* Writes top / bottom, or 0 if that is infinite. Returns the mask of whether it is not 0. */
static ecfast_word
write_quotient(const ecfast_context *context, uint8_t *bytes, ecfast_word *top, ecfast_word *bottom)
{
    const ecfast_curve *curve = context->curve;
    ecfast_prime_invert(context, bottom, bottom);
    context->backend->mul(top, bottom);
    ecfast_field_to_number(context, top, top);
    ecfast_number_to_little(bytes, ecfast_field_bytes(curve), top, curve->field.words);
    return ~ecfast_number_is_zero(top, curve->field.words);
}

/* Through the Edwards form, which has tables. G has order n, so the scalar may be reduced. */
static ECFAST_NOINLINE ecfast_status
public_key_of(const ecfast_montgomery_curve *curve, ecfast_cpu cpu, uint8_t *public_key,
              const uint8_t *private_key)
{
    ecfast_context context = ecfast_context_for(&curve->group, cpu);
    const ecfast_backend *backend = context.backend;
    size_t length = ecfast_xdh_bytes(curve);
    uint8_t key[ECFAST_MAX_FIELD_BYTES];
    ecfast_number k;
    ecfast_extended_point product;
    ecfast_word *y = product + context.words;
    ecfast_word *z = y + context.words;
    const ecfast_item item = { .product = product, .base_scalar = k };

    ecfast_copy(key, private_key, length);
    ecfast_clamp(curve, key, length);
    ecfast_scalar_reduce(&context, k, key, length, ECFAST_LITTLE_ENDIAN);
    ecfast_dispatch(&context, ecfast_montgomery_base_lists, &item, 1);
    if (!ecfast_disclose(ecfast_extended_is_on_curve(&context, product))) {
        return ECFAST_FAULT;
    }
    ecfast_number_copy(product, z, context.words);
    backend->add(product, y);
    backend->sub(z, y);
    backend->mul(product, ecfast_extended_of(&context)->u_sign);
    write_quotient(&context, public_key, product, z);
    return ECFAST_OK;
}

ecfast_status
ecfast_xdh_public_key(const ecfast_montgomery_curve *curve, ecfast_cpu cpu, uint8_t *public_key,
                      const uint8_t *private_key)
{
    ecfast_timing timing = ecfast_begin_secret(cpu);
    return ecfast_end_secret(timing, public_key_of(curve, cpu, public_key, private_key));
}

/* Ignores the bits beyond p's length, and takes the rest modulo p. */
static void
read_u(const ecfast_context *context, ecfast_word *u, const uint8_t *bytes)
{
    const ecfast_range *field = &context->curve->field;
    ecfast_number reduced;
    ecfast_number_from_little(u, field->words, bytes, ecfast_field_bytes(context->curve));
    u[field->words - 1] &= (ecfast_word)-1 >> (field->words * ECFAST_WORD_BITS - field->bits);
    ecfast_word borrow = ecfast_number_sub(reduced, u, field->value, field->words);
    ecfast_number_copy_if(word_mask(borrow ^ 1), u, reduced, field->words);
    context->layout->conversions->from_number(context, u, u);
}

static ECFAST_NOINLINE ecfast_status
agree(const ecfast_montgomery_curve *curve, ecfast_cpu cpu, uint8_t *secret,
      const uint8_t *private_key, const uint8_t *peer)
{
    ecfast_context context = ecfast_context_for(&curve->group, cpu);
    const ecfast_range *field = &curve->group.field;
    size_t length = ecfast_xdh_bytes(curve);
    uint8_t key[ECFAST_MAX_FIELD_BYTES];
    ecfast_number k;
    ecfast_number u;
    ecfast_word product[2 * ECFAST_MAX_WORDS];
    const ecfast_item item = { .product = product, .scalar = k, .point = u };

    ecfast_copy(key, private_key, length);
    ecfast_clamp(curve, key, length);
    ecfast_number_from_little(k, field->words, key, length);
    read_u(&context, u, peer);
    ecfast_dispatch(&context, ecfast_montgomery_point_lists, &item, 1);
    if (!ecfast_disclose(write_quotient(&context, key, product, product + context.words))) {
        return ECFAST_IDENTITY;
    }
    ecfast_copy(secret, key, length);
    return ECFAST_OK;
}

ecfast_status
ecfast_xdh(const ecfast_montgomery_curve *curve, ecfast_cpu cpu, uint8_t *secret,
           const uint8_t *private_key, const uint8_t *peer)
{
    ecfast_timing timing = ecfast_begin_secret(cpu);
    return ecfast_end_secret(timing, agree(curve, cpu, secret, private_key, peer));
}
