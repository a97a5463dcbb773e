/* SPDX-License-Identifier: MPL-2.0 */

/* Calls a function on Windows x64 with every register that it must keep under the test's control.
 */

#ifndef PROBE_H
#define PROBE_H

#include <stdint.h>

typedef struct {
    uint64_t general[8];     /* rbx, rbp, rsi, rdi, r12 to r15 */
    uint64_t vectors[10][2]; /* xmm6 to xmm15 */
} kept_registers;

/* probe.S has these offsets. */
typedef struct {
    void (*function)(void);
    uint64_t arguments[4];
    uint64_t flags; /* set for the call; the trap flag raises an exception at each instruction */
    void *stack;    /* the top of another stack, aligned to 16 bytes, or NULL for this one */
    uint64_t stack_pointer; /* written: its value just before the call */
    kept_registers kept;    /* loaded before the call, and stored after it */
} probe;

void probe_call(probe *self);

/* Where the function returns to. */
extern const char probe_return[];

#endif
