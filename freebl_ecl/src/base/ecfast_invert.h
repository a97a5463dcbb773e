/* SPDX-License-Identifier: MPL-2.0 */
#ifndef ECFAST_INVERT_H
#define ECFAST_INVERT_H

#include "ecfast_curve.h"

/*
 * x = R^2 / x mod m, in constant time, for x < m. That is the inverse of a residue held with radix
 * R, held the same way. 0 stays 0.
 */
ECFAST_HIDDEN void ecfast_invert(ecfast_word *x, const ecfast_modulus *modulus);

#endif
