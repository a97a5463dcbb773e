/* SPDX-License-Identifier: MPL-2.0 */
/* Sums of multiples of points in Weierstrass form, for public scalars below n. */

#ifndef ECFAST_MULTIPLY_VARTIME_H
#define ECFAST_MULTIPLY_VARTIME_H

#include "ecfast_multiplier.h"
#include "ecfast_point.h"
#include "ecfast_sparse.h"

/* Two halves, each with a digit for its sign, are a little longer than one scalar. */
#define ECFAST_DIGITS_FOR(order_bytes) (8 * (order_bytes) + ECFAST_SPARE_DIGITS)

/*
 * Verify work on the back end's own routines. Its `tables` is an ecfast_sparse_tables. The scratch
 * has the digits of two scalars, and for each entry of the point's table, two elements and the
 * family's spare ones. That table's window is the curve's, or ECFAST_VARTIME_WINDOW if that is
 * less.
 */
ECFAST_HIDDEN ecfast_run ecfast_verify_by_sparse_digits;

/* What the rows of one scalar times one point refer to. */
typedef struct {
    ecfast_word multiples[2 * ECFAST_MAX_WORDS << (ECFAST_VARTIME_WINDOW - 1)];
    int16_t digits[ECFAST_DIGITS_FOR(ECFAST_MAX_ORDER_BYTES)];
} ecfast_term;

/* A sum that is being put together. Each term adds up to two rows. */
typedef struct {
    ecfast_row *rows;
    size_t count;
    size_t length; /* of each row */
} ecfast_terms;

ECFAST_HIDDEN void ecfast_add_term_vartime(const ecfast_context *context, ecfast_terms *terms,
                                           ecfast_term *room, const ecfast_word *scalar,
                                           const ecfast_word *xy);

/* The sum is projective. Returns false if it is the identity. */
ECFAST_HIDDEN bool ecfast_sum_vartime(const ecfast_context *context, ecfast_word *sum,
                                      const ecfast_terms *terms);

/* sum += addend. `finite` and the result tell whether the sum is not the identity. */
ECFAST_HIDDEN bool ecfast_add_vartime(const ecfast_context *context, ecfast_word *sum, bool finite,
                                      const ecfast_word *addend);

/* The same, or sum -= addend. */
ECFAST_HIDDEN bool ecfast_add_signed_vartime(const ecfast_context *context, ecfast_word *sum,
                                             bool finite, const ecfast_word *addend, bool negative);

/* Whether a point is not the identity, and its x is r modulo n, for an r below n. */
ECFAST_HIDDEN bool ecfast_x_matches_vartime(const ecfast_context *context,
                                            const ecfast_word *projective, const ecfast_word *r);

#endif
