/* SPDX-License-Identifier: MPL-2.0 */
/* Plain integers modulo the order, in constant time. Every result is below n. */

#ifndef ECFAST_SCALAR_H
#define ECFAST_SCALAR_H

#include "ecfast_number.h"

typedef enum { ECFAST_BIG_ENDIAN, ECFAST_LITTLE_ENDIAN } ecfast_byte_order;

/* Reads an integer of any length. */
ECFAST_HIDDEN void ecfast_scalar_reduce(const ecfast_context *context, ecfast_word *x,
                                        const uint8_t *bytes, size_t length,
                                        ecfast_byte_order byte_order);

/* The same for a big-endian integer in two's complement. */
ECFAST_HIDDEN void ecfast_scalar_reduce_signed(const ecfast_context *context, ecfast_word *x,
                                               const uint8_t *bytes, size_t length);

/* These take operands below n. */
ECFAST_HIDDEN void ecfast_scalar_negate(const ecfast_context *context, ecfast_word *x);
/* x = x * y */
ECFAST_HIDDEN void ecfast_scalar_mul(const ecfast_context *context, ecfast_word *x,
                                     const ecfast_word *y);
/* x = 1 / x, or 0 for x = 0. */
ECFAST_HIDDEN void ecfast_scalar_invert(const ecfast_context *context, ecfast_word *x);

#endif
