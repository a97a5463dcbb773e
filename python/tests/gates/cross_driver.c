/* SPDX-License-Identifier: MPL-2.0 */

/*
 * Calls the core as a host would, on the back end that this CPU gets. A line of input is a curve,
 * a function and every slot of call.h in hexadecimal; a line of output is the back end, the status
 * and the slots. An argument gives the ecfast_cpu bits to keep: 0 forces the portable code.
 */

#include <string.h>

#include "../evidence/call.h"
#include "ecfast_host.h"

/* A value that is shorter than its slot is followed by zeros. */
static int
read_slots(operands *values)
{
    memset(values->slot, 0, sizeof(values->slot));
    for (int slot = 0; slot < SLOTS; slot++) {
        char text[1024];
        if (scanf("%1023s", text) != 1) {
            return 0;
        }
        size_t length = strlen(text) / 2;
        REQUIRE(length <= sizeof(values->slot[slot]));
        for (size_t i = 0; i < length; i++) {
            char digits[3] = { text[2 * i], text[2 * i + 1] };
            values->slot[slot][i] = (uint8_t)strtoul(digits, NULL, 16);
        }
    }
    return 1;
}

int
main(int argc, char **argv)
{
    ecfast_cpu cpu = ecfast_host_cpu() & (argc > 1 ? (ecfast_cpu)strtoul(argv[1], NULL, 10) : ~0U);
    operands values = { .digest_length = 64, .terms = 2 };
    char curve[64];
    char function[64];
    while (scanf("%63s %63s", curve, function) == 2 && read_slots(&values)) {
        const char *backend = ecfast_backend_name(curve_named(curve), cpu);
        printf("%s %d", backend, (int)call_once(curve, backend, function, &values));
        for (int slot = 0; slot < SLOTS; slot++) {
            for (size_t i = 0; i < sizeof(values.slot[slot]); i++) {
                printf(i == 0 ? " %02x" : "%02x", values.slot[slot][i]);
            }
        }
        printf("\n");
    }
    return 0;
}
