/* SPDX-License-Identifier: MPL-2.0 */
#ifndef ECFAST_JACOBIAN_H
#define ECFAST_JACOBIAN_H

#include "ecfast_prime.h"

/* A back end's `of_family`. Its point_add_chained works on (X, Y, Z^2, Z^3). */
typedef struct {
    ecfast_prime prime;
    /*
     * On (X1, Y1, X2, Y2, H), where the two share a Z and X1 != X2: adds the first to the second,
     * and sets H such that both then share Z * H. It has no argument.
     */
    ecfast_routine *point_add_co_z;
    /*
     * For ecfast_collinear.h, or else NULL. P, Q and R lie on a line of slope M / 2, and share a Z
     * that is not kept. The state is (XQ, XR, YQ, YR, G, M): each X less that of P, twice each Y,
     * and G = (XR - XQ)^2. It sets (Q, R) = (Q - R, 2R), and exchanges them if the argument is 1.
     */
    ecfast_routine *ladder_step;
    const ecfast_word *scale; /* the c of ecfast_jacobian.c */
} ecfast_jacobian;

ECFAST_HIDDEN extern const ecfast_family ecfast_jacobian_family;

#endif
