/* SPDX-License-Identifier: MPL-2.0 */
#ifndef ECFAST_KEYS_H
#define ECFAST_KEYS_H

#include "ecfast_multiply.h"

/* The xy of the identity may be any field elements. */
typedef struct {
    ecfast_affine xy;
    ecfast_word is_identity; /* a mask */
} ecfast_operand;

/* k is in [1, n - 1], even where it stands for 0. */
typedef struct {
    ecfast_number k;
    ecfast_word is_zero; /* a mask */
} ecfast_factor;

/*
 * How a public function reads and writes its operands. The namesakes in ecfast.h and ecfast_group.h
 * differ only in this. A reader discloses whether its bytes are valid, and nothing else. `length`
 * is for a factor that has no fixed one.
 */
typedef struct {
    bool (*read_factor)(const ecfast_context *context, ecfast_factor *factor, const uint8_t *bytes,
                        size_t length);
    bool (*read_point)(const ecfast_context *context, ecfast_operand *point, const uint8_t *bytes);
    ecfast_status (*write_point)(const ecfast_context *context, uint8_t *bytes,
                                 const ecfast_operand *point);
} ecfast_encodings;

/* The scalars and points of ecfast.h. */
ECFAST_HIDDEN extern const ecfast_encodings ecfast_plain_encodings;

/* The functions below belong after ecfast_begin_secret. */

/* As ecfast_mul. */
ECFAST_HIDDEN ecfast_status ecfast_mul_any(const ecfast_encodings *encodings,
                                           const ecfast_context *context, uint8_t *product,
                                           const uint8_t *factor, size_t length,
                                           const uint8_t *point);

/* As ecfast_mul_base, for any tables or NULL for G. The mask says that they are the identity's. */
ECFAST_HIDDEN ecfast_status ecfast_mul_fixed(const ecfast_encodings *encodings,
                                             const ecfast_context *context, uint8_t *product,
                                             const uint8_t *factor, size_t length,
                                             const ecfast_tables *tables, ecfast_word is_identity);

/* As ecfast_mul_base. */
ECFAST_INLINE ecfast_status
ecfast_public_point(const ecfast_context *context, uint8_t *point, const uint8_t *scalar)
{
    return ecfast_mul_fixed(&ecfast_plain_encodings, context, point, scalar, 0, NULL, 0);
}

#endif
