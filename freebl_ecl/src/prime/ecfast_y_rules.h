/* SPDX-License-Identifier: MPL-2.0 */
/*
 * How the two points with one x differ, for negation and compression. The prime families do not
 * point to their rules, so that a build with no use for these needs no square roots.
 */

#ifndef ECFAST_Y_RULES_H
#define ECFAST_Y_RULES_H

#include "ecfast_point.h"

struct ecfast_y_rules {
    void (*negate_xy)(const ecfast_context *context, ecfast_word *xy);

    /* The bit that SEC 1 keeps of y; and the y of (x, y) from it, if there is such a point. */
    ecfast_word (*y_bit)(const ecfast_context *context, const ecfast_word *xy);
    void (*solve_y)(const ecfast_context *context, ecfast_word *xy, ecfast_word bit);
};

ECFAST_HIDDEN const ecfast_y_rules *ecfast_y_rules_of(const ecfast_curve *curve);

#endif
