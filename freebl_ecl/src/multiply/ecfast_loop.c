/* SPDX-License-Identifier: MPL-2.0 */
#include "ecfast_loop.h"

unsigned
ecfast_extended_point_by_loop(const ecfast_job *job)
{
    const ecfast_loop *loop = job->multiplier->routines;
    const ecfast_item *item = job->items;
    size_t words = job->context->words;
    ecfast_word argument[2 * ECFAST_MAX_WORDS];

    ecfast_number_copy(argument, item->scalar, words);
    job->context->backend->reduce(argument + words, item->point);
    loop->ladder(job->scratch, argument);
    ecfast_number_copy(item->product, job->scratch, 2 * words);
    return 0;
}
