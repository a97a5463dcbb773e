/* SPDX-License-Identifier: MPL-2.0 */
/* Prints what the core finds out about this CPU. */

#include <stdio.h>

#include "ecfast.h"

int
main(void)
{
    return printf("%u\n", (unsigned)ecfast_detect_cpu()) < 0;
}
