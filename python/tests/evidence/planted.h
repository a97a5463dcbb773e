/* SPDX-License-Identifier: MPL-2.0 */

/* Faults for the checks to find. */

#ifndef PLANTED_H
#define PLANTED_H

#include "call.h"

/*
 * Points the call at a copy of its curve whose back end has a fault:
 *
 *   "branch"   field multiplication branches on a bit of its operand
 *   "address"  a table lookup reads only the entry that it wants
 *   "deep"     field multiplication copies its operand to below the stack that gets wiped
 *   "overrun"  field multiplication reads a byte past the caller's key
 *   "none"     leaves the call as it is
 */
void plant(call *target, const char *fault);

#endif
