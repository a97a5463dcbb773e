/* SPDX-License-Identifier: MPL-2.0 */
#include "ecfast_sparse.h"

#include <string.h>

void
ecfast_recode_vartime(const ecfast_context *context, int16_t *digits, size_t length,
                      const ecfast_word *x, size_t window)
{
    size_t words = context->curve->order.words + 1;
    int modulus = 2 << window;
    int carry = 0;
    memset(digits, 0, length * sizeof(*digits));
    for (size_t i = 0; i < length;) {
        int value = (int)ecfast_number_bits(x, words, i, window + 1) + carry;
        if (value % 2 != 0) {
            carry = value >> window;
            digits[i] = (int16_t)(value - carry * modulus);
            i += window + 1;
            continue;
        }
        /* The carry moves over zeros unchanged. */
        for (int rest = value | modulus; rest % 2 == 0; rest >>= 1) {
            i++;
        }
    }
}

bool
ecfast_sum_rows_vartime(const ecfast_context *context, const ecfast_sparse_steps *steps,
                        ecfast_word *sum, const ecfast_row *rows, size_t count, size_t length)
{
    const ecfast_row *end = rows + count;
    const ecfast_word *a = context->layout->a;
    bool has_sum = false;

    for (size_t i = length; i-- > 0;) {
        const ecfast_row *row = rows;
        while (row < end && row->digits[i] == 0) {
            row++;
        }
        if (has_sum) {
            ecfast_routine *twice = row < end ? steps->twice_before_adding : steps->twice;
            twice(sum, a);
        }
        for (; row < end; row++) {
            int digit = row->digits[i];
            if (digit != 0) {
                size_t index = (size_t)(digit < 0 ? -digit : digit) / 2;
                const ecfast_word *entry = row->multiples + index * row->entry_words;
                has_sum = steps->add(context, sum, has_sum, row, entry, digit < 0);
            }
        }
    }
    return has_sum;
}
