/* SPDX-License-Identifier: MPL-2.0 */
/* The simplified SWU map of RFC 9380, section 6.6.2, for p = 3 mod 4. It takes constant time. */

#ifndef ECFAST_SWU_H
#define ECFAST_SWU_H

#include "ecfast_point.h"

/* An integer below p, in big-endian bytes. */
typedef struct {
    const char *bytes;
    size_t length;
} ecfast_constant;

/*
 * A curve with a = 0 needs the map to another one, y^2 = x^3 + a * x + b, and then a 3-isogeny.
 * That is Velu's, for the kernel whose points have this x, followed by (x / 9, y / 27).
 */
typedef struct {
    ecfast_constant a, b;
    ecfast_constant kernel_x;
    ecfast_constant t; /* 6 * x^2 + 2 * a, at the kernel */
    ecfast_constant u; /* 4 * y^2, at the kernel */
    ecfast_constant third;
} ecfast_isogeny;

typedef struct {
    ecfast_constant minus_z;
    ecfast_constant root_of_minus_z;
    const ecfast_isogeny *isogeny; /* or NULL */
} ecfast_swu;

/* Maps any element to a point of the context's curve. */
ECFAST_HIDDEN void ecfast_swu_map(const ecfast_context *context, const ecfast_swu *swu,
                                  ecfast_word *xy, const ecfast_word *u);

/* x = the integer in these big-endian bytes, which is below p. */
ECFAST_HIDDEN void ecfast_swu_element(const ecfast_context *context, ecfast_word *x,
                                      const void *bytes, size_t length);

#endif
