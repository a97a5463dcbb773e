/* SPDX-License-Identifier: MPL-2.0 */
/* Working memory on the stack, of a size that is known only when a call is made. */

#ifndef ECFAST_SCRATCH_H
#define ECFAST_SCRATCH_H

#include "ecfast_word.h"

/* The scratch is aligned to 64 bytes, and is not cleared. It may hold words and int16_t. */
typedef void ecfast_scratch_user(void *argument, ecfast_word *scratch);

/* Calls `use` with at least so many bytes, which must be no more than ECFAST_MAX_SCRATCH_BYTES. */
ECFAST_HIDDEN void ecfast_with_scratch(size_t bytes, ecfast_scratch_user *use, void *argument);

#endif
