/* SPDX-License-Identifier: MPL-2.0 */

/* Intel's Cryptography Primitives, one operation at a time. Its keys and nonces come from the
 * system. */

#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include <ippcp.h>

#include "peer.h"

static const struct {
    const char *name;
    int bits;
    const IppsGFpMethod *(*field)(void);
    IppStatus (*init)(const IppsGFpState *, IppsGFpECState *);
    IppStatus (*bind_table)(IppsGFpECState *);
} curves[] = {
    { "secp192r1", 192, ippsGFpMethod_p192r1, ippsGFpECInitStd192r1, ippsGFpECBindGxyTblStd192r1 },
    { "secp224r1", 224, ippsGFpMethod_p224r1, ippsGFpECInitStd224r1, ippsGFpECBindGxyTblStd224r1 },
    { "secp256r1", 256, ippsGFpMethod_p256r1, ippsGFpECInitStd256r1, ippsGFpECBindGxyTblStd256r1 },
    { "secp384r1", 384, ippsGFpMethod_p384r1, ippsGFpECInitStd384r1, ippsGFpECBindGxyTblStd384r1 },
    { "secp521r1", 521, ippsGFpMethod_p521r1, ippsGFpECInitStd521r1, ippsGFpECBindGxyTblStd521r1 },
};

enum { NUMBER_WORDS = 17, FIRST = 0, SECOND, DIGEST, NONCE, NUMBERS };

typedef struct {
    int bytes;
    IppsGFpState *field;
    IppsGFpECState *curve;
    Ipp8u *scratch;
    IppsBigNumState *numbers[NUMBERS];
} session_state;

typedef struct {
    IppsBigNumState *private_key;
    IppsGFpECPoint *public_key;
} key_pair;

ecperf_library
peer_library(void)
{
    ecperf_library library = { "Intel IPP", INTEL_VERSION, NULL, NULL };
    return library;
}

static void *
allocate(int size)
{
    void *block = calloc((size_t)size, 1);
    if (!block) {
        abort();
    }
    return block;
}

static IppsBigNumState *
new_number(void)
{
    int size;
    ippsBigNumGetSize(NUMBER_WORDS, &size);
    IppsBigNumState *number = allocate(size);
    ippsBigNumInit(NUMBER_WORDS, number);
    return number;
}

static void *
open_session(const ecperf_curve *curve)
{
    session_state *state = allocate(sizeof(*state));
    int bits = curves[curve->id].bits, size;
    state->bytes = (bits + 7) / 8;
    ippsGFpGetSize(bits, &size);
    ippsGFpInitFixed(bits, curves[curve->id].field(), state->field = allocate(size));
    ippsGFpECGetSize(state->field, &size);
    if (curves[curve->id].init(state->field, state->curve = allocate(size)) != ippStsNoErr ||
        curves[curve->id].bind_table(state->curve) != ippStsNoErr) {
        abort();
    }
    ippsGFpECScratchBufferSize(2, state->curve, &size);
    state->scratch = allocate(size);
    for (int i = 0; i < NUMBERS; i++) {
        state->numbers[i] = new_number();
    }
    return state;
}

static void
close_session(void *session)
{
    session_state *state = session;
    for (int i = 0; i < NUMBERS; i++) {
        free(state->numbers[i]);
    }
    free(state->scratch);
    free(state->curve);
    free(state->field);
    free(state);
}

static ecperf_error
error_of(IppStatus status)
{
    return status == ippStsNoErr ? NULL : ippcpGetStatusString(status);
}

static void
release_key(void *session, void *object)
{
    (void)session;
    free(((key_pair *)object)->private_key);
    free(((key_pair *)object)->public_key);
    free(object);
}

static ecperf_error
reserve_key(void *session, ecperf_value *key)
{
    session_state *state = session;
    key_pair *pair = key->object = allocate(sizeof(key_pair));
    int size;
    key->release = release_key;
    pair->private_key = new_number();
    ippsGFpECPointGetSize(state->curve, &size);
    return error_of(
        ippsGFpECPointInit(NULL, NULL, pair->public_key = allocate(size), state->curve));
}

/* A byte short of the order, which spares the library its rejection sampling. */
static IppsBigNumState *
drawn(const session_state *state, IppsBigNumState *number)
{
    Ipp8u bytes[4 * NUMBER_WORDS];
    if (getentropy(bytes, (size_t)state->bytes - 1) != 0) {
        abort();
    }
    ippsSetOctString_BN(bytes, state->bytes - 1, number);
    return number;
}

static ecperf_error
keygen(void *session, ecperf_value *key)
{
    session_state *state = session;
    key_pair *pair = key->object;
    return error_of(ippsGFpECPublicKey(drawn(state, pair->private_key), pair->public_key,
                                       state->curve, state->scratch));
}

static ecperf_error
derive(void *session, ecperf_value *secret, ecperf_value *key, ecperf_value *peer)
{
    session_state *state = session;
    const key_pair *ours = key->object, *theirs = peer->object;
    IppStatus status = ippsGFpECSharedSecretDH(ours->private_key, theirs->public_key,
                                               state->numbers[FIRST], state->curve, state->scratch);
    secret->length = (size_t)state->bytes;
    ippsGetOctString_BN(secret->bytes, state->bytes, state->numbers[FIRST]);
    return error_of(status);
}

/* The library wants a number below the order, so a long digest loses its end. */
static IppsBigNumState *
digest_number(const session_state *state, const ecperf_value *digest)
{
    int length = (int)digest->length < state->bytes ? (int)digest->length : state->bytes - 1;
    ippsSetOctString_BN(digest->bytes, length, state->numbers[DIGEST]);
    return state->numbers[DIGEST];
}

static ecperf_error
sign(void *session, ecperf_value *signature, ecperf_value *key, ecperf_value *digest)
{
    session_state *state = session;
    IppsBigNumState **numbers = state->numbers;
    IppStatus status =
        ippsGFpECSignDSA(digest_number(state, digest), ((key_pair *)key->object)->private_key,
                         drawn(state, numbers[NONCE]), numbers[FIRST], numbers[SECOND],
                         state->curve, state->scratch);
    ippsGetOctString_BN(signature->bytes, state->bytes, numbers[FIRST]);
    ippsGetOctString_BN(signature->bytes + state->bytes, state->bytes, numbers[SECOND]);
    return error_of(status);
}

static ecperf_error
verify(void *session, ecperf_value *signature, ecperf_value *key, ecperf_value *digest)
{
    session_state *state = session;
    IppsBigNumState **numbers = state->numbers;
    IppECResult result = ippECInvalidSignature;
    ippsSetOctString_BN(signature->bytes, state->bytes, numbers[FIRST]);
    ippsSetOctString_BN(signature->bytes + state->bytes, state->bytes, numbers[SECOND]);
    ippsGFpECVerifyDSA(digest_number(state, digest), ((key_pair *)key->object)->public_key,
                       numbers[FIRST], numbers[SECOND], &result, state->curve, state->scratch);
    return result == ippECValid ? NULL : "the signature was refused";
}

static const ecperf_api api = {
    .name = "intel",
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
    ippcpInit();
    for (curve->id = 0; curve->id < (int)(sizeof(curves) / sizeof(*curves)); curve->id++) {
        if (request->scheme == PEER_ECDSA && strcmp(curve->name, curves[curve->id].name) == 0) {
            return &api;
        }
    }
    return NULL;
}
