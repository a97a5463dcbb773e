/* SPDX-License-Identifier: MPL-2.0 */
/*
 * The loop that multiplies a fixed point from its tables, in constant time. It serves every family,
 * with a back end's own routines or in lanes. The digits are those of ecfast_digits.h.
 *
 * A scalar's terms fall into shares: those of one pass, from every `groups`th table. An adder sums
 * as many shares side by side as it is wide, and the sums are joined by Horner's rule, from the top
 * pass down. The term of d_0 is in no share, and comes last. So every other addition is of terms
 * with distinct digits and without d_0, which ecfast_multiply.c shows not to be exceptional.
 */

#ifndef ECFAST_FIXED_BASE_H
#define ECFAST_FIXED_BASE_H

#include <stdbool.h>

#include "ecfast_digits.h"

/*
 * Multiples of a point P, for a scalar cut into digits of `window` bits. Table t serves `passes`
 * neighbouring digits, and holds the affine points (2j + 1) * 2^(t * passes * window) * P for
 * j < 2^(window - 1).
 */
typedef struct {
    const ecfast_word *points;
    size_t window;
    size_t count;
    size_t passes;
} ecfast_tables;

/* A point in the form that point_add_chained works on. */
typedef ecfast_word ecfast_chained[4 * ECFAST_MAX_WORDS];

/* What the loop needs of a family. An entry is a point as a table holds it. */
typedef struct {
    size_t entry_elements;
    void (*negate_if)(const ecfast_context *context, ecfast_word mask, ecfast_word *entry);
    void (*start)(const ecfast_context *context, ecfast_word *sum, const ecfast_word *entry);
    void (*shift)(const ecfast_context *context, ecfast_word *sum, size_t doublings);
    /* product = sum + entry, where that is the term of d_0 for this window. Overwrites the sum. */
    void (*finish)(const ecfast_context *context, ecfast_word *product, ecfast_word *sum,
                   const ecfast_word *entry, size_t window);
} ecfast_summing;

/* The state of the loop. Its caller sets the first four members. */
typedef struct {
    const ecfast_context *context;
    const ecfast_tables *tables;
    ecfast_summing summing;
    void *of_adder;
    bool started; /* whether `sum` has any term of the present scalar */
    ecfast_chained sum;
    ecfast_word entry[3 * ECFAST_MAX_WORDS];
} ecfast_walk;

typedef struct {
    size_t width;  /* at most ECFAST_MAX_LANES */
    size_t groups; /* with a width above 1, so few that no share is empty */

    /* Makes this digit of this table the lane's next term. */
    void (*take)(ecfast_walk *walk, size_t lane, const ecfast_word *table, ecfast_digit digit);
    /* Adds the terms that were taken. A lane that took none has its bit set in `idle`. */
    void (*add)(ecfast_walk *walk, bool is_first, size_t idle);
    /* Sees that the walk's sum includes the lane's share. The lanes come in order. */
    void (*collect)(ecfast_walk *walk, size_t lane);
} ecfast_adder;

typedef struct {
    size_t item, pass, group;
} ecfast_share;

/* Adds the term of d_0 to the sum of all the others, and readies the walk for the next scalar. */
ECFAST_HIDDEN void ecfast_finish_walk(ecfast_walk *walk, ecfast_word *product,
                                      const ecfast_word *scalar);

/* The shares' lengths differ by one at most, so only in the last round can a lane be idle. */
ECFAST_INLINE void
ecfast_sum_shares(ecfast_adder adder, ecfast_walk *walk, ecfast_long_number *scalars,
                  const ecfast_share *shares, size_t count)
{
    const ecfast_context *context = walk->context;
    const ecfast_tables tables = *walk->tables;
    size_t bits = context->curve->order.bits;
    size_t table_words = walk->summing.entry_elements * context->words << (tables.window - 1);
    size_t all_lanes = ((size_t)1 << count) - 1;
    size_t idle = 0;

    for (size_t first = 0; idle == 0; first += adder.groups) {
        for (size_t lane = 0; lane < count; lane++) {
            const ecfast_share *share = &shares[lane];
            size_t table = first + share->group + (share->pass == 0);
            size_t position = (table * tables.passes + share->pass) * tables.window;
            if (position < bits) {
                ecfast_digit digit =
                    ecfast_digit_at(context, scalars[share->item], bits, position, tables.window);
                adder.take(walk, lane, tables.points + table * table_words, digit);
            } else {
                idle |= (size_t)1 << lane;
            }
        }
        if (idle != all_lanes) {
            adder.add(walk, first == 0, idle);
        }
    }
}

/* The groups of a pass come in order, and then those of the pass below. */
ECFAST_INLINE ecfast_share
ecfast_share_after(ecfast_share share, size_t groups, size_t top_pass)
{
    if (share.group + 1 < groups) {
        return (ecfast_share){ share.item, share.pass, share.group + 1 };
    }
    if (share.pass > 0) {
        return (ecfast_share){ share.item, share.pass - 1, 0 };
    }
    return (ecfast_share){ share.item + 1, top_pass, 0 };
}

/*
 * Gives each product to the family's `finish`. The scalars are from ecfast_make_odd. This is inline
 * so that each adder's steps become direct calls.
 */
ECFAST_INLINE void
ecfast_walk_tables(ecfast_adder adder, ecfast_walk *walk, ecfast_word *const *products,
                   ecfast_long_number *scalars, size_t count)
{
    const ecfast_tables *tables = walk->tables;
    size_t top_pass = tables->passes - 1;
    ecfast_share next = { 0, top_pass, 0 };
    walk->started = false;

    while (next.item < count) {
        ecfast_share shares[ECFAST_MAX_LANES];
        size_t taken = 0;
        for (; taken < adder.width && next.item < count; taken++) {
            shares[taken] = next;
            next = ecfast_share_after(next, adder.groups, top_pass);
        }
        ecfast_sum_shares(adder, walk, scalars, shares, taken);

        for (size_t lane = 0; lane < taken; lane++) {
            const ecfast_share *share = &shares[lane];
            adder.collect(walk, lane);
            if (share->group + 1 < adder.groups || !walk->started) {
                continue;
            }
            if (share->pass > 0) {
                walk->summing.shift(walk->context, walk->sum, tables->window);
            } else {
                ecfast_finish_walk(walk, products[share->item], scalars[share->item]);
            }
        }
    }
}

/* That loop on the back end's own routines, for one scalar below n. */
ECFAST_HIDDEN void ecfast_multiply_fixed(const ecfast_context *context,
                                         const ecfast_summing *summing, ecfast_word *product,
                                         const ecfast_word *scalar, const ecfast_tables *tables);

#endif
