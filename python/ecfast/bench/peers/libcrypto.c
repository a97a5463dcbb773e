/* SPDX-License-Identifier: MPL-2.0 */

/*
 * AWS-LC and OpenSSL, through the EC_KEY functions that both have. These are the cheapest
 * public calls: no EVP dispatch, no DER, and keys and signatures stay parsed.
 */

#define OPENSSL_SUPPRESS_DEPRECATED

#include <string.h>

#include <openssl/crypto.h>
#include <openssl/ec.h>
#include <openssl/ecdh.h>
#include <openssl/ecdsa.h>
#include <openssl/err.h>
#include <openssl/objects.h>

#include "peer.h"

ecperf_library
peer_library(void)
{
#ifdef OPENSSL_IS_AWSLC
    ecperf_library library = { "AWS-LC", AWSLC_VERSION_NUMBER_STRING, NULL, ecperf_compiler };
#else
    /* The system built it, with a compiler that it does not name. */
    ecperf_library library = { "OpenSSL", OpenSSL_version(OPENSSL_VERSION_STRING), NULL, NULL };
#endif
    return library;
}

/* A session is the curve's EC_GROUP. */
static void *
open_session(const ecperf_curve *curve)
{
    return EC_GROUP_new_by_curve_name(curve->id);
}

static void
close_session(void *session)
{
    EC_GROUP_free(session);
}

bool
peer_find_curve(ecperf_curve *curve)
{
    /* These libraries know two of the SEC 2 curves by their X9.62 names alone. */
    if (strcmp(curve->name, "secp192r1") == 0) {
        curve->id = NID_X9_62_prime192v1;
    } else if (strcmp(curve->name, "secp256r1") == 0) {
        curve->id = NID_X9_62_prime256v1;
    } else {
        curve->id = OBJ_sn2nid(curve->name);
    }
    void *session = open_session(curve);
    bool found = session != NULL;
    close_session(session);
    return found;
}

static ecperf_error
error_unless(bool succeeded)
{
    if (succeeded) {
        return NULL;
    }
    const char *reason = ERR_reason_error_string(ERR_peek_last_error());
    ERR_clear_error();
    return reason ? reason : "the call was refused";
}

static void
release_key(void *session, void *key)
{
    (void)session;
    EC_KEY_free(key);
}

static void
release_signature(void *session, void *signature)
{
    (void)session;
    ECDSA_SIG_free(signature);
}

static ecperf_error
reserve_key(void *session, ecperf_value *key)
{
    key->object = EC_KEY_new();
    key->release = release_key;
    return error_unless(key->object && EC_KEY_set_group(key->object, session) == 1);
}

static ecperf_error
keygen(void *session, ecperf_value *key)
{
    (void)session;
    return error_unless(EC_KEY_generate_key(key->object) == 1);
}

static ecperf_error
derive(void *session, ecperf_value *secret, ecperf_value *key, ecperf_value *peer)
{
    (void)session;
    int length = ECDH_compute_key(secret->bytes, sizeof(secret->bytes),
                                  EC_KEY_get0_public_key(peer->object), key->object, NULL);
    secret->length = length > 0 ? (size_t)length : 0;
    return error_unless(length > 0);
}

static ecperf_error
sign(void *session, ecperf_value *signature, ecperf_value *key, ecperf_value *digest)
{
    (void)session;
    signature->object = ECDSA_do_sign(digest->bytes, (int)digest->length, key->object);
    signature->release = release_signature;
    return error_unless(signature->object != NULL);
}

static ecperf_error
verify(void *session, ecperf_value *signature, ecperf_value *key, ecperf_value *digest)
{
    (void)session;
    return error_unless(
        ECDSA_do_verify(digest->bytes, (int)digest->length, signature->object, key->object) == 1);
}

const ecperf_api peer_api = {
    .name = "EC_KEY",
    .open = open_session,
    .close = close_session,
    .reserve_key = reserve_key,
    .keygen = keygen,
    .derive = derive,
    .sign = sign,
    .verify = verify,
};
