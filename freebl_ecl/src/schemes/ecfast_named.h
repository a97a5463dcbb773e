/* SPDX-License-Identifier: MPL-2.0 */
/* For the schemes that are defined on some curves only. */

#ifndef ECFAST_NAMED_H
#define ECFAST_NAMED_H

#include <stdbool.h>

#include "ecfast_curve.h"

/* The generator gives a name of its catalogue only to a curve with the catalogue's numbers. */
ECFAST_INLINE bool
ecfast_is_named(const ecfast_curve *curve, const char *name)
{
    size_t i = 0;
    while (name[i] != 0 && curve->name[i] == name[i]) {
        i++;
    }
    return curve->name[i] == name[i];
}

#endif
