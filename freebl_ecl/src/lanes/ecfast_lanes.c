/* SPDX-License-Identifier: MPL-2.0 */
#include "ecfast_lanes.h"

#include <string.h>

#include "ecfast_digits.h"

ecfast_workspace
ecfast_open_workspace(const ecfast_job *job, size_t slots, size_t elements)
{
    const ecfast_lanes *lanes = job->multiplier->routines;
    size_t argument_words = (1 + elements) * lanes->slot_words;
    ecfast_word *argument = job->scratch + slots * lanes->slot_words;
    ecfast_workspace space = { job->context, lanes, argument, job->scratch };
    memset(space.argument, 0, argument_words * sizeof(ecfast_word));
    return space;
}

void
ecfast_reduce_into_lane(const ecfast_workspace *space, size_t lane, size_t place,
                        const ecfast_word *element)
{
    ecfast_number reduced;
    space->context->backend->reduce(reduced, element);
    ecfast_put_in_lane(space, lane, place, reduced, 1);
}

void
ecfast_get_from_lane(const ecfast_workspace *space, const ecfast_word *slots, size_t lane,
                     ecfast_word *elements, size_t count)
{
    size_t words = space->context->words;
    size_t stride = space->lanes->count;
    const ecfast_word *slot = slots + lane;
    for (; count > 0; count--) {
        for (size_t i = 0; i < words; i++) {
            elements[i] = slot[i * stride];
        }
        elements += words;
        slot += space->lanes->slot_words;
    }
}

ecfast_workspace
ecfast_open_ladders(const ecfast_job *job)
{
    const ecfast_lanes *lanes = job->multiplier->routines;
    return ecfast_open_workspace(job, lanes->ladder_slots, ECFAST_LANE_LADDER_ELEMENTS);
}

void
ecfast_climb_in_lanes(const ecfast_workspace *space, ecfast_long_number *scalars, size_t count,
                      size_t steps)
{
    const ecfast_lanes *lanes = space->lanes;
    for (size_t position = steps + 1; position-- > 0;) {
        for (size_t lane = 0; lane < count; lane++) {
            space->argument[lane] = ecfast_exchange_at(scalars[lane], steps, position);
        }
        (position == steps ? lanes->ladder_start : lanes->ladder_step)(space->state,
                                                                       space->argument);
    }
    lanes->ladder_finish(space->state, space->argument);
}

ECFAST_INLINE void
mask_quad(ecfast_word *masks, ecfast_word mask)
{
    for (size_t lane = 0; lane < ECFAST_QUAD; lane++) {
        masks[lane] = mask;
    }
}

void
ecfast_climb_across(const ecfast_workspace *space, ecfast_long_number *scalars, const size_t *steps,
                    size_t quads)
{
    const ecfast_lanes *lanes = space->lanes;
    ecfast_word *state = space->state;
    ecfast_word *masks = space->argument;
    size_t paired_steps = quads > 1 ? steps[1] : 0;

    for (size_t i = 0; i < quads; i++) {
        masks[i * ECFAST_QUAD] = ecfast_exchange_at(scalars[i], steps[i], steps[i]);
    }
    lanes->ladder_start(state, masks);
    lanes->ladder_gather(state, masks);

    for (size_t position = steps[0] - 1; position > 0; position--) {
        ecfast_word mask = ecfast_exchange_at(scalars[0], steps[0], position);
        if (position < paired_steps) {
            mask_quad(masks, mask);
            mask_quad(masks + ECFAST_QUAD, ecfast_exchange_at(scalars[1], paired_steps, position));
            lanes->ladder_pair(state, masks);
        } else {
            masks[0] = mask;
            lanes->ladder_across(state, masks);
        }
    }

    for (size_t i = 0; i < quads; i++) {
        masks[i * ECFAST_QUAD] = ecfast_exchange_at(scalars[i], steps[i], 0);
    }
    lanes->ladder_spread(state, masks);
    lanes->ladder_step(state, masks);
    lanes->ladder_finish(state, masks);
}
