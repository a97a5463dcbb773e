/* SPDX-License-Identifier: MPL-2.0 */
/* The list of these curves, their sizes, and the bytes that both of their schemes use. */

#include "ecfast_extended.h"

const ecfast_montgomery_curve *
ecfast_montgomery_at(size_t index)
{
    const ecfast_montgomery_curve *const *curve = ecfast_montgomery_list;
    for (; *curve != NULL && index > 0; index--) {
        curve++;
    }
    return *curve;
}

const char *
ecfast_montgomery_name(const ecfast_montgomery_curve *curve)
{
    return curve->group.name;
}

const char *
ecfast_montgomery_backend_name(const ecfast_montgomery_curve *curve, ecfast_cpu cpu)
{
    return ecfast_backend_name(&curve->group, cpu);
}

const char *
ecfast_montgomery_work_backend_name(const ecfast_montgomery_curve *curve, ecfast_cpu cpu,
                                    ecfast_work work)
{
    return ecfast_work_backend_name(&curve->group, cpu, work);
}

size_t
ecfast_xdh_bytes(const ecfast_montgomery_curve *curve)
{
    return ecfast_field_bytes(&curve->group);
}

/* A coordinate, and at least one more bit for the sign of the other. */
size_t
ecfast_eddsa_bytes(const ecfast_montgomery_curve *curve)
{
    return curve->group.field.bits / 8 + 1;
}

void
ecfast_clamp(const ecfast_montgomery_curve *curve, uint8_t *key, size_t length)
{
    size_t top = curve->group.field.bits - 1;
    for (size_t bit = 0; bit < curve->cofactor_bits; bit++) {
        key[bit / 8] &= (uint8_t)~(1U << bit % 8);
    }
    for (size_t bit = top + 1; bit < 8 * length; bit++) {
        key[bit / 8] &= (uint8_t)~(1U << bit % 8);
    }
    key[top / 8] |= (uint8_t)(1U << top % 8);
}

void
ecfast_number_from_little(ecfast_word *x, size_t words, const uint8_t *bytes, size_t length)
{
    for (size_t i = 0; i < words; i++) {
        ecfast_word word = 0;
        ECFAST_UNROLL
        for (size_t j = 0; j < sizeof(word); j++) {
            size_t at = i * sizeof(word) + j;
            word |= at < length ? (ecfast_word)bytes[at] << 8 * j : 0;
        }
        x[i] = word;
    }
}

void
ecfast_number_to_little(uint8_t *bytes, size_t length, const ecfast_word *x, size_t words)
{
    for (size_t i = 0; i * sizeof(*x) < length; i++) {
        ecfast_word word = i < words ? x[i] : 0;
        ECFAST_UNROLL
        for (size_t j = 0; j < sizeof(word); j++) {
            if (i * sizeof(word) + j < length) {
                bytes[i * sizeof(word) + j] = (uint8_t)(word >> 8 * j);
            }
        }
    }
}
