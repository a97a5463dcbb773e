/* SPDX-License-Identifier: MPL-2.0 */

/*
 * The ecfast core with no host around it. Keys, nonces and blindings come from the operating
 * system within the timed call, and every call checks the points that it is given.
 */

#include <string.h>
#include <sys/random.h>

#include "ecfast_curve.h"
#include "core.h"
#include "ecfast_host.h"
#include "ecfast_national.h"
#include "peer.h"

/* The object of a key's ecperf_value. */
typedef struct {
    uint8_t private_key[ECFAST_MAX_ORDER_BYTES];
    uint8_t public_key[2 * ECFAST_MAX_FIELD_BYTES];
} key_pair;

static const struct {
    ecfast_host_signer sign;
    ecfast_status (*verify)(const ecfast_curve *, ecfast_cpu, const uint8_t *, const uint8_t *,
                            const uint8_t *, size_t);
} schemes[PEER_SCHEMES] = {
    [PEER_ECDSA] = { ecfast_ecdsa_sign, ecfast_ecdsa_verify_vartime },
    [PEER_SM2] = { ecfast_sm2_sign, ecfast_sm2_verify_vartime },
    [PEER_GOST] = { ecfast_gost_sign, ecfast_gost_verify_vartime },
};

static ecfast_cpu cpu;
static peer_scheme scheme;

static key_pair *
pair_of(ecperf_value *key)
{
    return key->object;
}

ecperf_library
peer_library(void)
{
    ecperf_library library = { "ecfast core", NULL, NULL, ecperf_compiler };
    return library;
}

static const char *
backend(const ecperf_curve *curve, ecperf_operation operation)
{
    return ecfast_work_backend_name(ecfast_curve_at(curve->id), cpu, ecperf_work_of(operation));
}

/* A session is the ecfast_curve, and is only read. */
static void *
open_session(const ecperf_curve *curve)
{
    return (void *)ecfast_curve_at(curve->id);
}

static uint8_t *
draw(uint8_t *bytes, size_t length)
{
    if (length > 0 && getentropy(bytes, length) != 0) {
        abort();
    }
    return bytes;
}

static ecperf_error
keygen(void *session, ecperf_value *key)
{
    uint8_t blinding[ECFAST_MAX_FIELD_BYTES];
    key_pair *pair = pair_of(key);
    draw(blinding, ecfast_blinding_bytes(session));
    return error_of(
        ecfast_host_keygen(session, cpu, pair->private_key, pair->public_key, blinding));
}

static ecperf_error
derive(void *session, ecperf_value *secret, ecperf_value *key, ecperf_value *peer)
{
    uint8_t blinding[ECFAST_MAX_FIELD_BYTES];
    const uint8_t *ours = pair_of(key)->private_key;
    const uint8_t *theirs = pair_of(peer)->public_key;
    draw(blinding, ecfast_blinding_bytes(session));
    if (scheme == PEER_GOST) {
        secret->length = 2 * ecfast_field_bytes(session);
        return error_of(ecfast_gost_vko(session, cpu, secret->bytes, ours, theirs, peer_ukm,
                                        sizeof(peer_ukm), blinding));
    }
    secret->length = ecfast_field_bytes(session);
    return error_of(ecfast_ecdh(session, cpu, secret->bytes, ours, theirs, blinding));
}

static ecperf_error
sign(void *session, ecperf_value *signature, ecperf_value *key, ecperf_value *digest)
{
    const ecfast_curve *curve = session;
    size_t length = ecfast_order_bytes(curve);
    uint8_t blinding[ECFAST_MAX_FIELD_BYTES];
    uint8_t nonce[ECFAST_MAX_ORDER_BYTES] = { 0 };
    ecfast_status status;

    draw(blinding, ecfast_blinding_bytes(curve));
    do {
        draw(nonce, length)[0] &= (uint8_t)(0xff >> (8 * length - curve->order.bits));
        status = schemes[scheme].sign(curve, cpu, signature->bytes, pair_of(key)->private_key,
                                      nonce, digest->bytes, digest->length, blinding);
    } while (status == ECFAST_RETRY);
    return error_of(status);
}

static ecperf_error
verify(void *session, ecperf_value *signature, ecperf_value *key, ecperf_value *digest)
{
    return error_of(schemes[scheme].verify(session, cpu, signature->bytes, pair_of(key)->public_key,
                                           digest->bytes, digest->length));
}

static const ecperf_api api = {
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

const ecperf_api *
peer_find_curve(ecperf_curve *curve, const peer_request *request)
{
    if (curve->kind != ECPERF_WEIERSTRASS) {
        return peer_find_montgomery(curve);
    }
    cpu = allowed_cpu();
    scheme = request->scheme;
    for (curve->id = 0; ecfast_curve_at(curve->id); curve->id++) {
        if (strcmp(ecfast_curve_name(ecfast_curve_at(curve->id)), curve->name) == 0) {
            return &api;
        }
    }
    return NULL;
}
