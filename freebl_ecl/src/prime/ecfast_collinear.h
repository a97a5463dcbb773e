/* SPDX-License-Identifier: MPL-2.0 */
/*
 * The ladder of Hamburg, "Faster Montgomery and double-add ladders for short Weierstrass curves"
 * (2020), apart from its steps. All here takes constant time.
 */

#ifndef ECFAST_COLLINEAR_H
#define ECFAST_COLLINEAR_H

#include "ecfast_multiplier.h"

/* Masks that tell how a ladder's result becomes the product. */
typedef struct {
    ecfast_word is_negated;
    ecfast_word is_one;
} ecfast_ladder_fix;

/* Makes a long number whose low bits a ladder can take, as many as n has, for a scalar below n. */
ECFAST_HIDDEN ecfast_ladder_fix ecfast_pad_scalar(const ecfast_modulus *order, ecfast_word *padded,
                                                  const ecfast_word *scalar);

/* Turns that ladder's result, in Jacobian coordinates, into the product of the point xy. */
ECFAST_HIDDEN void ecfast_fix_ladder(const ecfast_context *context, ecfast_word *product,
                                     const ecfast_word *xy, ecfast_ladder_fix fix);

/* On the `ladder_step` of ecfast_jacobian.h, with no scratch. The curve's a must not be 0. */
ECFAST_HIDDEN ecfast_run ecfast_point_by_collinear_ladder;

#endif
