/* SPDX-License-Identifier: MPL-2.0 */

/* As much of POSIX's header as the stack check of the tests' driver uses, for Windows. */

#ifndef UCONTEXT_H
#define UCONTEXT_H

#include <stddef.h>

#include "probe.h"

typedef struct {
    void *ss_sp;
    size_t ss_size;
} stack_t;

typedef struct ucontext {
    stack_t uc_stack;
    struct ucontext *uc_link;
    void (*function)(void);
} ucontext_t;

static inline int
getcontext(ucontext_t *context)
{
    *context = (ucontext_t){ 0 };
    return 0;
}

static inline void
makecontext(ucontext_t *context, void (*function)(void), int arguments)
{
    (void)arguments;
    context->function = function;
}

/* Runs the function to its end, with zeros in the registers that it may save. */
static inline int
swapcontext(const ucontext_t *from, const ucontext_t *to)
{
    probe self = { .function = to->function,
                   .stack = (char *)to->uc_stack.ss_sp + to->uc_stack.ss_size };
    probe_call(&self);
    return to->uc_link == from ? 0 : -1;
}

#endif
