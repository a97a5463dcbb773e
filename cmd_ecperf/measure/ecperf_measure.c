/* SPDX-License-Identifier: MPL-2.0 */

#include "ecperf_measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Reading so much pushes code and tables out of any cache of up to half that size. */
enum { FLOOD_BYTES = 64 << 20, LINE_BYTES = 64 };

struct ecperf_worker {
    ecperf_workload *workload;
    ecperf_operation operation;
    void *session;
    size_t calls;
    const volatile uint8_t *flood; /* or NULL, to leave the caches warm */
    uint64_t *samples;             /* one for each call */
    ecperf_error error;
    /*
     * The last output for each input. Checking these after the loop keeps other code out
     * of the caches, and out of the elapsed time, while the loop runs.
     */
    ecperf_value outputs[ECPERF_INPUTS];
};

static const char out_of_memory[] = "out of memory";

static void
make_calls(ecperf_worker *worker, size_t calls)
{
    for (size_t i = 0; !worker->error && i < calls; i++) {
        size_t input = i % ECPERF_INPUTS;
        for (size_t at = 0; worker->flood && at < FLOOD_BYTES; at += LINE_BYTES) {
            (void)worker->flood[at];
        }
        worker->error = ecperf_workload_call(worker->workload, worker->session, worker->operation,
                                             input, &worker->outputs[input], &worker->samples[i]);
    }
}

void
ecperf_worker_run(void *worker)
{
    make_calls(worker, ((ecperf_worker *)worker)->calls);
}

static size_t
inputs_used(const ecperf_worker *worker)
{
    return worker->calls < ECPERF_INPUTS ? worker->calls : ECPERF_INPUTS;
}

static ecperf_error
check_worker(ecperf_worker *worker)
{
    for (size_t input = 0; !worker->error && input < inputs_used(worker); input++) {
        worker->error = ecperf_workload_check(worker->workload, worker->session, worker->operation,
                                              input, &worker->outputs[input]);
    }
    return worker->error;
}

/* Returns NULL if memory or sessions have run out. */
static ecperf_worker *
new_worker(ecperf_workload *workload, ecperf_operation operation, size_t calls, uint64_t *samples)
{
    ecperf_worker *worker = calloc(1, sizeof(*worker));
    if (!worker) {
        return NULL;
    }
    worker->workload = workload;
    worker->operation = operation;
    worker->calls = calls;
    worker->samples = samples;
    worker->session = workload->api->open(workload->curve);
    if (!worker->session) {
        free(worker);
        return NULL;
    }
    return worker;
}

static void
free_worker(ecperf_worker *worker)
{
    if (worker) {
        ecperf_values_clear(worker->session, worker->outputs, ECPERF_INPUTS);
        worker->workload->api->close(worker->session);
        free(worker);
    }
}

/* Says what failed, if anything did. */
static bool
succeeded(const ecperf_workload *workload, const char *step, ecperf_error error)
{
    if (error) {
        fprintf(stderr, "Error: %s failed on %s using %s: %s\n", step, workload->curve->label,
                workload->api->name, error);
    }
    return !error;
}

static ecperf_error
run_workers(ecperf_worker *const *workers, size_t count, const uint8_t *flood,
            ecperf_scheduler *scheduler, double *seconds)
{
    ecperf_error error = NULL;

    /* Warms the caches. The timed loop overwrites these samples. */
    make_calls(workers[0], inputs_used(workers[0]));
    for (size_t i = 0; i < count; i++) {
        workers[i]->flood = flood;
    }
    *seconds = scheduler(workers, count);
    if (*seconds < 0) {
        return "a thread could not start";
    }
    for (size_t i = 0; !error && i < count; i++) {
        error = check_worker(workers[i]);
    }
    return error;
}

static bool
measure_operation(ecperf_report *report, ecperf_workload *workload, ecperf_operation operation,
                  ecperf_scheduler *scheduler)
{
    const ecperf_api *api = workload->api;
    size_t threads = report->plan.threads;
    size_t calls = report->plan.iterations;
    ecperf_result result = {
        .curve = workload->curve->name,
        .api = api->name,
        .backend = api->backend ? api->backend(workload->curve, operation) : NULL,
        .operation = operation,
        .count = threads * calls,
    };
    uint64_t *samples = calloc(result.count, sizeof(*samples));
    ecperf_worker **workers = (ecperf_worker **)calloc(threads, sizeof(ecperf_worker *));
    uint8_t *flood = report->plan.cold ? malloc(FLOOD_BYTES) : NULL;
    ecperf_error error = samples && workers && (flood || !report->plan.cold) ? NULL : out_of_memory;

    if (flood) {
        memset(flood, 1, FLOOD_BYTES); /* untouched pages would all be one */
    }

    for (size_t i = 0; !error && i < threads; i++) {
        workers[i] = new_worker(workload, operation, calls, samples + i * calls);
        error = workers[i] ? NULL : "no session could be opened";
    }
    if (!error) {
        error = run_workers(workers, threads, flood, scheduler, &result.seconds);
    }
    if (!error) {
        result.stats = ecperf_summarize(samples, result.count);
        error = ecperf_report_add(report, &result) ? NULL : out_of_memory;
    }
    /* The error's text may live in a worker's session. */
    bool ok = succeeded(workload, ecperf_operation_names[operation], error);

    for (size_t i = 0; workers && i < threads; i++) {
        free_worker(workers[i]);
    }
    free((void *)workers);
    free(samples);
    free(flood);
    return ok;
}

bool
ecperf_measure(ecperf_report *report, const ecperf_api *api, const ecperf_curve *curve,
               ecperf_scheduler *scheduler)
{
    ecperf_workload workload;
    unsigned operations = report->plan.operations & ecperf_operations_of(curve);

    ecperf_report_begin_curve(report, api, curve);
    ecperf_error error = ecperf_workload_open(&workload, api, curve);
    bool ok = succeeded(&workload, "set-up", error);
    for (int operation = 0; ok && operation < ECPERF_OPERATIONS; operation++) {
        if (operations & 1U << operation) {
            ok = measure_operation(report, &workload, (ecperf_operation)operation, scheduler);
        }
    }
    ecperf_workload_close(&workload);
    if (ok) {
        ecperf_report_end_curve(report);
    }
    return ok;
}
