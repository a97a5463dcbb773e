/* SPDX-License-Identifier: MPL-2.0 */
/*
 * Not every compiler has arrays of variable length, and some divide to align one. So there is a
 * function for each size of frame, and a call takes the smallest that will do.
 */

#include "ecfast_scratch.h"

#include "ecfast_limits.h"

/* clang-format off */
#define EACH_FRAME_SIZE(X) \
    X(512) X(1024) X(1536) X(2048) X(3072) X(4096) X(5120) X(6144) X(7168) X(8192) X(9216) \
    X(10240) X(11264) X(12288) X(13312) X(14336) X(15360) X(16384) X(17408) \
    X(ECFAST_MAX_SCRATCH_BYTES)
/* clang-format on */

#define DEFINE_FRAME(size)                                                                         \
    static ECFAST_NOINLINE void frame_of_##size(ecfast_scratch_user *use, void *argument)          \
    {                                                                                              \
        ECFAST_CACHE_ALIGNED union {                                                               \
            ecfast_word words[(size) / sizeof(ecfast_word)];                                       \
            int16_t digits[(size) / sizeof(int16_t)];                                              \
        } scratch;                                                                                 \
        use(argument, scratch.words);                                                              \
    }
EACH_FRAME_SIZE(DEFINE_FRAME)

#define LIST_FRAME(size) { size, frame_of_##size },
static const struct {
    size_t bytes;
    void (*enter)(ecfast_scratch_user *use, void *argument);
} scratch_frames[] = { EACH_FRAME_SIZE(LIST_FRAME) };

void
ecfast_with_scratch(size_t bytes, ecfast_scratch_user *use, void *argument)
{
    size_t i = 0;
    while (scratch_frames[i].bytes < bytes) {
        i++;
    }
    scratch_frames[i].enter(use, argument);
}
