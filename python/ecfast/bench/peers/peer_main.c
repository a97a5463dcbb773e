/* SPDX-License-Identifier: MPL-2.0 */

/*
 * Times a peer library. Takes ecperf's -c, -i, -o, --cold and --json, and prints what ecperf would.
 * --scheme, --numbers and --binary fill in the peer_request.
 */

#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "ecperf_measure.h"
#include "peer.h"

static double
now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* An ecperf_scheduler for plans with one thread. */
static double
run_here(ecperf_worker *const *workers, size_t count)
{
    double start = now();
    (void)count;
    ecperf_worker_run(workers[0]);
    return now() - start;
}

static bool
parse_scheme(const char *name, peer_request *request)
{
    static const char *const names[PEER_SCHEMES] = { "ecdsa", "sm2", "gost", "xdh", "eddsa" };
    for (int scheme = 0; scheme < PEER_SCHEMES; scheme++) {
        if (strcmp(name, names[scheme]) == 0) {
            request->scheme = (peer_scheme)scheme;
            return true;
        }
    }
    return false;
}

static ecperf_kind
kind_of(peer_scheme scheme)
{
    if (scheme == PEER_XDH) {
        return ECPERF_XDH;
    }
    return scheme == PEER_EDDSA ? ECPERF_EDDSA : ECPERF_WEIERSTRASS;
}

static bool
parse_numbers(char *list, peer_request *request)
{
    size_t count = 0;
    while (list && count < PEER_NUMBERS) {
        request->numbers[count++] = ecperf_next_item(&list);
    }
    return !list && count == PEER_NUMBERS;
}

static bool
parse_options(int argc, char **argv, ecperf_plan *plan, peer_request *request, char **curve_list)
{
    static const struct option long_options[] = {
        { "json", no_argument, NULL, 'j' },          { "cold", no_argument, NULL, 'C' },
        { "binary", no_argument, NULL, 'b' },        { "scheme", required_argument, NULL, 's' },
        { "numbers", required_argument, NULL, 'n' }, { 0 },
    };
    bool ok = true;

    while (ok) {
        switch (getopt_long(argc, argv, "c:i:o:", long_options, NULL)) {
            case -1:
                return optind == argc && *curve_list;
            case 'c':
                *curve_list = optarg;
                break;
            case 'i':
                ok = ecperf_parse_count("-i", optarg, ECPERF_MAX_CALLS, &plan->iterations);
                break;
            case 'o':
                ok = ecperf_parse_operations(optarg, &plan->operations);
                break;
            case 'j':
                plan->json = true;
                break;
            case 'C':
                plan->cold = true;
                break;
            case 'b':
                request->binary = true;
                break;
            case 's':
                ok = parse_scheme(optarg, request);
                break;
            case 'n':
                ok = parse_numbers(optarg, request);
                break;
            default:
                ok = false;
        }
    }
    return false;
}

int
main(int argc, char **argv)
{
    ecperf_plan plan = ecperf_default_plan;
    ecperf_library library = peer_library();
    peer_request request = { .scheme = PEER_ECDSA };
    char *curve_list = NULL;

    if (!parse_options(argc, argv, &plan, &request, &curve_list)) {
        fprintf(stderr,
                "Usage: %s -c curves [-i iterations] [-o operations] [--cold] [--json]\n"
                "    [--scheme ecdsa|sm2|gost|xdh|eddsa] [--numbers p,a,b,x,y,order,cofactor] "
                "[--binary]\n",
                argv[0]);
        return ECPERF_EXIT_USAGE;
    }

    ecperf_report report = ecperf_report_open(&library, &plan);
    bool ok = true;
    while (ok && curve_list) {
        const char *name = ecperf_next_item(&curve_list);
        ecperf_curve curve = { .name = name, .label = name, .kind = kind_of(request.scheme) };
        const ecperf_api *api = peer_find_curve(&curve, &request);
        if (!api) {
            fprintf(stderr, "Error: %s has no curve '%s'\n", library.name, name);
            ecperf_report_close(&report, false);
            return ECPERF_EXIT_NO_SUCH_CURVE;
        }
        ok = ecperf_measure(&report, api, &curve, run_here);
    }
    return ecperf_report_close(&report, ok);
}
