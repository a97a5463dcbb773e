/* SPDX-License-Identifier: MPL-2.0 */
/*
 * The conversions of each layout. An element is an integer or a polynomial that is congruent to
 * x * R, with its lowest limb first. It may have more words than the field needs.
 */

#include "ecfast_number.h"

const char *const ECFAST_SIZED(ecfast_needed_core) = &ECFAST_SIZED(ecfast_core);

static void
plain_from_number(const ecfast_context *context, ecfast_word *x, const ecfast_word *number)
{
    for (size_t i = 0; i < context->words; i++) {
        x[i] = word_barrier(i < context->curve->field.words ? number[i] : 0);
    }
}

static void
plain_to_number(const ecfast_context *context, ecfast_word *number, const ecfast_word *x)
{
    ecfast_number reduced;
    context->backend->reduce(reduced, x);
    ecfast_number_copy(number, reduced, context->curve->field.words);
}

/* The back end's product divides by R. */
static void
montgomery_from_number(const ecfast_context *context, ecfast_word *x, const ecfast_word *number)
{
    plain_from_number(context, x, number);
    context->backend->mul(x, context->layout->radix);
}

static void
montgomery_to_number(const ecfast_context *context, ecfast_word *number, const ecfast_word *x)
{
    ecfast_number plain = { 1 };
    context->backend->mul(plain, x);
    plain_to_number(context, number, plain);
}

const ecfast_conversions ecfast_plain_conversions = { plain_from_number, plain_to_number };
const ecfast_conversions ecfast_montgomery_conversions = { montgomery_from_number,
                                                           montgomery_to_number };

#define HALF_WORD_BITS (ECFAST_WORD_BITS / 2)

static void
limbs_from_number(const ecfast_context *context, ecfast_word *x, const ecfast_word *number)
{
    const ecfast_word *widths = context->layout->limb_widths;
    ecfast_number limbs = { 0 };

    for (size_t i = 0, position = 0; widths[i] != 0; position += widths[i++]) {
        ecfast_word limb =
            ecfast_number_bits(number, context->curve->field.words, position, widths[i]);

        limbs[i / 2] |= limb << i % 2 * HALF_WORD_BITS;
    }
    ecfast_number_copy(x, limbs, context->words);
}

/* A reduced element's limbs are not negative, and keep to their widths. */
static void
limbs_to_number(const ecfast_context *context, ecfast_word *number, const ecfast_word *x)
{
    const ecfast_word *widths = context->layout->limb_widths;
    ecfast_number limbs;
    ecfast_long_number whole = { 0 };

    context->backend->reduce(limbs, x);
    for (size_t i = 0, position = 0; widths[i] != 0; position += widths[i++]) {
        ecfast_word limb = ecfast_number_bits(limbs + i / 2, 1, i % 2 * HALF_WORD_BITS, widths[i]);
        size_t shift = position % ECFAST_WORD_BITS;

        whole[position / ECFAST_WORD_BITS] |= limb << shift;
        whole[position / ECFAST_WORD_BITS + 1] |= limb >> 1 >> (ECFAST_WORD_BITS - 1 - shift);
    }
    ecfast_number_copy(number, whole, context->curve->field.words);
}

static void
montgomery_limbs_from_number(const ecfast_context *context, ecfast_word *x,
                             const ecfast_word *number)
{
    limbs_from_number(context, x, number);
    context->backend->mul(x, context->layout->radix);
}

static void
montgomery_limbs_to_number(const ecfast_context *context, ecfast_word *number, const ecfast_word *x)
{
    ecfast_number plain = { 1 };

    context->backend->mul(plain, x);
    limbs_to_number(context, number, plain);
}

const ecfast_conversions ecfast_plain_limb_conversions = { limbs_from_number, limbs_to_number };
const ecfast_conversions ecfast_montgomery_limb_conversions = { montgomery_limbs_from_number,
                                                                montgomery_limbs_to_number };
