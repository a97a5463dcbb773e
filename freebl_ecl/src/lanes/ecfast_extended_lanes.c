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
