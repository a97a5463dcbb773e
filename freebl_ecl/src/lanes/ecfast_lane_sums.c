/* SPDX-License-Identifier: MPL-2.0 */
#include "ecfast_lane_sums.h"

/* A walk's `of_adder`. */
typedef struct {
    ecfast_workspace space;
    ecfast_word *saved; /* room for a copy of each lane's sum */
    ecfast_joiner *join;
    bool scalars_are_public;
} lane_adder;

static inline void
take_in_lane(ecfast_walk *walk, size_t lane, const ecfast_word *table, ecfast_digit digit)
{
    const lane_adder *self = walk->of_adder;
    size_t elements = walk->summing.entry_elements;
    const ecfast_word *entry = walk->entry;
    if (self->scalars_are_public) {
        entry = table + digit.index * elements * walk->context->words;
    } else {
        self->space.lanes->lookup(walk->entry, table, digit.reach, digit.index);
    }
    ecfast_put_in_lane(&self->space, lane, 0, entry, elements);
    self->space.argument[lane] = digit.negative;
}

/* Copies the sum in each lane whose bit is set in `chosen`. */
static ECFAST_NOINLINE void
copy_lanes(const ecfast_lanes *lanes, size_t chosen, ecfast_word *to, const ecfast_word *from)
{
    size_t words = ECFAST_LANE_SUM_SLOTS * lanes->slot_words;
    size_t stride = lanes->count;
    for (size_t lane = 0; chosen >> lane != 0; lane++) {
        if ((chosen >> lane & 1) == 0) {
            continue;
        }
        for (size_t i = lane; i < words; i += stride) {
            to[i] = word_barrier(from[i]);
        }
    }
}

/* A routine works on every lane, so the sums of the idle ones are put back afterwards. */
static inline void
add_in_lanes(ecfast_walk *walk, bool is_first, size_t idle)
{
    const lane_adder *self = walk->of_adder;
    const ecfast_workspace *space = &self->space;
    ecfast_routine *add = is_first ? space->lanes->sum_start : space->lanes->sum_add;
    if (idle == 0) {
        add(space->state, space->argument);
        return;
    }
    copy_lanes(space->lanes, idle, self->saved, space->state);
    add(space->state, space->argument);
    copy_lanes(space->lanes, idle, space->state, self->saved);
}

static ECFAST_NOINLINE void /* or its frame would add to that of the family's `finish` */
collect_from_lane(ecfast_walk *walk, size_t lane)
{
    const lane_adder *self = walk->of_adder;
    const ecfast_workspace *space = &self->space;
    if (lane == 0) {
        space->lanes->sum_finish(space->state, space->argument);
    }
    if (walk->started) {
        ecfast_chained share;
        ecfast_get_from_lane(space, lane, share, ECFAST_LANE_SUM_SLOTS);
        self->join(walk->context, walk->sum, share);
    } else {
        ecfast_get_from_lane(space, lane, walk->sum, ECFAST_LANE_SUM_SLOTS);
        walk->started = true;
    }
}

/* The fewest groups that take as few rounds as the most that the lanes have room for. */
static size_t
count_groups(const ecfast_tables *tables, size_t lanes, size_t items)
{
    size_t longest_pass = tables->passes > 1 ? tables->count : tables->count - 1;
    size_t most = 1;
    while ((most + 1) * items * tables->passes <= lanes && most + 1 < tables->count) {
        most = word_barrier((ecfast_word)most + 1); /* the barrier keeps a division out */
    }
    size_t rounds = ecfast_digit_count(longest_pass, most);
    return ecfast_digit_count(longest_pass, rounds);
}

void
ecfast_sum_in_lanes(const ecfast_job *job, const ecfast_summing *summing, ecfast_joiner *join,
                    bool scalars_are_public)
{
    const ecfast_tables *tables = job->multiplier->tables;
    const ecfast_lanes *lanes = job->multiplier->routines;
    const ecfast_adder adder = { lanes->count, count_groups(tables, lanes->count, job->count),
                                 take_in_lane, add_in_lanes, collect_from_lane };
    lane_adder self = { ecfast_open_workspace(job), NULL, join, scalars_are_public };
    self.saved = self.space.argument + (1 + summing->entry_elements) * lanes->slot_words;

    ecfast_long_number scalars[ECFAST_MAX_LANES];
    ecfast_word *products[ECFAST_MAX_LANES];
    for (size_t i = 0; i < job->count; i++) {
        ecfast_make_odd(job->context, scalars[i], job->items[i].base_scalar);
        products[i] = job->items[i].product;
    }

    ecfast_walk walk;
    walk.context = job->context;
    walk.tables = tables;
    walk.summing = *summing;
    walk.of_adder = &self;
    ecfast_walk_tables(adder, &walk, products, scalars, job->count);
}
