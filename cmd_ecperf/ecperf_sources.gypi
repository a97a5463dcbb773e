# SPDX-License-Identifier: MPL-2.0
{
  'sources': [
    'ecperf_counter.c',
    'ecperf_freebl.c',
    'ecperf_main.c',
    'ecperf_measure.c',
    'ecperf_options.c',
    'ecperf_pkcs11.c',
    'ecperf_plan.c',
    'ecperf_report.c',
    'ecperf_stats.c',
    'ecperf_workload.c',
  ],
}
