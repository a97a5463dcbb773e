/* SPDX-License-Identifier: MPL-2.0 */

/*
 * libsecp256k1, with keys and signatures kept parsed. By default it hashes the shared
 * point and derives nonces by RFC 6979. The other libraries do neither, so here it is
 * spared both: a secret is the bare x, and keys and nonces come from the operating system.
 */

#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include <secp256k1.h>
#include <secp256k1_ecdh.h>
#include <secp256k1_preallocated.h>

#include "peer.h"

/* The secp256k1-sys crate holds this release, and renames its symbols. */
#define RELEASE "0.8.0"
#define SECP(name) rustsecp256k1_v0_14_##name

#define NUMBER_BYTES 32

/* The bytes of a key's ecperf_value. */
typedef struct {
    unsigned char private_key[NUMBER_BYTES];
    SECP(pubkey) public_key;
} key_pair;

typedef SECP(ecdsa_signature) parsed_signature;

static key_pair *
pair_of(ecperf_value *key)
{
    return (key_pair *)key->bytes;
}

static parsed_signature *
signature_of(ecperf_value *signature)
{
    return (parsed_signature *)signature->bytes;
}

ecperf_library
peer_library(void)
{
    ecperf_library library = { "libsecp256k1", RELEASE, NULL, ecperf_compiler };
    return library;
}

/* A session is a context, which starts at the memory that it is given. */
static void *
open_session(const ecperf_curve *curve)
{
    (void)curve;
    void *memory = malloc(SECP(context_preallocated_size)(SECP256K1_CONTEXT_NONE));
    return memory ? SECP(context_preallocated_create)(memory, SECP256K1_CONTEXT_NONE) : NULL;
}

static void
close_session(void *session)
{
    SECP(context_preallocated_destroy)(session);
    free(session);
}

static ecperf_error
error_unless(bool succeeded)
{
    return succeeded ? NULL : "the call was refused";
}

/* One draw in 2^128 is out of range, so there is no second try. */
static ecperf_error
keygen(void *session, ecperf_value *key)
{
    key_pair *pair = pair_of(key);
    return error_unless(getentropy(pair->private_key, NUMBER_BYTES) == 0 &&
                        SECP(ec_pubkey_create)(session, &pair->public_key, pair->private_key));
}

static int
copy_x(unsigned char *secret, const unsigned char *x, const unsigned char *y, void *data)
{
    (void)y, (void)data;
    memcpy(secret, x, NUMBER_BYTES);
    return 1;
}

static ecperf_error
derive(void *session, ecperf_value *secret, ecperf_value *key, ecperf_value *peer)
{
    secret->length = NUMBER_BYTES;
    return error_unless(SECP(ecdh)(session, secret->bytes, &pair_of(peer)->public_key,
                                   pair_of(key)->private_key, copy_x, NULL));
}

static int
random_nonce(unsigned char *nonce, const unsigned char *digest, const unsigned char *key,
             const unsigned char *algorithm, void *data, unsigned int attempt)
{
    (void)digest, (void)key, (void)algorithm, (void)data, (void)attempt;
    return getentropy(nonce, NUMBER_BYTES) == 0;
}

static ecperf_error
sign(void *session, ecperf_value *signature, ecperf_value *key, ecperf_value *digest)
{
    return error_unless(SECP(ecdsa_sign)(session, signature_of(signature), digest->bytes,
                                         pair_of(key)->private_key, random_nonce, NULL));
}

static ecperf_error
verify(void *session, ecperf_value *signature, ecperf_value *key, ecperf_value *digest)
{
    return error_unless(SECP(ecdsa_verify)(session, signature_of(signature), digest->bytes,
                                           &pair_of(key)->public_key));
}

static const ecperf_api api = {
    .name = "libsecp256k1",
    .open = open_session,
    .close = close_session,
    .keygen = keygen,
    .derive = derive,
    .sign = sign,
    .verify = verify,
};

const ecperf_api *
peer_find_curve(ecperf_curve *curve, const peer_request *request)
{
    return request->scheme == PEER_ECDSA && strcmp(curve->name, "secp256k1") == 0 ? &api : NULL;
}
