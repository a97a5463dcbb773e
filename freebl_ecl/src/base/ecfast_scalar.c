/* SPDX-License-Identifier: MPL-2.0 */
#include "ecfast_scalar.h"

#include "ecfast_invert.h"

/* The integer, with each byte xored with `flip`, is the sum of its weighted digits in base R. */
static void
reduce_bytes(const ecfast_context *context, ecfast_word *x, const uint8_t *bytes, size_t length,
             ecfast_byte_order byte_order, uint8_t flip)
{
    const ecfast_modulus *order = &context->curve->order;
    const ecfast_number zero = { 0 };
    size_t digit_bytes = order->words * sizeof(ecfast_word);
    ecfast_number weight; /* times R */

    ecfast_number_copy(x, zero, order->words);
    ecfast_number_copy(weight, order->one, order->words);
    for (size_t low = 0; low < length; low += digit_bytes) {
        ecfast_number digit;
        for (size_t i = 0, next = low; i < order->words; i++) {
            ecfast_word word = 0;
            ECFAST_UNROLL
            for (size_t j = 0; j < sizeof(word); j++, next++) {
                size_t at = byte_order == ECFAST_LITTLE_ENDIAN ? next : length - 1 - next;
                word |= next < length ? (ecfast_word)(bytes[at] ^ flip) << 8 * j : 0;
            }
            digit[i] = word;
        }
        if (low > 0) {
            context->backend->order_mul(weight, order->radix_squared);
        }
        context->backend->order_mul(digit, weight);
        context->backend->order_add(x, digit);
    }
}

void
ecfast_scalar_reduce(const ecfast_context *context, ecfast_word *x, const uint8_t *bytes,
                     size_t length, ecfast_byte_order byte_order)
{
    reduce_bytes(context, x, bytes, length, byte_order, 0);
}

/* A negative integer is -1 minus its complement, and so n - 1 minus that. */
void
ecfast_scalar_reduce_signed(const ecfast_context *context, ecfast_word *x, const uint8_t *bytes,
                            size_t length)
{
    const ecfast_modulus *order = &context->curve->order;
    ecfast_word negative = word_mask(length > 0 ? bytes[0] >> 7 : 0);
    ecfast_number opposite = { 0 };
    reduce_bytes(context, x, bytes, length, ECFAST_BIG_ENDIAN, (uint8_t)negative);
    ecfast_number_copy(opposite, order->value, order->words);
    opposite[0] ^= 1; /* n is odd */
    ecfast_number_sub(opposite, opposite, x, order->words);
    ecfast_number_copy_if(negative, x, opposite, order->words);
}

void
ecfast_scalar_negate(const ecfast_context *context, ecfast_word *x)
{
    const ecfast_modulus *order = &context->curve->order;
    ecfast_number_sub(x, order->value, x, order->words);
    context->backend->order_mul(x, order->one); /* n becomes 0 */
}

void
ecfast_scalar_mul(const ecfast_context *context, ecfast_word *x, const ecfast_word *y)
{
    context->backend->order_mul(x, y);
    context->backend->order_mul(x, context->curve->order.radix_squared);
}

void
ecfast_scalar_invert(const ecfast_context *context, ecfast_word *x)
{
    const ecfast_modulus *order = &context->curve->order;
    const ecfast_number one = { 1 };
    context->backend->order_mul(x, order->radix_squared);
    ecfast_invert(x, order);
    context->backend->order_mul(x, one);
}
