/* SPDX-License-Identifier: MPL-2.0 */

/*
 * driver CHECK BACKEND FAULT SAMPLES
 *
 * For each line "CURVE FUNCTION" of input, puts that function through a check on SAMPLES sets of
 * secrets, and prints "CURVE FUNCTION BACKEND" and the check's figures. See planted.h for FAULT.
 */

#include <string.h>

#include "driver_parts/driver.h"

static check *
check_named(const char *name)
{
    static const struct {
        const char *name;
        check *run;
    } checks[] = {
        { "calls", check_calls },       { "taint", check_taint },
        { "trace", check_trace },       { "steps", check_steps },
        { "operands", check_operands }, { "faults", check_faults },
        { "stack", check_stack },       { "registers", check_registers },
        { "mxcsr", check_mxcsr },       { "blinding", check_blinding },
    };
    size_t i = 0;
    while (strcmp(checks[i].name, name) != 0) {
        i++;
        REQUIRE(i < sizeof(checks) / sizeof(*checks));
    }
    return checks[i].run;
}

int
main(int argc, char **argv)
{
    char name[64];
    char function[64];

    REQUIRE(argc == 5);
    sample_count = strtoul(argv[4], NULL, 10);
    REQUIRE(sample_count > 0 && sample_count <= MAX_SAMPLES);
    while (scanf("%63s %63s", name, function) == 2) {
        const ecfast_curve *curve = curve_named(name);
        make_samples(curve, function);

        call subject = call_open(curve, argv[2], function, &samples[0]);
        plant(&subject, argv[3]);
        printf("%s %s %s", name, function, ecfast_backend_name(subject.curve, subject.cpu));
        check_named(argv[1])(&subject);
        printf("\n");
        call_close(&subject);
    }
    return EXIT_SUCCESS;
}
