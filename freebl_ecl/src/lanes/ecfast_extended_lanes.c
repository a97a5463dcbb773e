/* SPDX-License-Identifier: MPL-2.0 */
#include "ecfast_extended_lanes.h"

#include "ecfast_extended.h"

static void
join_extended(const ecfast_context *context, ecfast_word *sum, const ecfast_word *other)
{
    ecfast_extended_point addend;
    ecfast_extended_to_addend(context, addend, other);
    ecfast_extended_of(context)->point_add_general(sum, addend);
}

unsigned
ecfast_extended_base_in_lanes(const ecfast_job *job)
{
    ecfast_sum_in_lanes(job, &ecfast_extended_summing, join_extended, false);
    return 0;
}

unsigned
ecfast_extended_point_in_lanes(const ecfast_job *job)
{
    const ecfast_context *context = job->context;
    const ecfast_range *field = &context->curve->field;
    const ecfast_workspace space = ecfast_open_workspace(job);
    ecfast_long_number scalar;

    ecfast_number_copy(scalar, job->items->scalar, field->words);
    ecfast_reduce_into_lane(&space, 0, 0, job->items->point);
    ecfast_put_in_lane(&space, 0, 1, ecfast_extended_of(context)->ladder_constant, 1);
    ecfast_climb_in_lanes(&space, &scalar, 1, field->bits);
    ecfast_get_from_lane(&space, 0, job->items->product, 2);
    return 0;
}
