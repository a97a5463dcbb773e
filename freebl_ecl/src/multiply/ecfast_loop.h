/* SPDX-License-Identifier: MPL-2.0 */
/* The multipliers whose whole loop is generated and proved. C only hands them their inputs. */

#ifndef ECFAST_LOOP_H
#define ECFAST_LOOP_H

#include "ecfast_multiplier.h"

/*
 * A multiplier's `routines`. The routine's state is the job's scratch, at whose head it leaves its
 * results. Its argument is a scalar and then a point. Each is in the words of the back end's
 * elements, and every element that goes in or comes out is fully reduced.
 */
typedef struct {
    ecfast_routine *ladder;
} ecfast_loop;

/* For XDH: the point is u, and the results are the product's (U, W). */
ECFAST_HIDDEN ecfast_run ecfast_extended_point_by_loop;

#endif
