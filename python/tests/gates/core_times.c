/* SPDX-License-Identifier: MPL-2.0 */

/*
 * core_times CURVE BACKEND FUNCTION LEAK
 *
 * Times one function of ecfast_montgomery.h on each private key of the input, and prints the
 * ticks. A key has ecfast_eddsa_bytes() bytes, of which XDH takes the first. If LEAK is 1,
 * each call also branches on every bit of its key.
 */

#include <string.h>

#include "../evidence/call.h"
#include "ecperf_counter.h"

static volatile unsigned sink;

int
main(int argc, char **argv)
{
    REQUIRE(argc == 5);
    operands values = { .digest_length = 32, .slot[PEER] = { 9 } };
    call subject = call_open(curve_named(argv[1]), argv[2], argv[3], &values);
    size_t length = subject.size[KEY];
    size_t leaked_bits = strcmp(argv[4], "1") == 0 ? 8 * length : 0;

    while (fread(values.slot[KEY], length, 1, stdin) == 1) {
        memcpy(values.slot[XDH_KEY], values.slot[KEY], length);
        memcpy(values.slot[PREPARED], values.slot[KEY], length); /* as the scalar itself */
        call_load(&subject, &values);
        uint64_t start = ecperf_counter_read();
        for (size_t bit = 0; bit < leaked_bits; bit++) {
            if (values.slot[KEY][bit / 8] >> bit % 8 & 1) {
                sink = 1;
            }
        }
        ecfast_status status = subject.run(&subject);
        printf("%llu\n", (unsigned long long)(ecperf_counter_read() - start));
        REQUIRE(status == ECFAST_OK);
    }
    call_close(&subject);
    return EXIT_SUCCESS;
}
