/* SPDX-License-Identifier: MPL-2.0 */

/*
 * Runs kernels for a test, in a process of its own so that it may be under an emulator. A request
 * is a kernel's index, two sizes and the inputs; the reply is the output.
 */

#include <stdint.h>
#include <stdio.h>

#include "ecfast_word.h"

extern void (*const kernels[])(ecfast_word *output, const ecfast_word *inputs);

int
main(void)
{
    struct {
        uint8_t kernel_low, kernel_high, element_bytes, inputs;
    } request;
    ecfast_word inputs[256];
    ecfast_word output[64];
    while (fread(&request, sizeof(request), 1, stdin) == 1) {
        if (request.inputs > 4 ||
            fread(inputs, request.element_bytes, request.inputs, stdin) != request.inputs) {
            return 1;
        }
        /* NOLINTNEXTLINE(*ArrayBound): the test wrote both the table and the index */
        kernels[request.kernel_high << 8 | request.kernel_low](output, inputs);
        fwrite(output, request.element_bytes, 1, stdout);
        fflush(stdout);
    }
    return 0;
}
