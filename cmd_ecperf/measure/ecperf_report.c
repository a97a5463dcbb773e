/* SPDX-License-Identifier: MPL-2.0 */

#include "ecperf_report.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "ecperf_counter.h"

/* Changes only when a field goes away or changes its meaning. */
#define JSON_VERSION 1

#define QUOTE(token) #token
#define TEXT(macro) QUOTE(macro)

#if defined(__clang__)
const char ecperf_compiler[] =
    "Clang " TEXT(__clang_major__) "." TEXT(__clang_minor__) "." TEXT(__clang_patchlevel__);
#elif defined(__GNUC__)
const char ecperf_compiler[] = "GCC " __VERSION__;
#elif defined(_MSC_FULL_VER)
const char ecperf_compiler[] = "MSVC " TEXT(_MSC_FULL_VER);
#else
const char ecperf_compiler[] = "unknown";
#endif

static const char *
text_label(ecperf_kind kind, ecperf_operation operation)
{
    static const char *const ecdsa[] = { "EC_NewKey", "ECDH_Derive", "ECDSA_Sign", "ECDSA_Verify" };
    static const char *const eddsa[] = { "EC_NewKey", "", "ED_Sign", "ED_Verify" };
    return (kind == ECPERF_EDDSA ? eddsa : ecdsa)[operation];
}

static void
print_if_known(const char *title, const char *value)
{
    if (value) {
        printf("%s: %s\n", title, value);
    }
}

ecperf_report
ecperf_report_open(const ecperf_library *library, const ecperf_plan *plan)
{
    ecperf_report report = { .library = *library, .plan = *plan };
    if (!plan->json) {
        printf("Library: %s\n", library->name);
        print_if_known("Version", library->version);
        print_if_known("Path", library->path);
        print_if_known("Compiler", library->compiler);
        printf("Counter: %s\n", ecperf_counter_name);
    }
    return report;
}

void
ecperf_report_begin_curve(ecperf_report *report, const ecperf_api *api, const ecperf_curve *curve)
{
    report->kind = curve->kind;
    report->derive_rate = 0;
    if (!report->plan.json) {
        printf("Testing %s using %s implementation...\n", curve->label, api->name);
        print_if_known("    back end",
                       api->backend ? api->backend(curve, ECPERF_OPERATIONS) : NULL);
        fflush(stdout);
    }
}

/* Scripts read the "count:" and "ECDHE max rate" lines, so their layout is fixed. */
static void
print_text_result(ecperf_report *report, const ecperf_result *result)
{
    const ecperf_stats *stats = &result->stats;
    double rate = result->seconds > 0 ? (double)result->count / result->seconds : 0;

    printf("    %-15s count:%4zu sec: %3.2f op/sec: %6.2f\n",
           text_label(report->kind, result->operation), result->count, result->seconds, rate);
    printf("        median %s: %" PRIu64 " q1: %" PRIu64 " q3: %" PRIu64 " min: %" PRIu64 "\n",
           ecperf_counter_unit, stats->median, stats->q1, stats->q3, stats->min);
    if (result->operation == ECPERF_DERIVE) {
        report->derive_rate = rate;
    } else if (result->operation == ECPERF_SIGN && report->derive_rate > 0) {
        printf("        ECDHE max rate = %.2f\n", (report->derive_rate + rate) / 4);
    }
    fflush(stdout);
}

bool
ecperf_report_add(ecperf_report *report, const ecperf_result *result)
{
    if (!report->plan.json) {
        print_text_result(report, result);
        return true;
    }
    ecperf_result *grown = realloc(report->results, (report->result_count + 1) * sizeof(*grown));
    if (!grown) {
        return false;
    }
    grown[report->result_count++] = *result;
    report->results = grown;
    return true;
}

void
ecperf_report_end_curve(const ecperf_report *report)
{
    if (!report->plan.json) {
        printf("... okay.\n");
    }
}

/* Prints `"key": "value"`, or `"key": null`, and then `after`. */
static void
print_json_string(const char *key, const char *value, const char *after)
{
    if (!value) {
        printf("\"%s\": null%s", key, after);
        return;
    }
    printf("\"%s\": \"", key);
    for (const unsigned char *c = (const unsigned char *)value; *c; c++) {
        if (*c < ' ' || *c == '"' || *c == '\\') {
            printf("\\u%04x", *c);
        } else {
            putchar(*c);
        }
    }
    printf("\"%s", after);
}

static void
print_json_result(const ecperf_result *result)
{
    const ecperf_stats *stats = &result->stats;

    print_json_string("curve", result->curve, ", ");
    print_json_string("api", result->api, ", ");
    print_json_string("backend", result->backend, ", ");
    print_json_string("operation", ecperf_operation_names[result->operation], ", ");
    printf("\"count\": %zu, \"seconds\": %.6f, ", result->count, result->seconds);
    printf("\"median\": %" PRIu64 ", \"q1\": %" PRIu64 ", \"q3\": %" PRIu64 ", \"min\": %" PRIu64,
           stats->median, stats->q1, stats->q3, stats->min);
}

static void
print_json(const ecperf_report *report)
{
    printf("{\n  \"format\": \"ecperf\",\n  \"version\": %d,\n  \"library\": {", JSON_VERSION);
    print_json_string("name", report->library.name, ", ");
    print_json_string("version", report->library.version, ", ");
    print_json_string("path", report->library.path, ", ");
    print_json_string("compiler", report->library.compiler, "},\n  \"counter\": {");
    print_json_string("name", ecperf_counter_name, ", ");
    print_json_string("unit", ecperf_counter_unit, "},\n");
    printf("  \"cold\": %s,\n", report->plan.cold ? "true" : "false");
    printf("  \"inputs\": %d,\n  \"iterations\": %zu,\n  \"threads\": %zu,\n  \"results\": [",
           ECPERF_INPUTS, report->plan.iterations, report->plan.threads);
    for (size_t i = 0; i < report->result_count; i++) {
        printf("%s\n    {", i > 0 ? "," : "");
        print_json_result(&report->results[i]);
        printf("}");
    }
    printf("\n  ]\n}\n");
}

int
ecperf_report_close(ecperf_report *report, bool succeeded)
{
    if (succeeded && report->plan.json) {
        print_json(report);
    } else if (!succeeded && !report->plan.json) {
        printf("Error: exiting with error value\n");
    }
    free(report->results);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "Error: writing the results failed\n");
        return ECPERF_EXIT_FAILED;
    }
    return succeeded ? ECPERF_EXIT_OK : ECPERF_EXIT_FAILED;
}
