/* SPDX-License-Identifier: MPL-2.0 */
/* Walks the curves of a build. A host that names each of its curves needs no list of them. */

#include "ecfast_curve.h"

const ecfast_curve *
ecfast_curve_at(size_t index)
{
    const ecfast_curve *const *curve = ecfast_curve_list;
    for (; *curve != NULL && index > 0; index--) {
        curve++;
    }
    return *curve;
}
