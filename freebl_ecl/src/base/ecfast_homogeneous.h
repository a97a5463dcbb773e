/* SPDX-License-Identifier: MPL-2.0 */
/* What the Edwards and binary families share, since (X, Y, Z) stands for (X / Z, Y / Z) in both. */

#ifndef ECFAST_HOMOGENEOUS_H
#define ECFAST_HOMOGENEOUS_H

#include "ecfast_point.h"

/* Members of ecfast_family. */
ECFAST_HIDDEN void ecfast_homogeneous_rescale(const ecfast_context *context, ecfast_word *point,
                                              const ecfast_word *factor);
ECFAST_HIDDEN void ecfast_homogeneous_unchanged(const ecfast_context *context, ecfast_word *point);

/* The family's odd_multiples, given its point_add for a projective addend. */
ECFAST_HIDDEN void ecfast_homogeneous_odd_multiples(const ecfast_context *context,
                                                    ecfast_word *table, const ecfast_word *point,
                                                    size_t window, ecfast_word *spare,
                                                    ecfast_routine *point_add_general);

#endif
