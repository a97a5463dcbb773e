/* SPDX-License-Identifier: MPL-2.0 */
#include "ecfast_prime_lanes.h"

#include "ecfast_collinear.h"
#include "ecfast_multiply.h"

static void
sum_base_in_lanes(const ecfast_job *job, bool scalars_are_public)
{
    const ecfast_family *family = job->context->curve->family;
    const ecfast_summing summing = ecfast_weierstrass_summing(job->context);
    const ecfast_backend *backend = job->context->backend;
    const ecfast_joining joining = {
        .elements = family->chained_elements,
        .add = family->join_chained,
        .routines = { backend->point_double, backend->point_add_chained, backend->point_add },
        .products = 12,
    };
    ecfast_sum_in_lanes(job, &summing, &joining, scalars_are_public);
}

unsigned
ecfast_base_in_lanes(const ecfast_job *job)
{
    sum_base_in_lanes(job, false);
    return 0;
}

void
ecfast_base_in_lanes_vartime(const ecfast_job *job)
{
    sum_base_in_lanes(job, true);
}

ECFAST_NOINLINE void
ecfast_add_projective(const ecfast_context *context, ecfast_word *sum, const ecfast_word *other)
{
    const ecfast_family *family = context->curve->family;
    ecfast_chained first, second;
    ecfast_number_copy(first, sum, 3 * context->words);
    ecfast_number_copy(second, other, 3 * context->words);
    family->chain(context, first);
    family->chain(context, second);
    family->join_chained(context, first, second);
    family->unchain(context, first);
    ecfast_number_copy(sum, first, 3 * context->words);
}

void
ecfast_put_ladder(const ecfast_workspace *space, size_t lane, const ecfast_word *xy,
                  const ecfast_word *a)
{
    ecfast_reduce_into_lane(space, lane, 0, xy);
    ecfast_reduce_into_lane(space, lane, 1, xy + space->context->words);
    ecfast_reduce_into_lane(space, lane, 2, a);
}

static void
finish_ladder(const ecfast_workspace *space, size_t lane, ecfast_word *product,
              const ecfast_word *xy, ecfast_ladder_fix fix)
{
    ecfast_get_from_lane(space, space->state, lane, product, 3);
    ecfast_fix_ladder(space->context, product, xy, fix);
}

static ECFAST_NOINLINE ecfast_workspace /* or its frame would add to that of a verification's sum */
run_ladders(const ecfast_job *job, ecfast_ladder_fix *fixes)
{
    const ecfast_context *context = job->context;
    const ecfast_workspace space = ecfast_open_ladders(job);
    size_t steps = context->curve->order.bits;
    ecfast_long_number scalars[ECFAST_MAX_LANES];

    for (size_t lane = 0; lane < job->count; lane++) {
        const ecfast_item *item = &job->items[lane];
        fixes[lane] = ecfast_pad_scalar(&context->curve->order, scalars[lane], item->scalar);
        ecfast_put_ladder(&space, lane, item->point, context->layout->a);
    }
    if (job->count == 1) {
        ecfast_climb_across(&space, scalars, &steps, 1);
    } else {
        ecfast_climb_in_lanes(&space, scalars, job->count, steps);
    }
    return space;
}

unsigned
ecfast_point_in_lanes(const ecfast_job *job)
{
    ecfast_ladder_fix fixes[ECFAST_MAX_LANES];
    const ecfast_workspace space = run_ladders(job, fixes);
    for (size_t lane = 0; lane < job->count; lane++) {
        const ecfast_item *item = &job->items[lane];
        finish_ladder(&space, lane, item->product, item->point, fixes[lane]);
    }
    return 0;
}

static ECFAST_NOINLINE void /* for the same reason */
finish_onto_product(const ecfast_workspace *space, size_t lane, const ecfast_item *item,
                    ecfast_ladder_fix fix)
{
    ecfast_projective multiple;
    finish_ladder(space, lane, multiple, item->point, fix);
    ecfast_add_projective(space->context, item->product, multiple);
}

/* The ladder does not take a scalar of 0. */
unsigned
ecfast_verify_in_lanes(const ecfast_job *job)
{
    const ecfast_context *context = job->context;
    ecfast_ladder_fix fixes[ECFAST_MAX_LANES];
    unsigned given_up = 0;

    ecfast_base_in_lanes_vartime(job);
    const ecfast_workspace space = run_ladders(job, fixes);
    for (size_t lane = 0; lane < job->count; lane++) {
        const ecfast_item *item = &job->items[lane];
        finish_onto_product(&space, lane, item, fixes[lane]);
        if (ecfast_number_is_zero(item->scalar, context->curve->order.words) ||
            ecfast_projective_is_identity(context, item->product)) {
            given_up |= 1U << lane;
        }
    }
    return given_up;
}
