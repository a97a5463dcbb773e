/* SPDX-License-Identifier: MPL-2.0 */

/*
 * XDH and EdDSA in the ecfast core. A private key comes from the operating system within the timed
 * call, and an EdDSA key is prepared there too.
 */

#include <string.h>
#include <sys/random.h>

#include "core.h"
#include "ecfast_host.h"
#include "ecfast_montgomery.h"
#include "peer.h"

/* Ed448's. A key's ecperf_value holds the public key, and has the secret part as its object. */
enum { MAX_KEY_BYTES = 57 };

static const struct {
    const char *name;
    const char *curve;
} standard[] = {
    { "X25519", "Curve25519" },
    { "Ed25519", "Curve25519" },
    { "X448", "Curve448" },
    { "Ed448", "edwards448" },
};

static ecfast_cpu cpu;

static const char *
backend(const ecperf_curve *curve, ecperf_operation operation)
{
    return ecfast_montgomery_work_backend_name(ecfast_montgomery_at(curve->id), cpu,
                                               ecperf_work_of(operation));
}

/* A session is the ecfast_montgomery_curve, and is only read. */
static void *
open_session(const ecperf_curve *curve)
{
    return (void *)ecfast_montgomery_at(curve->id);
}

static ecperf_error
xdh_keygen(void *session, ecperf_value *key)
{
    key->length = ecfast_xdh_bytes(session);
    if (getentropy(key->object, key->length) != 0) {
        return "the system gave no randomness";
    }
    return error_of(ecfast_xdh_public_key(session, cpu, key->bytes, key->object));
}

static ecperf_error
derive(void *session, ecperf_value *secret, ecperf_value *key, ecperf_value *peer)
{
    secret->length = key->length;
    return error_of(ecfast_xdh(session, cpu, secret->bytes, key->object, peer->bytes));
}

static ecperf_error
eddsa_keygen(void *session, ecperf_value *key)
{
    uint8_t private_key[MAX_KEY_BYTES];
    uint8_t *prepared = key->object;

    key->length = ecfast_eddsa_bytes(session);
    if (getentropy(private_key, key->length) != 0) {
        return "the system gave no randomness";
    }
    ecfast_status status = ecfast_eddsa_prepare(session, cpu, prepared, private_key);
    memcpy(key->bytes, prepared + 2 * key->length, key->length);
    return error_of(status);
}

static ecperf_error
sign(void *session, ecperf_value *signature, ecperf_value *key, ecperf_value *message)
{
    return error_of(ecfast_eddsa_sign_prepared(session, cpu, signature->bytes, key->object,
                                               message->bytes, message->length, NULL));
}

static ecperf_error
verify(void *session, ecperf_value *signature, ecperf_value *key, ecperf_value *message)
{
    return error_of(ecfast_eddsa_verify_vartime(session, cpu, signature->bytes, key->bytes,
                                                message->bytes, message->length, NULL));
}

static const ecperf_api xdh_api = {
    .name = "ecfast",
    .backend = backend,
    .open = open_session,
    .close = close_session,
    .reserve_key = reserve_key,
    .keygen = xdh_keygen,
    .derive = derive,
};

static const ecperf_api eddsa_api = {
    .name = "ecfast",
    .backend = backend,
    .open = open_session,
    .close = close_session,
    .reserve_key = reserve_key,
    .keygen = eddsa_keygen,
    .sign = sign,
    .verify = verify,
};

static const char *
curve_of(const char *name)
{
    for (size_t i = 0; i < sizeof(standard) / sizeof(standard[0]); i++) {
        if (strcmp(name, standard[i].name) == 0) {
            return standard[i].curve;
        }
    }
    return "";
}

const ecperf_api *
peer_find_montgomery(ecperf_curve *curve)
{
    const char *wanted = curve_of(curve->name);

    cpu = allowed_cpu();
    for (curve->id = 0; ecfast_montgomery_at(curve->id); curve->id++) {
        if (strcmp(ecfast_montgomery_name(ecfast_montgomery_at(curve->id)), wanted) == 0) {
            return curve->kind == ECPERF_XDH ? &xdh_api : &eddsa_api;
        }
    }
    return NULL;
}
