/* SPDX-License-Identifier: MPL-2.0 */
/* The subgroup test that serves any curve. Faster ones are in the headers of their families. */

#ifndef ECFAST_SUBGROUP_H
#define ECFAST_SUBGROUP_H

#include "ecfast_point.h"

ECFAST_HIDDEN ecfast_subgroup_test ecfast_subgroup_by_multiplying;

#endif
