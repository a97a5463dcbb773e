/* SPDX-License-Identifier: MPL-2.0 */

/* What a peer library adds to peer_main.c and ecperf's measuring code to make a program. */

#ifndef PEER_H
#define PEER_H

#include "ecperf_report.h"

extern const ecperf_api peer_api;

ecperf_library peer_library(void);

/* Sets `id` from `name`. Returns false if the library lacks the curve. */
bool peer_find_curve(ecperf_curve *curve);

#endif
