/* SPDX-License-Identifier: MPL-2.0 */
#ifndef ECFAST_MULTIPLY_FROBENIUS_H
#define ECFAST_MULTIPLY_FROBENIUS_H

#include "ecfast_lattice.h"

/* alphas[target] = sign * tau^power * alphas[source] + unit, where sign and unit are 1 or -1. */
typedef struct {
    int8_t target, sign, power, source, unit;
} ecfast_table_step;

/* See ecfast_multiply_frobenius.c. A pair (x, y) stands for x + y * tau. */
typedef struct {
    const ecfast_lattice *lattice;
    size_t digits;
    ecfast_word tau_residue; /* tau modulo tau^(window + 1), as an integer */
    int8_t divider[2][2];    /* the matrix that multiplies by 2^window / tau^window */
    int8_t alphas[1 << (ECFAST_MAX_WINDOW - 1)][2]; /* alpha_(2j + 1) */
    ecfast_table_step steps[1 << (ECFAST_MAX_WINDOW - 1)];
} ecfast_recoding;

/* A back end's `of_method`. */
typedef struct {
    ecfast_routine *point_frobenius; /* squares each coordinate `window` times; no argument */
    const ecfast_recoding *recoding;
} ecfast_frobenius;

/* Point work. For each entry of its table, the scratch has five elements. */
ECFAST_HIDDEN ecfast_run ecfast_point_by_frobenius;

#endif
