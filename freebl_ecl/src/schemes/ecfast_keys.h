/* SPDX-License-Identifier: MPL-2.0 */
#ifndef ECFAST_KEYS_H
#define ECFAST_KEYS_H

#include "ecfast_fixed_base.h"

/* As ecfast_mul_base, for any tables or NULL for G. It belongs after ecfast_begin_secret. */
ECFAST_HIDDEN ecfast_status ecfast_mul_fixed(const ecfast_context *context, uint8_t *product,
                                             const uint8_t *scalar, const ecfast_tables *tables);

#endif
