/* SPDX-License-Identifier: MPL-2.0 */
/* What the parts of driver.c share. Each check prints its figures, each after a space. */

#ifndef DRIVER_H
#define DRIVER_H

#include "../planted.h"

enum { MAX_SAMPLES = 6 };

extern operands samples[MAX_SAMPLES];
extern size_t sample_count;

/* Fills `samples` with operands that this function accepts, unless they already are. */
void make_samples(const ecfast_curve *curve, const char *function);

/* Leaves the key good and spoils what is checked after it, to reach the early returns. */
void spoil(const call *subject);

typedef void check(call *subject);

/* plain_runs.c */
check check_calls, check_taint, check_trace, check_steps, check_operands, check_faults;

/* leftovers.c */
check check_stack, check_registers, check_mxcsr;

/* blinding.c */
check check_blinding;

#endif
