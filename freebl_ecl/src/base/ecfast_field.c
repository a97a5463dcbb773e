/* SPDX-License-Identifier: MPL-2.0 */
#include "ecfast_field.h"

ecfast_word
ecfast_field_from_number(const ecfast_context *context, ecfast_word *x, const ecfast_word *number)
{
    const ecfast_range *field = &context->curve->field;
    ecfast_word in_range = ecfast_number_is_below(number, field->value, field->words);
    for (size_t i = 0; i < field->words; i++) {
        x[i] = number[i] & in_range;
    }
    context->layout->conversions->from_number(context, x, x);
    return in_range;
}

ecfast_word
ecfast_field_from_bytes(const ecfast_context *context, ecfast_word *x, const uint8_t *bytes)
{
    const ecfast_curve *curve = context->curve;
    ecfast_number_from_bytes(x, curve->field.words, bytes, ecfast_field_bytes(curve));
    return ecfast_field_from_number(context, x, x);
}

void
ecfast_field_to_number(const ecfast_context *context, ecfast_word *number, const ecfast_word *x)
{
    context->layout->conversions->to_number(context, number, x);
}

void
ecfast_field_to_bytes(const ecfast_context *context, uint8_t *bytes, const ecfast_word *x)
{
    ecfast_number number;
    ecfast_field_to_number(context, number, x);
    ecfast_number_to_bytes(bytes, ecfast_field_bytes(context->curve), number);
}

ecfast_word
ecfast_field_is_zero(const ecfast_context *context, const ecfast_word *x)
{
    ecfast_number reduced;
    context->backend->reduce(reduced, x);
    return ecfast_number_is_zero(reduced, context->words);
}

ecfast_word
ecfast_field_equal(const ecfast_context *context, const ecfast_word *x, const ecfast_word *y)
{
    ecfast_number difference;
    ecfast_number_copy(difference, x, context->words);
    context->backend->sub(difference, y);
    return ecfast_field_is_zero(context, difference);
}
