/* SPDX-License-Identifier: MPL-2.0 */

/*
 * stack CURVE SCHEME PASSES
 *
 * Times the core with the stack at each aligned place in a page. For each operation it prints the
 * name, the back end, the counter's unit, and then the median at each place, from the lowest up.
 * SCHEME is xdh or eddsa for a Montgomery or Edwards curve. Any other curve gets ECDH and ECDSA.
 *
 * A pass visits every place once, so a busy moment of the machine slows them all alike. No timed
 * call asks the system for anything, so that builds for different systems can be compared.
 */

#include <stdio.h>
#include <string.h>

#include "core.h"
#include "ecfast_host.h"
#include "ecfast_montgomery.h"
#include "ecperf_counter.h"

enum { PAGE_BYTES = 4096, STACK_ALIGNMENT = 16, PLACES = PAGE_BYTES / STACK_ALIGNMENT };

static ecfast_cpu cpu;
static const ecfast_curve *curve;
static const ecfast_montgomery_curve *montgomery;

/* Each operation leaves what the later ones read. */
static uint8_t key[ECPERF_MAX_BYTES], nonce[ECPERF_MAX_BYTES], digest[ECPERF_DIGEST_BYTES];
static uint8_t blinding[ECPERF_MAX_BYTES], public_key[2 * ECPERF_MAX_BYTES];
static uint8_t secret[ECPERF_MAX_BYTES], signature[ECPERF_MAX_BYTES];

static ecfast_status
keygen(void)
{
    return ecfast_mul_base(curve, cpu, public_key, key, blinding);
}

static ecfast_status
derive(void)
{
    return ecfast_ecdh(curve, cpu, secret, nonce, public_key, blinding);
}

static ecfast_status
sign(void)
{
    return ecfast_ecdsa_sign(curve, cpu, signature, key, nonce, digest, sizeof(digest), blinding);
}

static ecfast_status
verify(void)
{
    return ecfast_ecdsa_verify_vartime(curve, cpu, signature, public_key, digest, sizeof(digest));
}

static ecfast_status
xdh_keygen(void)
{
    return ecfast_xdh_public_key(montgomery, cpu, public_key, key);
}

static ecfast_status
xdh_derive(void)
{
    return ecfast_xdh(montgomery, cpu, secret, nonce, public_key);
}

static ecfast_status
eddsa_keygen(void)
{
    return ecfast_eddsa_prepare(montgomery, cpu, secret, key);
}

static ecfast_status
eddsa_sign(void)
{
    return ecfast_eddsa_sign_prepared(montgomery, cpu, signature, secret, digest, sizeof(digest),
                                      NULL);
}

static ecfast_status
eddsa_verify(void)
{
    const uint8_t *signer = secret + 2 * ecfast_eddsa_bytes(montgomery);
    return ecfast_eddsa_verify_vartime(montgomery, cpu, signature, signer, digest, sizeof(digest),
                                       NULL);
}

typedef ecfast_status operation(void);

static operation *const operations[][ECPERF_OPERATIONS] = {
    [ECPERF_WEIERSTRASS] = { keygen, derive, sign, verify },
    [ECPERF_XDH] = { xdh_keygen, xdh_derive, NULL, NULL },
    [ECPERF_EDDSA] = { eddsa_keygen, NULL, eddsa_sign, eddsa_verify },
};

static void
require(bool holds, const char *complaint)
{
    if (!holds) {
        fprintf(stderr, "%s\n", complaint);
        exit(ECPERF_EXIT_FAILED);
    }
}

/* Times one call from `depth` bytes further down the stack, and says which place that was. */
static __attribute__((noinline)) uint64_t
time_below(operation *run, size_t depth, size_t *place)
{
    volatile char *padding = __builtin_alloca(depth + STACK_ALIGNMENT);
    *padding = 0;
    *place = (uintptr_t)padding % PAGE_BYTES / STACK_ALIGNMENT;
    uint64_t start = ecperf_counter_read();
    ecfast_status status = run();
    uint64_t ticks = ecperf_counter_read() - start;
    require(status == ECFAST_OK, "the core refused a call");
    return ticks;
}

static void
print_places(operation *run, size_t passes)
{
    uint64_t *samples = calloc(PLACES * passes, sizeof(*samples));
    require(samples != NULL, "out of memory");
    for (size_t pass = 0; pass < passes; pass++) {
        for (size_t depth = 0; depth < PAGE_BYTES; depth += STACK_ALIGNMENT) {
            size_t place;
            uint64_t ticks = time_below(run, depth, &place);
            samples[place * passes + pass] = ticks;
        }
    }
    for (size_t place = 0; place < PLACES; place++) {
        ecperf_stats stats = ecperf_summarize(samples + place * passes, passes);
        printf(" %llu", (unsigned long long)stats.median);
    }
    printf("\n");
    free(samples);
}

static ecperf_kind
choose_curve(const char *name, const char *scheme)
{
    for (size_t i = 0; (montgomery = ecfast_montgomery_at(i)) != NULL; i++) {
        if (strcmp(ecfast_montgomery_name(montgomery), name) == 0) {
            return strcmp(scheme, "xdh") == 0 ? ECPERF_XDH : ECPERF_EDDSA;
        }
    }
    for (size_t i = 0;; i++) {
        curve = ecfast_curve_at(i);
        require(curve != NULL, "this build lacks the curve");
        if (strcmp(ecfast_curve_name(curve), name) == 0) {
            return ECPERF_WEIERSTRASS;
        }
    }
}

int
main(int argc, char **argv)
{
    size_t passes = 0;
    require(argc == 4 && ecperf_parse_count("PASSES", argv[3], ECPERF_MAX_CALLS / PLACES, &passes),
            "Usage: stack CURVE SCHEME PASSES");
    ecperf_kind kind = choose_curve(argv[1], argv[2]);
    cpu = allowed_cpu();

    /* A first byte of zero keeps a scalar below the order. */
    for (size_t i = 1; i < sizeof(key); i++) {
        key[i] = digest[i % sizeof(digest)] = (uint8_t)(i * i * 89);
        nonce[i] = (uint8_t)(i * i * 57);
        blinding[i] = (uint8_t)(i * i * 31);
    }
    for (int i = 0; i < ECPERF_OPERATIONS; i++) {
        if (operations[kind][i]) {
            unsigned work = ecperf_work_of((ecperf_operation)i);
            printf("%s %s %s", ecperf_operation_names[i],
                   montgomery ? ecfast_montgomery_work_backend_name(montgomery, cpu, work)
                              : ecfast_work_backend_name(curve, cpu, work),
                   ecperf_counter_unit);
            print_places(operations[kind][i], passes);
        }
    }
    return ECPERF_EXIT_OK;
}
