/* SPDX-License-Identifier: MPL-2.0 */
/* Field operations that are built from a back end's routines. All take constant time. */

#ifndef ECFAST_FIELD_H
#define ECFAST_FIELD_H

#include "ecfast_number.h"

/* Returns the mask of number < p, or < 2^m. Otherwise x is 0, so that it is still within bounds. */
ECFAST_HIDDEN ecfast_word ecfast_field_from_number(const ecfast_context *context, ecfast_word *x,
                                                   const ecfast_word *number);
ECFAST_HIDDEN ecfast_word ecfast_field_from_bytes(const ecfast_context *context, ecfast_word *x,
                                                  const uint8_t *bytes);

/* The integer below p, or 2^m, that x stands for. */
ECFAST_HIDDEN void ecfast_field_to_number(const ecfast_context *context, ecfast_word *number,
                                          const ecfast_word *x);
ECFAST_HIDDEN void ecfast_field_to_bytes(const ecfast_context *context, uint8_t *bytes,
                                         const ecfast_word *x);

/* These return masks. */
ECFAST_HIDDEN ecfast_word ecfast_field_is_zero(const ecfast_context *context, const ecfast_word *x);
ECFAST_HIDDEN ecfast_word ecfast_field_equal(const ecfast_context *context, const ecfast_word *x,
                                             const ecfast_word *y);

#endif
