/* SPDX-License-Identifier: MPL-2.0 */
#include "ecfast_digits.h"

void
ecfast_make_odd(const ecfast_context *context, ecfast_word *odd, const ecfast_word *k)
{
    const ecfast_modulus *order = &context->curve->order;
    ecfast_word is_odd = word_mask(k[0] & 1);
    ecfast_number_sub(odd, k, order->value, order->words);
    ecfast_number_copy_if(is_odd, odd, k, order->words);
    odd[order->words] = ~is_odd;
}

void
ecfast_whole(const ecfast_context *context, ecfast_parts *parts, const ecfast_word *k)
{
    ecfast_make_odd(context, parts->part[0], k);
    parts->count = 1;
    parts->bits = context->curve->order.bits;
    parts->beta = NULL;
}

/* The barrier keeps a division out. */
size_t
ecfast_digit_count(size_t bits, size_t window)
{
    size_t count = 0;
    while (word_barrier((ecfast_word)(count * window)) < bits) {
        count++;
    }
    return count;
}
