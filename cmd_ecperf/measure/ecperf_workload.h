/* SPDX-License-Identifier: MPL-2.0 */

/* The inputs for one curve, the calls that are timed on them, and the checks on results. */

#ifndef ECPERF_WORKLOAD_H
#define ECPERF_WORKLOAD_H

#include "ecperf_api.h"

/* Calls cycle through this many inputs, so that no branch predictor learns one of them. */
#ifndef ECPERF_INPUTS
#define ECPERF_INPUTS 32
#endif
#define ECPERF_DIGEST_BYTES 32

/* "keygen", "derive", "sign", "verify" */
extern const char *const ecperf_operation_names[ECPERF_OPERATIONS];

/* Bit i is set if the curve has ecperf_operation i. */
unsigned ecperf_operations_of(const ecperf_curve *curve);

/* Input i is key i with digest i and its signature; its peer is the next key. */
typedef struct {
    const ecperf_api *api;
    const ecperf_curve *curve;
    void *session;
    ecperf_value keys[ECPERF_INPUTS];
    ecperf_value digests[ECPERF_INPUTS];
    ecperf_value signatures[ECPERF_INPUTS];
    ecperf_value secrets[ECPERF_INPUTS]; /* as the peer derives them */
} ecperf_workload;

/* Call ecperf_workload_close afterwards, also on failure. */
ecperf_error ecperf_workload_open(ecperf_workload *workload, const ecperf_api *api,
                                  const ecperf_curve *curve);
void ecperf_workload_close(ecperf_workload *workload);

/* Makes one call, replacing what `output` held, and stores its duration in `ticks`. */
ecperf_error ecperf_workload_call(ecperf_workload *workload, void *session,
                                  ecperf_operation operation, size_t input, ecperf_value *output,
                                  uint64_t *ticks);

/* Checks the output of such a call by another route than the one that made it. */
ecperf_error ecperf_workload_check(ecperf_workload *workload, void *session,
                                   ecperf_operation operation, size_t input, ecperf_value *output);

/* Releases and zeroes `count` values. */
void ecperf_values_clear(void *session, ecperf_value *values, size_t count);

#endif
