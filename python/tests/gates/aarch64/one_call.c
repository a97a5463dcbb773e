/* SPDX-License-Identifier: MPL-2.0 */

/*
 * one_call CURVE BACKEND FUNCTION FAULT SAMPLE
 *
 * Calls one function of the core on one of four sets of secrets, between mark_start and mark_end.
 * FAULT is one of planted.h's.
 */

#include <string.h>
#include <sys/auxv.h>

#include "../../evidence/planted.h"
#include "ecfast_montgomery_batch.h"
#include "ecfast_number.h"
#include "ecfast_rfc6979.h"

static volatile int mark;
static uint8_t order[ECFAST_MAX_ORDER_BYTES];

#ifdef __aarch64__
/* qemu 7.2 has DIT and does not report it, so the linker's --wrap does, if REPORT_DIT is set. */
unsigned long __real_getauxval(unsigned long type);

unsigned long
__wrap_getauxval(unsigned long type)
{
    return __real_getauxval(type) | (type == AT_HWCAP && getenv("REPORT_DIT") ? HWCAP_DIT : 0);
}
#endif

static ECFAST_NOINLINE void
mark_start(void)
{
    mark = 1;
}

static ECFAST_NOINLINE void
mark_end(void)
{
    mark = 2;
}

static ecfast_status
run_rfc6979_nonce(const call *c)
{
    ecfast_rfc6979_nonce(c->curve, c->cpu, c->at[NONCE], order, ecfast_hash_at(0), c->at[KEY],
                         c->at[DIGEST], c->size[DIGEST], NULL, NULL, 0, 0);
    return ECFAST_OK;
}

/* The keys are arbitrary twice, and then 1 and n - 2. */
static void
make_operands(const ecfast_curve *curve, ecfast_cpu cpu, operands *values, unsigned sample)
{
    size_t length = ecfast_order_bytes(curve);
    uint32_t seed = sample;
    for (int slot = KEY; slot <= DIGEST; slot++) {
        for (size_t i = 2; i < sizeof(values->slot[slot]); i++) {
            seed = seed * 1664525U + 1013904223U;
            values->slot[slot][i] = (uint8_t)(seed >> 24);
        }
    }
    if (sample >= 2) {
        ecfast_number k = { sample - 1 };
        if (sample == 3) {
            ecfast_number_sub(k, curve->order.value, k, curve->order.words);
        }
        ecfast_number_to_bytes(values->slot[KEY], length, k);
    }
    const uint8_t *blinding = values->slot[BLINDING];
    ecfast_mul_base(curve, cpu, values->slot[POINT], values->slot[KEY], blinding);
    ecfast_mul_base(curve, cpu, values->slot[PEER], values->slot[NONCE], blinding);
    ecfast_point_compress(curve, cpu, values->slot[COMPRESSED], values->slot[POINT]);
    values->slot[MEMBER][0] = values->slot[OTHER_MEMBER][0] = 4;
    memcpy(values->slot[MEMBER] + 1, values->slot[PEER], 2 * ecfast_field_bytes(curve));
    memcpy(values->slot[OTHER_MEMBER] + 1, values->slot[POINT], 2 * ecfast_field_bytes(curve));
    ecfast_number_to_bytes(order, length, curve->order.value);
}

/* Any core can run either back end for prime fields. */
static ecfast_cpu
cpu_for(const char *backend)
{
    ecfast_cpu narrow = strcmp(backend, "aarch64-neon") == 0 ? ECFAST_CPU_NARROW : 0;
    return (ecfast_detect_cpu() & ~ECFAST_CPU_NARROW) | narrow;
}

/* On the first Montgomery curve of the build. */
static ecfast_status
call_montgomery(const char *backend, const char *function, unsigned sample)
{
    enum { BYTES = ECFAST_MAX_FIELD_BYTES + 1, ITEMS = 2 };
    const ecfast_montgomery_curve *curve = ecfast_montgomery_at(0);
    const ecfast_cpu cpu = strcmp(backend, "portable64") == 0 ? 0 : cpu_for(backend);
    uint8_t key[ITEMS * BYTES], peer[ITEMS * BYTES];
    uint8_t prepared[ITEMS * 3 * BYTES], out[ITEMS * 3 * BYTES];
    const uint8_t *const messages[ITEMS] = { peer, peer };
    const size_t lengths[ITEMS] = { sizeof(uint64_t), sizeof(uint64_t) };
    ecfast_status each[ITEMS];
    ecfast_status status;

    REQUIRE(strcmp(ecfast_montgomery_backend_name(curve, cpu), backend) == 0);
    memset(key, (int)(sample * 0x55), sizeof(key));
    REQUIRE(ecfast_xdh_public_key_many(curve, cpu, each, peer, key, ITEMS) == ECFAST_OK);
    REQUIRE(ecfast_eddsa_prepare_many(curve, cpu, each, prepared, key, ITEMS) == ECFAST_OK);

#define CALL_IF_NAMED(name, ...)                                                                   \
    if (strcmp(function, #name) == 0) {                                                            \
        mark_start();                                                                              \
        status = ecfast_##name(curve, cpu, __VA_ARGS__);                                           \
        mark_end();                                                                                \
        return status;                                                                             \
    }
    CALL_IF_NAMED(xdh_public_key, out, key)
    CALL_IF_NAMED(xdh, out, key, peer)
    CALL_IF_NAMED(eddsa_prepare, out, key)
    CALL_IF_NAMED(eddsa_public_key, out, key)
    CALL_IF_NAMED(eddsa_sign, out, key, peer, sizeof(uint64_t), NULL)
    CALL_IF_NAMED(eddsa_sign_prepared, out, prepared, peer, sizeof(uint64_t), NULL)
    CALL_IF_NAMED(xdh_public_key_many, each, out, key, ITEMS)
    CALL_IF_NAMED(xdh_many, each, out, key, peer, ITEMS)
    CALL_IF_NAMED(eddsa_prepare_many, each, out, key, ITEMS)
    CALL_IF_NAMED(eddsa_sign_prepared_many, each, out, prepared, messages, lengths, NULL, ITEMS)
    abort();
}

int
main(int argc, char **argv)
{
    REQUIRE(argc == 6);
    const unsigned sample = (unsigned)strtoul(argv[5], NULL, 10);
    if (strcmp(argv[1], ecfast_montgomery_name(ecfast_montgomery_at(0))) == 0) {
        return (int)call_montgomery(argv[2], argv[3], sample);
    }
    const ecfast_curve *curve = curve_named(argv[1]);
    const ecfast_cpu cpu = cpu_for(argv[2]);
    operands values = { .digest_length = 32 };
    make_operands(curve, cpu, &values, sample);

    int is_nonce = strcmp(argv[3], "rfc6979_nonce") == 0;
    call subject = call_open(curve, argv[2], is_nonce ? "ecdsa_sign" : argv[3], &values);
    subject.run = is_nonce ? run_rfc6979_nonce : subject.run;
    REQUIRE((subject.cpu & ~cpu) == 0);
    subject.cpu |= cpu & ECFAST_CPU_DIT;
    plant(&subject, argv[4]);
    REQUIRE(call_load(&subject, &values) == ECFAST_OK);

    mark_start();
    ecfast_status status = subject.run(&subject);
    mark_end();
    call_close(&subject);
    return (int)status;
}
