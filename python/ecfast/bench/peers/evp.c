/* SPDX-License-Identifier: MPL-2.0 */

/*
 * OpenSSL through EVP, as most programs call it: each call makes and frees its own context. The
 * settings in OPENSSL_CONF decide which provider does the work.
 */

#include <openssl/crypto.h>
#include <openssl/ec.h>
#include <openssl/evp.h>

#include "libcrypto_error.h"
#include "openssl_names.h"
#include "peer.h"

static const char *type;
static const char *group; /* or NULL, if the type has only one */

ecperf_library
peer_library(void)
{
    ecperf_library library = { "OpenSSL", OpenSSL_version(OPENSSL_VERSION_STRING), NULL, NULL };
    return library;
}

/* No call needs a session. */
static void *
open_session(const ecperf_curve *curve)
{
    return (void *)curve;
}

static void
close_session(void *session)
{
    (void)session;
}

static void
release_key(void *session, void *key)
{
    (void)session;
    EVP_PKEY_free(key);
}

static ecperf_error
keygen(void *session, ecperf_value *key)
{
    EVP_PKEY *pair = NULL;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, type, NULL);
    bool ok = context && EVP_PKEY_keygen_init(context) > 0 &&
              (!group || EVP_PKEY_CTX_set_group_name(context, group) > 0) &&
              EVP_PKEY_generate(context, &pair) > 0;
    (void)session;
    EVP_PKEY_CTX_free(context);
    key->object = pair;
    key->release = release_key;
    return error_unless(ok);
}

/* The peer's key is not validated, which spares OpenSSL's own code a second multiplication. */
static ecperf_error
derive(void *session, ecperf_value *secret, ecperf_value *key, ecperf_value *peer)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key->object, NULL);
    secret->length = sizeof(secret->bytes);
    bool ok = context && EVP_PKEY_derive_init(context) > 0 &&
              EVP_PKEY_derive_set_peer_ex(context, peer->object, 0) > 0 &&
              EVP_PKEY_derive(context, secret->bytes, &secret->length) > 0;
    (void)session;
    EVP_PKEY_CTX_free(context);
    return error_unless(ok);
}

static ecperf_error
sign(void *session, ecperf_value *signature, ecperf_value *key, ecperf_value *message)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    signature->length = sizeof(signature->bytes);
    bool ok = context &&
              EVP_DigestSignInit_ex(context, NULL, NULL, NULL, NULL, key->object, NULL) > 0 &&
              EVP_DigestSign(context, signature->bytes, &signature->length, message->bytes,
                             message->length) > 0;
    (void)session;
    EVP_MD_CTX_free(context);
    return error_unless(ok);
}

static ecperf_error
verify(void *session, ecperf_value *signature, ecperf_value *key, ecperf_value *message)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    bool ok = context &&
              EVP_DigestVerifyInit_ex(context, NULL, NULL, NULL, NULL, key->object, NULL) > 0 &&
              EVP_DigestVerify(context, signature->bytes, signature->length, message->bytes,
                               message->length) == 1;
    (void)session;
    EVP_MD_CTX_free(context);
    return error_unless(ok);
}

static const ecperf_api api = {
    .name = "EVP",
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
    type = curve->name;
    group = NULL;
    if (curve->kind == ECPERF_WEIERSTRASS) {
        EC_GROUP *named = EC_GROUP_new_by_curve_name(openssl_curve_id(curve->name));
        if (!named) {
            return NULL;
        }
        group = OBJ_nid2sn(EC_GROUP_get_curve_name(named));
        EC_GROUP_free(named);
        type = request->scheme == PEER_SM2 ? "SM2" : "EC";
    }
    if (request->scheme == PEER_SM2) {
        curve->kind = ECPERF_EDDSA; /* since its keys, too, only sign */
    }
    return &api;
}
