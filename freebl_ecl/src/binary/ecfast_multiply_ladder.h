/* SPDX-License-Identifier: MPL-2.0 */
#ifndef ECFAST_MULTIPLY_LADDER_H
#define ECFAST_MULTIPLY_LADDER_H

#include "ecfast_multiply.h"

/*
 * A back end's `of_method`. The routines take points with no second coordinate, whose difference is
 * (x, y), and the argument (x, y, the square root of b).
 */
typedef struct {
    /* On (X1, Z1, X2, Z2, X, Z): point 2 += point 1, and point 1 = twice (X, Z). */
    ecfast_routine *ladder_step;
    /*
     * On (X1, Z1, X2, Z2), where point 2 is point 1 plus (x, y) and neither is the identity: leaves
     * point 1 in full as (X, L, Z).
     */
    ecfast_routine *ladder_finish;
    const ecfast_word *root_of_b;
} ecfast_ladder;

/* Point work. It has no scratch. */
ECFAST_HIDDEN ecfast_run ecfast_point_by_ladder;

#endif
