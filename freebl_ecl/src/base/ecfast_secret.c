/* SPDX-License-Identifier: MPL-2.0 */
#include "ecfast_secret.h"

#include <string.h>

/*
 * More than the deepest chain of hand-written frames uses, with what a compiler adds to generated
 * C: from a public function down to any scratch, and from a multiplier's scratch on. Lanes come
 * with no generated C. With no optimisation, each value in a kernel has a slot. Microsoft's
 * compiler does not say whether it optimises, so a release build is taken to.
 */
#if defined(__OPTIMIZE__) || (defined(_MSC_VER) && !defined(__clang__) && defined(NDEBUG))
#define CORE_BYTES (2816 + (size_t)48 * ECFAST_MAX_ELEMENT_BYTES)
#define RUN_BYTES (1280 + (size_t)28 * ECFAST_MAX_ELEMENT_BYTES)
#define LANE_RUN_BYTES (1280 + (size_t)18 * ECFAST_MAX_ELEMENT_BYTES)
#else
#define CORE_BYTES (4096 + (size_t)16 * ECFAST_MAX_BYTES * ECFAST_MAX_BYTES)
#define RUN_BYTES CORE_BYTES
#define LANE_RUN_BYTES CORE_BYTES
#endif

ECFAST_INLINE void
zero(void *memory, size_t length)
{
    /* The compiler cannot know what a volatile pointer calls, so it cannot drop the call. */
    static void *(*const volatile fill)(void *, int, size_t) = memset;
    fill(memory, 0, length);
}

void
ecfast_wipe(void *memory, size_t length)
{
    zero(memory, length);
    ecfast_wipe_registers(0);
}

void
ecfast_copy_secret(void *to, const void *from, size_t length)
{
    ecfast_copy(to, from, length);
    ecfast_wipe_registers(0);
}

ECFAST_NOINLINE ecfast_status
ecfast_wipe_stack(ecfast_status status)
{
    uint8_t used[CORE_BYTES + ECFAST_ROUTINE_BYTES];
    zero(used, sizeof(used));
    return status;
}

ECFAST_NOINLINE void
ecfast_wipe_scratch(ecfast_word *scratch, size_t bytes)
{
    uint8_t used[RUN_BYTES + ECFAST_ROUTINE_BYTES];
    zero(used, sizeof(used));
    zero(scratch, bytes);
}

ECFAST_NOINLINE void
ecfast_wipe_lane_scratch(ecfast_word *scratch, size_t bytes)
{
    uint8_t used[LANE_RUN_BYTES + ECFAST_LANE_ROUTINE_STACK_BYTES +
                 (size_t)ECFAST_LANE_ROUTINE_STACK_ELEMENTS * ECFAST_MAX_ELEMENT_BYTES];
    zero(used, sizeof(used));
    zero(scratch, bytes);
}
