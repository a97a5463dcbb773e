/* SPDX-License-Identifier: MPL-2.0 */
/* The checks that run a call once on each sample, for a tool or the caller to look at. */

#define _XOPEN_SOURCE 600

#include <string.h>
#include <valgrind/memcheck.h>

#include "../stepping.h"
#include "driver.h"

/* Plain calls, for the sanitizers. Prints their number. */
void
check_calls(call *subject)
{
    for (size_t i = 0; i < sample_count; i++) {
        call_load(subject, &samples[i]);
        REQUIRE(subject->run(subject) == ECFAST_OK);
    }
    printf(" %zu", sample_count);
}

/* Under Memcheck. Prints how often a branch or an address depended on an operand. */
void
check_taint(call *subject)
{
    REQUIRE(RUNNING_ON_VALGRIND);
    unsigned before = VALGRIND_COUNT_ERRORS;
    for (size_t i = 0; i < sample_count; i++) {
        call_load(subject, &samples[i]);
        for (int slot = 0; slot < SLOTS; slot++) {
            VALGRIND_MAKE_MEM_UNDEFINED(subject->at[slot], subject->size[slot]);
        }
        if (subject->tables != NULL) {
            VALGRIND_MAKE_MEM_UNDEFINED(subject->tables, subject->tables_size);
        }
        REQUIRE(subject->run(subject) == ECFAST_OK);
    }
    printf(" %u", VALGRIND_COUNT_ERRORS - before);
}

/* Never inlined, so that every sample passes through the same instructions of the driver too. */
static ECFAST_NOINLINE ecfast_status
run_between_marks(const call *subject)
{
    VALGRIND_PRINTF("begin\n");
    ecfast_status status = subject->run(subject);
    VALGRIND_PRINTF("end\n");
    return status;
}

/* Under Lackey, whose log is the result. */
void
check_trace(call *subject)
{
    for (size_t i = 0; i < sample_count; i++) {
        call_load(subject, &samples[i]);
        REQUIRE(run_between_marks(subject) == ECFAST_OK);
    }
}

/* Writes every step of each call to the file that TEST_STEPS names. Prints each call's steps. */
void
check_steps(call *subject)
{
    const char *path = getenv("TEST_STEPS");
    FILE *file = path != NULL ? fopen(path, "wb") : NULL;
    REQUIRE(file != NULL);
    for (size_t i = 0; i < sample_count; i++) {
        call_load(subject, &samples[i]);
        printf(" %zu", step_through(subject, file));
    }
    REQUIRE(fclose(file) == 0);
}

static void
print_slots(const call *subject)
{
    for (int slot = 0; slot < SLOTS; slot++) {
        printf(" %zu", subject->size[slot]);
        for (size_t at = 0; at < subject->size[slot]; at++) {
            printf(" %u", subject->at[slot][at]);
        }
    }
}

/* For an emulator. Prints each slot's size and bytes, before and after the call on each sample. */
void
check_operands(call *subject)
{
    for (size_t i = 0; i < sample_count; i++) {
        call_load(subject, &samples[i]);
        print_slots(subject);
        REQUIRE(subject->run(subject) == ECFAST_OK);
        print_slots(subject);
    }
}

/* Prints how many calls reported a fault and wrote nothing. */
void
check_faults(call *subject)
{
    size_t withheld = 0;
    for (size_t i = 0; i < sample_count; i++) {
        static operands after;
        after = samples[i];
        call_load(subject, &samples[i]);
        ecfast_status status = subject->run(subject);
        call_store(subject, &after);
        withheld +=
            status == ECFAST_FAULT && memcmp(after.slot, samples[i].slot, sizeof(after.slot)) == 0;
    }
    printf(" %zu", withheld);
}
