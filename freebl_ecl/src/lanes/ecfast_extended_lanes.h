/* SPDX-License-Identifier: MPL-2.0 */
/* The fixed-base multiplier in lanes of the family of ecfast_extended.h. */

#ifndef ECFAST_EXTENDED_LANES_H
#define ECFAST_EXTENDED_LANES_H

#include "ecfast_lane_sums.h"

/* Its tables and scratch are those of ecfast_sum_in_lanes. */
ECFAST_HIDDEN ecfast_run ecfast_extended_base_in_lanes;

#endif
