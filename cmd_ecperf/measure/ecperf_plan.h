/* SPDX-License-Identifier: MPL-2.0 */

/* The part of the command line that ecperf and the peers share. */

#ifndef ECPERF_PLAN_H
#define ECPERF_PLAN_H

#include <stdbool.h>
#include <stddef.h>

/* Exit statuses */
enum { ECPERF_EXIT_OK, ECPERF_EXIT_FAILED, ECPERF_EXIT_USAGE, ECPERF_EXIT_NO_SUCH_CURVE };

/* Each call's duration is kept, in 8 bytes. */
#define ECPERF_MAX_CALLS 100000000
#define ECPERF_MAX_THREADS 4096

typedef struct {
    size_t iterations; /* for each thread */
    size_t threads;
    unsigned operations; /* bit i selects ecperf_operation i */
    bool json;
    bool cold; /* whether the caches are emptied before each call */
} ecperf_plan;

/* 100 calls of every operation on one thread, as text. */
extern const ecperf_plan ecperf_default_plan;

/* These read the value of an option. They explain a bad one on stderr and return false. */
bool ecperf_parse_count(const char *option, const char *text, size_t limit, size_t *count);
bool ecperf_parse_operations(char *list, unsigned *operations);

/* Cuts the next item off a comma-separated list, in place. Returns NULL after the last. */
char *ecperf_next_item(char **list);

#endif
