/* SPDX-License-Identifier: MPL-2.0 */

/* ecperf's command line, and the curves that it can name. */

#ifndef ECPERF_OPTIONS_H
#define ECPERF_OPTIONS_H

#include "ecperf_api.h"
#include "ecperf_plan.h"

#define ECPERF_MAX_CURVES 64

typedef struct {
    const ecperf_curve *curve;
    bool named; /* by -c, and not only as one of a group */
} ecperf_choice;

typedef struct {
    ecperf_plan plan;
    bool freebl;
    bool pkcs11;
    bool help;
    /* In the order in which they were asked for, each once. */
    ecperf_choice curves[ECPERF_MAX_CURVES];
    size_t curve_count;
} ecperf_options;

extern const char ecperf_usage[];

/* Returns ECPERF_EXIT_OK, or explains the fault on stderr and returns the exit status. */
int ecperf_parse_options(ecperf_options *options, int argc, char **argv);

#endif
