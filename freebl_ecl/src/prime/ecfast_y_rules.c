/* SPDX-License-Identifier: MPL-2.0 */
#include "ecfast_y_rules.h"

#include "ecfast_roots.h"

static void
prime_negate_xy(const ecfast_context *context, ecfast_word *xy)
{
    ecfast_prime_of(context)->negate(xy + context->words, xy + context->words);
}

static ecfast_word
prime_y_bit(const ecfast_context *context, const ecfast_word *xy)
{
    ecfast_number y;
    ecfast_field_to_number(context, y, xy + context->words);
    return y[0] & 1;
}

/* For a point of odd order y is not 0, so -y has the other parity. */
static void
prime_solve_y(const ecfast_context *context, ecfast_word *xy, ecfast_word bit)
{
    ecfast_word *y = xy + context->words;
    ecfast_number y_squared;
    ecfast_prime_equation(context, y_squared, xy);
    ecfast_prime_square_root(context, y, y_squared);
    ecfast_prime_negate_if(context, word_mask(prime_y_bit(context, xy) ^ bit), y);
}

const ecfast_y_rules *
ecfast_y_rules_of(const ecfast_curve *curve)
{
    static const ecfast_y_rules in_prime_field = { prime_negate_xy, prime_y_bit, prime_solve_y };
    return curve->family->y_rules != NULL ? curve->family->y_rules : &in_prime_field;
}
