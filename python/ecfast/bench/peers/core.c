/* SPDX-License-Identifier: MPL-2.0 */

/*
 * The ecfast core with no host around it, for `ecfast bench --glv`. Only derive and verify
 * are timed: keygen and sign just make their inputs.
 */

#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "ecfast.h"
#include "peer.h"

/* Curves with the endomorphism are prime curves, which take none. */
#define NO_BLINDING NULL

/* The object of a key's ecperf_value. */
typedef struct {
    uint8_t private_key[ECFAST_MAX_ORDER_BYTES];
    uint8_t public_key[2 * ECFAST_MAX_FIELD_BYTES];
} key_pair;

static ecfast_cpu cpu;

static key_pair *
pair_of(ecperf_value *key)
{
    return key->object;
}

static ecfast_cpu
detect_cpu(void)
{
    ecfast_cpu found = 0;
#ifdef __x86_64__
    unsigned int eax, ebx, ecx, edx;
    if (__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx)) {
        found |= ebx & bit_ADX ? ECFAST_CPU_ADX : 0;
        found |= ebx & bit_BMI2 ? ECFAST_CPU_BMI2 : 0;
        found |= __builtin_cpu_supports("avx2") ? ECFAST_CPU_AVX2 : 0;
    }
#endif
    return found;
}

ecperf_library
peer_library(void)
{
    ecperf_library library = { "ecfast core", NULL, NULL, ecperf_compiler };
    return library;
}

bool
peer_find_curve(ecperf_curve *curve)
{
    cpu = detect_cpu();
    for (curve->id = 0; ecfast_curve_at(curve->id); curve->id++) {
        if (strcmp(ecfast_curve_name(ecfast_curve_at(curve->id)), curve->name) == 0) {
            return true;
        }
    }
    return false;
}

static const char *
backend(const ecperf_curve *curve)
{
    return ecfast_backend_name(ecfast_curve_at(curve->id), cpu);
}

/* A session is the ecfast_curve, and is only read. */
static void *
open_session(const ecperf_curve *curve)
{
    return (void *)ecfast_curve_at(curve->id);
}

static void
close_session(void *session)
{
    (void)session;
}

static ecperf_error
error_of(ecfast_status status)
{
    return status == ECFAST_OK ? NULL : "the call was refused";
}

static void
release_key(void *session, void *pair)
{
    (void)session;
    free(pair);
}

static ecperf_error
reserve_key(void *session, ecperf_value *key)
{
    (void)session;
    key->object = malloc(sizeof(key_pair));
    key->release = release_key;
    return key->object ? NULL : "out of memory";
}

static ecperf_error
draw_pair(const ecfast_curve *curve, key_pair *pair)
{
    uint8_t random[ECFAST_MAX_ORDER_BYTES];
    ecfast_status status = ECFAST_RETRY;

    while (status == ECFAST_RETRY && getentropy(random, sizeof(random)) == 0) {
        status =
            ecfast_keygen(curve, cpu, pair->private_key, pair->public_key, random, NO_BLINDING);
    }
    return error_of(status);
}

static ecperf_error
keygen(void *session, ecperf_value *key)
{
    return draw_pair(session, pair_of(key));
}

static ecperf_error
derive(void *session, ecperf_value *secret, ecperf_value *key, ecperf_value *peer)
{
    secret->length = ecfast_field_bytes(session);
    return error_of(ecfast_ecdh(session, cpu, secret->bytes, pair_of(key)->private_key,
                                pair_of(peer)->public_key, NO_BLINDING));
}

static ecperf_error
sign(void *session, ecperf_value *signature, ecperf_value *key, ecperf_value *digest)
{
    key_pair nonce;
    ecperf_error error = draw_pair(session, &nonce);
    if (error) {
        return error;
    }
    return error_of(ecfast_ecdsa_sign(session, cpu, signature->bytes, pair_of(key)->private_key,
                                      nonce.private_key, digest->bytes, digest->length,
                                      NO_BLINDING));
}

static ecperf_error
verify(void *session, ecperf_value *signature, ecperf_value *key, ecperf_value *digest)
{
    return error_of(ecfast_ecdsa_verify_vartime(
        session, cpu, signature->bytes, pair_of(key)->public_key, digest->bytes, digest->length));
}

const ecperf_api peer_api = {
    .name = "ecfast",
    .backend = backend,
    .open = open_session,
    .close = close_session,
    .reserve_key = reserve_key,
    .keygen = keygen,
    .derive = derive,
    .sign = sign,
    .verify = verify,
};
