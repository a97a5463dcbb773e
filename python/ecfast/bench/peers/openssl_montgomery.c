/* SPDX-License-Identifier: MPL-2.0 */

/*
 * XDH and EdDSA in OpenSSL, which has them through EVP alone. A key keeps a context for each use,
 * made at its first call, so that no timed call looks up an algorithm or checks a peer.
 */

#include <stdlib.h>

#include <openssl/evp.h>

#include "libcrypto_error.h"
#include "peer.h"

/* The object of a key's ecperf_value. */
typedef struct {
    EVP_PKEY *pair;
    EVP_PKEY_CTX *deriving;
    EVP_MD_CTX *signing;
    EVP_MD_CTX *verifying;
} key_in_use;

/* A session is a context that makes keys. */
static void *
open_session(const ecperf_curve *curve)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, curve->name, NULL);
    if (context && EVP_PKEY_keygen_init(context) != 1) {
        EVP_PKEY_CTX_free(context);
        return NULL;
    }
    return context;
}

static void
close_session(void *session)
{
    EVP_PKEY_CTX_free(session);
}

static void
release_key(void *session, void *object)
{
    key_in_use *key = object;

    (void)session;
    EVP_MD_CTX_free(key->verifying);
    EVP_MD_CTX_free(key->signing);
    EVP_PKEY_CTX_free(key->deriving);
    EVP_PKEY_free(key->pair);
    free(key);
}

static ecperf_error
reserve_key(void *session, ecperf_value *key)
{
    (void)session;
    key->object = calloc(1, sizeof(key_in_use));
    key->release = release_key;
    return key->object ? NULL : "out of memory";
}

static ecperf_error
keygen(void *session, ecperf_value *key)
{
    return error_unless(EVP_PKEY_keygen(session, &((key_in_use *)key->object)->pair) == 1);
}

static bool
ready_to_derive(key_in_use *key, EVP_PKEY *peer)
{
    if (!key->deriving) {
        key->deriving = EVP_PKEY_CTX_new(key->pair, NULL);
        if (!key->deriving || EVP_PKEY_derive_init(key->deriving) != 1) {
            return false;
        }
    }
    return EVP_PKEY_CTX_get0_peerkey(key->deriving) == peer ||
           EVP_PKEY_derive_set_peer(key->deriving, peer) == 1;
}

static ecperf_error
derive(void *session, ecperf_value *secret, ecperf_value *key, ecperf_value *peer)
{
    key_in_use *ours = key->object;

    (void)session;
    secret->length = sizeof(secret->bytes);
    return error_unless(ready_to_derive(ours, ((key_in_use *)peer->object)->pair) &&
                        EVP_PKEY_derive(ours->deriving, secret->bytes, &secret->length) == 1);
}

typedef int starter(EVP_MD_CTX *, EVP_PKEY_CTX **, const EVP_MD *, ENGINE *, EVP_PKEY *);

/* A context serves one message. Starting it again without a key keeps all that it looked up. */
static bool
started(EVP_MD_CTX **context, starter *start, EVP_PKEY *pair)
{
    if (*context) {
        return start(*context, NULL, NULL, NULL, NULL) == 1;
    }
    *context = EVP_MD_CTX_new();
    return *context && start(*context, NULL, NULL, NULL, pair) == 1;
}

static ecperf_error
sign(void *session, ecperf_value *signature, ecperf_value *key, ecperf_value *message)
{
    key_in_use *signer = key->object;

    (void)session;
    signature->length = sizeof(signature->bytes);
    return error_unless(started(&signer->signing, EVP_DigestSignInit, signer->pair) &&
                        EVP_DigestSign(signer->signing, signature->bytes, &signature->length,
                                       message->bytes, message->length) == 1);
}

static ecperf_error
verify(void *session, ecperf_value *signature, ecperf_value *key, ecperf_value *message)
{
    key_in_use *signer = key->object;

    (void)session;
    return error_unless(started(&signer->verifying, EVP_DigestVerifyInit, signer->pair) &&
                        EVP_DigestVerify(signer->verifying, signature->bytes, signature->length,
                                         message->bytes, message->length) == 1);
}

static const ecperf_api api = {
    .name = "EVP",
    .open = open_session,
    .close = close_session,
    .reserve_key = reserve_key,
    .keygen = keygen,
    .derive = derive,
    .sign = sign,
    .verify = verify,
};

const ecperf_api *
peer_find_montgomery(ecperf_curve *curve)
{
    void *session = open_session(curve);
    const ecperf_api *found = session ? &api : NULL;
    close_session(session);
    return found;
}
