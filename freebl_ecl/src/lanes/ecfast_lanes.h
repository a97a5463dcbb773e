/* SPDX-License-Identifier: MPL-2.0 */
/*
 * Work in the lanes of vectors. A slot holds one field element for each lane: word i of lane j is
 * at i * count + j. A state has limbs that only the routines read. An argument has a mask c for
 * each lane, and then elements in the back end's layout, fully reduced. So has a finished state.
 *
 *   sum_start, sum_add   set each lane's sum to a table's entry, or add one; negated if c is set
 *   sum_finish           leaves that sum's four coordinates
 *   ladder_start         makes the first two points (Q, R), and exchanges them if c is set
 *   ladder_step          (Q, R) = (their sum, twice R), exchanged if c is set
 *   ladder_finish        leaves Q; it has the argument of ladder_start, and follows a ladder_step
 *   ladder_across        is the step of lane 0 alone, with its products side by side; it works on
 *                        the state that ladder_gather makes, and that ladder_spread undoes
 *
 * All here takes constant time, and wipes the stack that it used.
 */

#ifndef ECFAST_LANES_H
#define ECFAST_LANES_H

#include <stdbool.h>

#include "ecfast_digits.h"

/* The lanes for the first of so many items, or NULL. It lowers `count` to those that they take. */
ECFAST_INLINE const ecfast_lanes *
ecfast_take_items(const ecfast_context *context, ecfast_work work, size_t *count)
{
    const ecfast_lanes *lanes = ecfast_lanes_for(context, *count > 2 ? 8 * work : work);
    size_t most = lanes != NULL ? lanes->count : 1;
    *count = *count < most ? *count : most;
    return lanes;
}

/* A scalar, and the elements of the ladder's argument, which its result replaces. */
typedef struct {
    ecfast_word scalar[ECFAST_MAX_WORDS + 1];
    ecfast_word elements[3 * ECFAST_MAX_WORDS];
} ecfast_ladder;

/* Runs up to lanes->count ladders side by side, over the low `steps` bits of their scalars. */
ECFAST_HIDDEN void ecfast_lane_ladders(const ecfast_context *context, const ecfast_lanes *lanes,
                                       ecfast_ladder *ladders, size_t count, size_t elements,
                                       size_t steps);

typedef ecfast_word ecfast_lane_sum[4 * ECFAST_MAX_WORDS];

/* How a family joins the lanes' sums. */
typedef struct {
    size_t entry_elements;
    bool scalars_are_public; /* then an entry is read by its index, in variable time */
    void (*add)(const ecfast_context *context, ecfast_word *sum, const ecfast_word *other);
    void (*shift)(const ecfast_context *context, ecfast_word *sum, size_t doublings);
} ecfast_summing;

/* Adds up every term of scalar * G but d_0 * G, for up to lanes->count scalars of one part. */
ECFAST_HIDDEN void ecfast_lane_sums(const ecfast_context *context, const ecfast_lanes *lanes,
                                    const ecfast_summing *summing, ecfast_lane_sum *sums,
                                    const ecfast_parts *scalars, size_t count);

#endif
