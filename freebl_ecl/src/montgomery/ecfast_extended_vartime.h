/* SPDX-License-Identifier: MPL-2.0 */
#ifndef ECFAST_EXTENDED_VARTIME_H
#define ECFAST_EXTENDED_VARTIME_H

#include "ecfast_extended.h"
#include "ecfast_sparse.h"

/*
 * Verify work on the back end's own routines. Its `tables` is an ecfast_sparse_tables. The scratch
 * has two tables for ECFAST_VARTIME_WINDOW, with four elements in each entry, and then four rows
 * of two more digits than p has bits.
 */
ECFAST_HIDDEN ecfast_run ecfast_extended_verify_by_halves;

#endif
