/* SPDX-License-Identifier: MPL-2.0 */

/* Runs a fuzz target on the files that its arguments name, with a compiler that lacks libFuzzer. */

#include "fuzz.h"

#include "call.h"

int
main(int argc, char **argv)
{
    LLVMFuzzerInitialize(&argc, &argv);
    for (int i = 1; i < argc; i++) {
        uint8_t data[4096];
        FILE *file = fopen(argv[i], "rb");
        REQUIRE(file != NULL);
        LLVMFuzzerTestOneInput(data, fread(data, 1, sizeof(data), file));
        fclose(file);
    }
    return EXIT_SUCCESS;
}

/* A planted fault: linked with --wrap=ecfast_field_equal, all points and signatures are valid. */
ecfast_word
__wrap_ecfast_field_equal(const ecfast_context *context, /* NOLINT(misc-use-internal-linkage) */
                          const ecfast_word *x, const ecfast_word *y)
{
    (void)context;
    (void)x;
    (void)y;
    return ~(ecfast_word)0;
}
