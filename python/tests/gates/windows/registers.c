/* SPDX-License-Identifier: MPL-2.0 */

/*
 * Steps through each function that routines.h lists, and has Windows unwind from every instruction.
 * Prints its name, whether it kept the caller's registers, how many instructions it ran, and from
 * how many of them the unwinder did not recover the caller's registers and stack.
 */

#include "probe.h"

#ifdef _WIN64

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>

#include "routines.h"

enum { TRAP_FLAG = 0x100, MAX_FRAMES = 8, TABLE_ENTRIES = 3 };

#define DECLARE(name) void name(void);
ROUTINES(DECLARE)

#define LIST(name) { #name, name },
static const struct {
    const char *name;
    void (*function)(void);
} routines[] = { ROUTINES(LIST) };

static probe current;
static kept_registers given;
static unsigned steps, lost;

static bool
unwinds(CONTEXT context)
{
    for (int frame = 0; frame < MAX_FRAMES && context.Rip != (DWORD64)probe_return; frame++) {
        DWORD64 base, establisher;
        void *handler_data;
        RUNTIME_FUNCTION *entry = RtlLookupFunctionEntry(context.Rip, &base, NULL);
        if (entry != NULL) {
            RtlVirtualUnwind(UNW_FLAG_NHANDLER, base, context.Rip, entry, &context, &handler_data,
                             &establisher, NULL);
        } else if (frame == 0) { /* only a leaf may have no entry */
            context.Rip = *(DWORD64 *)context.Rsp;
            context.Rsp += 8;
        }
    }
    kept_registers found = { { context.Rbx, context.Rbp, context.Rsi, context.Rdi, context.R12,
                               context.R13, context.R14, context.R15 } };
    memcpy(found.vectors, &context.FltSave.XmmRegisters[6], sizeof(found.vectors));
    return context.Rip == (DWORD64)probe_return && context.Rsp == current.stack_pointer &&
           memcmp(&found, &given, sizeof(given)) == 0;
}

static LONG CALLBACK
on_step(EXCEPTION_POINTERS *exception)
{
    CONTEXT *context = exception->ContextRecord;
    if (exception->ExceptionRecord->ExceptionCode != EXCEPTION_SINGLE_STEP) {
        ExitProcess(1);
    }
    if (context->Rip != (DWORD64)probe_return) {
        steps++;
        lost += !unwinds(*context);
        context->EFlags |= TRAP_FLAG;
    }
    return EXCEPTION_CONTINUE_EXECUTION;
}

int
main(void)
{
    /* These may be the slots of lanes, and the rows of a linear map. */
    static __attribute__((aligned(64))) uint64_t state[1 << 12], argument[1 << 15];
    for (size_t i = 0; i < sizeof(given); i++) {
        ((uint8_t *)&given)[i] = (uint8_t)(i + 1);
    }
    AddVectoredExceptionHandler(1, on_step);
    for (size_t i = 0; i < sizeof(routines) / sizeof(routines[0]); i++) {
        current = (probe){ .function = routines[i].function,
                           .arguments = { (uint64_t)state, (uint64_t)argument, TABLE_ENTRIES, 1 },
                           .flags = TRAP_FLAG,
                           .kept = given };
        steps = lost = 0;
        probe_call(&current);
        printf("%s %d %u %u\n", routines[i].name, memcmp(&current.kept, &given, sizeof(given)) == 0,
               steps, lost);
    }
    return 0;
}

#endif
