/* SPDX-License-Identifier: MPL-2.0 */

/* Prints the fewest ticks that each main operation takes on each curve, on Windows or on Linux. */

#include "../../python/tests/evidence/call.h"
#include "ecfast_host.h"

#ifdef __x86_64__

enum { CALLS = 128, LINE_BYTES = 64, PAGE_BYTES = 4096 };

/*
 * The time depends on where in a page the stack lies, which Linux draws anew for each run and Wine
 * does not. So both try every place.
 */
static ECFAST_NOINLINE unsigned long long
ticks_below(const call *subject, size_t depth)
{
    volatile char *padding = __builtin_alloca(depth + 1);
    *padding = 0;
    unsigned long long start = __builtin_ia32_rdtsc();
    REQUIRE(subject->run(subject) == ECFAST_OK);
    return __builtin_ia32_rdtsc() - start;
}

int
main(void)
{
    /* Each leaves the operands that the later ones need. */
    static const char *const functions[] = { "mul_base", "ecdh", "ecdsa_sign",
                                             "ecdsa_verify_vartime" };
    const ecfast_cpu cpu = ecfast_host_cpu();
    for (size_t index = 0; ecfast_curve_at(index) != NULL; index++) {
        const ecfast_curve *curve = ecfast_curve_at(index);
        operands values = { .digest_length = 32 };
        for (size_t i = 2; i < ecfast_order_bytes(curve); i++) {
            values.slot[KEY][i] = values.slot[DIGEST][i] = (uint8_t)(i * i * 89);
            values.slot[NONCE][i] = (uint8_t)(i * i * 57);
        }
        REQUIRE(ecfast_mul_base(curve, cpu, values.slot[PEER], values.slot[NONCE],
                                values.slot[BLINDING]) == ECFAST_OK);
        for (size_t i = 0; i < sizeof(functions) / sizeof(functions[0]); i++) {
            call subject = call_open(curve, ecfast_backend_name(curve, cpu), functions[i], &values);
            unsigned long long fewest = ~0ULL;
            call_load(&subject, &values);
            for (size_t calls = 0; calls < CALLS; calls++) {
                unsigned long long ticks = ticks_below(&subject, calls * LINE_BYTES % PAGE_BYTES);
                fewest = ticks < fewest ? ticks : fewest;
            }
            call_store(&subject, &values);
            call_close(&subject);
            printf("%s %s %llu\n", ecfast_curve_name(curve), functions[i], fewest);
        }
    }
    return 0;
}

#endif
