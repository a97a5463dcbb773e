/* SPDX-License-Identifier: MPL-2.0 */
/* Where secrets end: the bits that become public, and the wiping of the rest. */

#ifndef ECFAST_SECRET_H
#define ECFAST_SECRET_H

#include <stdbool.h>

#include "ecfast_curve.h"

#ifdef CT_VERIF
#include <valgrind/memcheck.h>
#endif

#define ECFAST_ROUTINE_BYTES                                                                       \
    (ECFAST_ROUTINE_STACK_BYTES + (size_t)ECFAST_ROUTINE_STACK_ELEMENTS * ECFAST_MAX_ELEMENT_BYTES)

/*
 * Turns a mask into a value that may be branched on. This is the only way that the core discloses
 * anything, and each use must show in the status that the caller gets.
 */
ECFAST_INLINE bool
ecfast_disclose(ecfast_word mask)
{
#ifdef CT_VERIF
    VALGRIND_MAKE_MEM_DEFINED(&mask, sizeof(mask));
#endif
    return mask != 0;
}

/*
 * Wipes the stack below the caller's frame, and returns `status`. That reaches what wiping named
 * variables cannot: spilled registers and the kernels' temporaries.
 */
ECFAST_HIDDEN ecfast_status ecfast_wipe_stack(ecfast_status status);

/*
 * A function that takes a secret does its work in an ECFAST_NOINLINE function, between these two:
 *
 *     ecfast_timing timing = ecfast_begin_secret(cpu);
 *     return ecfast_end_secret(timing, work(...));
 *
 * Arm promises that an instruction's time does not depend on its data only while DIT is set. The
 * barriers keep the work from starting before that. Older assemblers know DIT only by its number.
 */
typedef enum { ECFAST_TIMING_KEPT, ECFAST_TIMING_CHANGED } ecfast_timing;

ECFAST_INLINE ecfast_timing
ecfast_begin_secret(ecfast_cpu cpu)
{
    uint64_t was_set = 1;
    if (cpu & ECFAST_CPU_DIT) {
#if ECFAST_AARCH64
        __asm__ volatile("mrs %0, s3_3_c4_c2_5\n\tmsr s3_3_c4_c2_5, %1\n\tdsb nsh\n\tisb"
                         : "=&r"(was_set)
                         : "r"((uint64_t)1 << 24)
                         : "memory");
#endif
    }
    return was_set ? ECFAST_TIMING_KEPT : ECFAST_TIMING_CHANGED;
}

ECFAST_INLINE ecfast_status
ecfast_end_secret(ecfast_timing timing, ecfast_status status)
{
    status = ecfast_wipe_stack(status);
    if (timing == ECFAST_TIMING_CHANGED) {
#if ECFAST_AARCH64
        __asm__ volatile("msr s3_3_c4_c2_5, xzr" : : : "memory");
#endif
    }
    return status;
}

#endif
