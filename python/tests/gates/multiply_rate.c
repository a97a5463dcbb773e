/* SPDX-License-Identifier: MPL-2.0 */

/* Prints the ticks that a mulx, a pclmulqdq and a vpmuludq take in a stream of independent ones. */

#include <stdint.h>
#include <stdio.h>

#include "ecperf_counter.h"

#define STREAM 256
#define REPEATS 200
#define TRIES 2000

static void
mulx_stream(void)
{
    __asm__ volatile(".rept 256; mulx %%rsi, %%rax, %%rcx; .endr" ::: "rax", "rcx");
}

static void
pclmulqdq_stream(void)
{
    __asm__ volatile(".rept 256; vpclmulqdq $0, %%xmm1, %%xmm2, %%xmm0; .endr" ::: "xmm0");
}

static void
vpmuludq_stream(void)
{
    __asm__ volatile(".rept 256; vpmuludq %%ymm1, %%ymm2, %%ymm0; .endr; vzeroupper" ::: "xmm0");
}

static double
least_ticks(void (*stream)(void))
{
    uint64_t least = UINT64_MAX;
    for (int try = 0; try < TRIES; try++) {
        uint64_t start = ecperf_counter_read();
        for (int i = 0; i < REPEATS; i++) {
            stream();
        }
        uint64_t ticks = ecperf_counter_read() - start;
        least = ticks < least ? ticks : least;
    }
    return (double)least / (STREAM * REPEATS);
}

int
main(void)
{
    printf("%f %f %f\n", least_ticks(mulx_stream), least_ticks(pclmulqdq_stream),
           least_ticks(vpmuludq_stream));
    return 0;
}
