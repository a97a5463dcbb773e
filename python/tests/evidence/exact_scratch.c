/* SPDX-License-Identifier: MPL-2.0 */

/*
 * Linked with --wrap=ecfast_with_scratch, this gives each scratch a block of the heap with just the
 * bytes that were declared, so that ASan sees any use of more. TEST_SHORTFALL takes some away.
 */

#define _POSIX_C_SOURCE 200112L

#include "call.h"
#include "ecfast_scratch.h"

void
__wrap_ecfast_with_scratch(size_t bytes, /* NOLINT(misc-use-internal-linkage) */
                           ecfast_scratch_user *use, void *argument)
{
    const char *shortfall = getenv("TEST_SHORTFALL");
    void *scratch = NULL;
    bytes -= shortfall != NULL ? strtoul(shortfall, NULL, 10) : 0;
    REQUIRE(posix_memalign(&scratch, 64, bytes) == 0);
    use(argument, scratch);
    free(scratch);
}
