/* SPDX-License-Identifier: MPL-2.0 */

/*
 * Works on two sets of secrets: derives a nonce with each hash, then hashes with Streebog, and then
 * signs as the Python package does. For each, it prints how many bytes that were left on the stack
 * differ between the sets. Under Memcheck, the secrets are undefined instead.
 */

#define _XOPEN_SOURCE 600

#include <stdio.h>
#include <string.h>
#include <ucontext.h>
#include <valgrind/memcheck.h>

#include "ecfast_host.h"
#include "ecfast_streebog.h"

enum { STACK_SIZE = 1 << 17, PAINT = 0xa5 };

/* Of secp160r1: it ends mid-byte, and half of all candidates are out of range. */
static const uint8_t order[21] = { 1,    [10] = 1, 0xf4, 0xc8, 0xf9, 0x27,
                                   0xae, 0xd3,     0xca, 0x75, 0x22, 0x57 };

static const ecfast_hash *hash;
static uint8_t secrets[4][64];
static uint8_t stack[STACK_SIZE];

static void (*work)(void);

static void
derive(void)
{
    static uint8_t nonce[sizeof(order)];
    ecfast_rfc6979_nonce(ecfast_curve_at(0), 0, nonce, order, hash, secrets[0], secrets[1], 64,
                         secrets[2], secrets[3], 64, 1);
}

static void
hash_with_streebog(void)
{
    static ecfast_streebog state;
    static uint8_t digest[64];
    ecfast_streebog_start(&state, sizeof(digest));
    ecfast_streebog_add(&state, 0, (const uint8_t *)secrets, sizeof(secrets) - 1);
    ecfast_streebog_digest(&state, 0, digest);
}

static void
sign(void)
{
    static uint8_t signature[2 * sizeof(order)];
    secrets[0][0] = 0;
    ecfast_host_sign_rfc6979(ecfast_curve_at(0), 0, signature, ecfast_ecdsa_sign, order,
                             ecfast_hash_at(0), secrets[0], secrets[1], 64, NULL, NULL, 0, NULL);
}

/* Runs on `stack`, freshly painted, and always from the same registers. */
static void
work_on_stack(int secret)
{
    static ucontext_t inside;
    static ucontext_t outside;
    if (inside.uc_link == NULL) {
        getcontext(&inside);
    }
    memset(secrets, secret, sizeof(secrets));
    memset(stack, PAINT, sizeof(stack));
    inside.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) };
    inside.uc_link = &outside;
    makecontext(&inside, work, 0);
    swapcontext(&outside, &inside);
}

static size_t
bytes_left(void)
{
    static uint8_t first[STACK_SIZE];
    size_t differences = 0;
    work_on_stack(0x11);
    memcpy(first, stack, sizeof(stack));
    work_on_stack(0xee);
    for (size_t at = 0; at < STACK_SIZE; at++) {
        differences += stack[at] != first[at];
    }
    return differences;
}

static size_t
secret_branches_and_addresses(void)
{
    unsigned before = VALGRIND_COUNT_ERRORS;
    VALGRIND_MAKE_MEM_UNDEFINED(secrets, sizeof(secrets));
    work();
    return VALGRIND_COUNT_ERRORS - before;
}

/* For the linker's --wrap, to show that the checks can fail. */
/* NOLINTBEGIN(misc-use-internal-linkage) */
ecfast_status
__wrap_ecfast_wipe_stack(ecfast_status status)
{
    return status;
}

ecfast_status
__wrap_ecfast_scalar_check(const ecfast_curve *curve, const uint8_t *scalar)
{
    return memcmp(scalar, order, ecfast_order_bytes(curve)) < 0 ? ECFAST_OK : ECFAST_BAD_SCALAR;
}
/* NOLINTEND(misc-use-internal-linkage) */

static void
examine(void (*chosen)(void))
{
    work = chosen;
    printf("%zu\n", RUNNING_ON_VALGRIND ? secret_branches_and_addresses() : bytes_left());
}

int
main(void)
{
    for (size_t i = 0; (hash = ecfast_hash_at(i)) != NULL; i++) {
        examine(derive);
    }
    examine(hash_with_streebog);
    examine(sign);
    return 0;
}
