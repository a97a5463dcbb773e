/* SPDX-License-Identifier: MPL-2.0 */

/*
 * Constant-time multiplication. One loop serves the generator (many tables, few passes) and a
 * variable point (one table, a pass for each digit).
 *
 * Recoding (Joye and Tunstall, 2009). Let n have b bits, and let w be the window. One of k and
 * n - k is odd; for the second, every digit is negated. An odd k is the sum of d_i * 2^(w * i) for
 * i < ceil(b / w), where v_i is the w bits of k from bit w * i + 1 and
 *
 *     d_i = 2 * v_i + 1 - 2^w,  or  d_i = 2 * v_i + 1  for the top digit.
 *
 * Every digit is odd, so none is zero, and the terms' absolute values add up to less than 2^b.
 *
 * Exceptional cases. Adding T to the accumulator A fails if A = T or A = -T. With j passes still to
 * come, 2^(w * j) * (A +- T) = S * P, where S is a signed sum of terms with distinct i. S is not
 * zero, because its lowest term has fewer factors of 2 than the others, and |S| < 2^b < 2n. So n
 * divides S only if S = +-n, which is odd; and S is odd only if it includes d_0. That digit is
 * added last. Hence every earlier addition is regular and leaves a point other than the identity,
 * as does every doubling in a group of odd order. The last addition uses the complete method.
 */

#include "ecfast_multiply.h"

#include "ecfast_secret.h"

bool
ecfast_scalar_from_bytes(const ecfast_curve *curve, ecfast_word *scalar, const uint8_t *bytes)
{
    const ecfast_modulus *order = &curve->order;
    ecfast_number_from_bytes(scalar, order->words, bytes, ecfast_order_bytes(curve));
    return ecfast_disclose(ecfast_number_is_below(scalar, order->value, order->words) &
                           ~ecfast_number_is_zero(scalar, order->words));
}

/* term = +-d_i times the table's point, for the digit of the odd scalar at this bit position. */
static void
fetch_term(const ecfast_context *context, ecfast_word *term, const ecfast_word *table,
           size_t window, const ecfast_word *odd_scalar, size_t position, ecfast_word negate)
{
    const ecfast_modulus *order = &context->curve->order;
    ecfast_word entries = (ecfast_word)1 << (window - 1);
    ecfast_word v = ecfast_number_bits(odd_scalar, order->words, position + 1, window);
    ecfast_word is_top = position + window >= order->bits;
    ecfast_word negative = word_mask(((v >> (window - 1)) | is_top) ^ 1);

    /* |d_i| = 2 * index + 1 */
    context->backend->lookup(term, table, entries, (v ^ negative) & (entries - 1));
    ecfast_field_negate_if(context, negative ^ negate, term + context->words);
}

void
ecfast_multiply_tables(const ecfast_context *context, ecfast_word *product,
                       const ecfast_word *scalar, const ecfast_tables *tables)
{
    const ecfast_modulus *order = &context->curve->order;
    size_t window = tables->window;
    size_t table_words = 2 * context->words << (window - 1);
    ecfast_number odd_scalar;
    ecfast_affine term;
    bool started = false;

    ecfast_word was_odd = word_mask(scalar[0] & 1);
    ecfast_number_sub(odd_scalar, order->value, scalar, order->words);
    ecfast_number_copy_if(was_odd, odd_scalar, scalar, order->words);

    for (size_t pass = tables->passes; pass-- > 0;) {
        for (size_t i = 0; started && i < window; i++) {
            context->backend->point_double(product, context->curve->a);
        }
        for (size_t table = tables->count; table-- > 0;) {
            size_t position = (table * tables->passes + pass) * window;
            if (position >= order->bits) {
                continue;
            }
            fetch_term(context, term, tables->points + table * table_words, window, odd_scalar,
                       position, ~was_odd);
            if (!started) {
                ecfast_jacobian_from_affine(context, product, term);
                started = true;
            } else if (position > 0) {
                context->backend->point_add(product, term);
            } else {
                ecfast_jacobian_add_complete(context, product, term);
            }
        }
    }
}

void
ecfast_multiply_point(const ecfast_context *context, ecfast_word *product,
                      const ecfast_word *scalar, const ecfast_word *point)
{
    const ecfast_curve *curve = context->curve;
    ECFAST_CACHE_ALIGNED ecfast_multiples multiples;
    ecfast_tables tables = { multiples, curve->window, 1, curve->digits };
    ecfast_odd_multiples(context, multiples, point, curve->window);
    ecfast_multiply_tables(context, product, scalar, &tables);
}
