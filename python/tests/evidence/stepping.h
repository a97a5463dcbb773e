/* SPDX-License-Identifier: MPL-2.0 */

/* Runs a call one instruction at a time on the real CPU, which Valgrind and qemu cannot replace. */

#ifndef STEPPING_H
#define STEPPING_H

#include "call.h"

#if defined(__x86_64__) && defined(__linux__)

#include <signal.h>
#include <string.h>

/* What stepping.py reads: r8 to r15, rdi, rsi, rbp, rbx, rdx, rax, rcx, rsp and rip; and code. */
typedef struct {
    uint64_t registers[17];
    uint8_t code[16];
} step;

enum { MOST_STEPS = 1 << 23, TRAP_FLAG = 0x100 };

static step *steps_taken;
static volatile size_t step_count;

static void
on_step(int number, siginfo_t *about, void *context)
{
    (void)number, (void)about;
    REQUIRE(step_count < MOST_STEPS);
    step *next = &steps_taken[step_count++];
    memcpy(next->registers, &((ucontext_t *)context)->uc_mcontext, sizeof(next->registers));
    const void *instruction = (const void *)next->registers[16]; /* NOLINT(*-no-int-to-ptr) */
    memcpy(next->code, instruction, sizeof(next->code));
}

/* A function of its own, since the compiler may keep values just below a leaf's stack pointer. */
static ECFAST_NOINLINE void
set_trap_flag(uint64_t flag)
{
    __asm__ volatile("pushfq; andq %0, (%%rsp); orq %1, (%%rsp); popfq"
                     :
                     : "i"(~TRAP_FLAG), "r"(flag)
                     : "cc", "memory");
}

/* Writes the steps to the file, and returns their number. */
static size_t
step_through(const call *subject, FILE *file)
{
    struct sigaction action = { .sa_sigaction = on_step, .sa_flags = SA_SIGINFO };
    steps_taken = malloc(MOST_STEPS * sizeof(step));
    step_count = 0;
    REQUIRE(steps_taken != NULL && sigaction(SIGTRAP, &action, NULL) == 0);
    set_trap_flag(TRAP_FLAG);
    ecfast_status status = subject->run(subject);
    set_trap_flag(0);
    REQUIRE(status == ECFAST_OK &&
            fwrite(steps_taken, sizeof(step), step_count, file) == step_count);
    free(steps_taken);
    return step_count;
}

#else

static size_t
step_through(const call *subject, FILE *file)
{
    (void)subject, (void)file;
    REQUIRE(!"only x86-64 Linux can step");
    return 0;
}

#endif

#endif
