/* SPDX-License-Identifier: MPL-2.0 */

/*
 * AWS-LC and OpenSSL, through the EC_KEY functions that both have. These are the cheapest
 * public calls: no EVP dispatch, no DER, and keys and signatures stay parsed. A curve that a
 * library does not name becomes a custom group.
 */

#include "ec_key.h"

#include <openssl/bn.h>
#include <openssl/crypto.h>
#include <openssl/ecdh.h>
#include <openssl/evp.h>

#include "openssl_names.h"

static const char *const *numbers;
static bool binary;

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

static EC_GROUP *
custom_group(void)
{
    BIGNUM *n[PEER_NUMBERS] = { NULL };
    bool ok = true;
    for (int i = 0; i < PEER_NUMBERS; i++) {
        ok = ok && numbers[i] && BN_hex2bn(&n[i], numbers[i]) > 0;
    }
#if defined(OPENSSL_IS_AWSLC) || defined(OPENSSL_NO_EC2M)
    ok = ok && !binary;
#define EC_GROUP_new_curve_GF2m EC_GROUP_new_curve_GFp
#endif
    EC_GROUP *group = ok ? (binary ? EC_GROUP_new_curve_GF2m
                                   : EC_GROUP_new_curve_GFp)(n[PEER_P], n[PEER_A], n[PEER_B], NULL)
                         : NULL;
    EC_POINT *base = group ? EC_POINT_new(group) : NULL;
    if (!base || !EC_POINT_set_affine_coordinates(group, base, n[PEER_X], n[PEER_Y], NULL) ||
        !EC_GROUP_set_generator(group, base, n[PEER_ORDER], n[PEER_COFACTOR])) {
        EC_GROUP_free(group);
        group = NULL;
    }
    EC_POINT_free(base);
    for (int i = 0; i < PEER_NUMBERS; i++) {
        BN_free(n[i]);
    }
    return group;
}

static void *
open_session(const ecperf_curve *curve)
{
    EC_GROUP *named = EC_GROUP_new_by_curve_name(curve->id);
    return named ? named : custom_group();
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

static const ecperf_api ecdsa_api = {
    .name = "EC_KEY",
    .open = open_session,
    .close = close_session,
    .reserve_key = reserve_key,
    .keygen = keygen,
    .derive = derive,
    .sign = sign,
    .verify = verify,
};

#ifdef OPENSSL_IS_AWSLC

static const ecperf_api *const apis[PEER_SCHEMES] = { [PEER_ECDSA] = &ecdsa_api };

#else

/* Only EVP has SM2. Each key keeps a context for each use, made at its first call. */
enum { SIGNING = 1, VERIFYING };

static EVP_PKEY_CTX *
sm2_context(ecperf_value *key, int use)
{
    EVP_PKEY_CTX *context = EC_KEY_get_ex_data(key->object, use);
    if (!context) {
        EVP_PKEY *wrapped = EVP_PKEY_new();
        EVP_PKEY_set1_EC_KEY(wrapped, key->object);
        context = EVP_PKEY_CTX_new(wrapped, NULL);
        if (!EVP_PKEY_is_a(wrapped, "SM2") ||
            (use == SIGNING ? EVP_PKEY_sign_init(context) : EVP_PKEY_verify_init(context)) != 1) {
            EVP_PKEY_CTX_free(context);
            context = NULL;
        }
        EVP_PKEY_free(wrapped);
        EC_KEY_set_ex_data(key->object, use, context); /* the program's end frees both */
    }
    return context;
}

static ecperf_error
sm2_sign(void *session, ecperf_value *signature, ecperf_value *key, ecperf_value *digest)
{
    (void)session;
    signature->length = sizeof(signature->bytes);
    return error_unless(EVP_PKEY_sign(sm2_context(key, SIGNING), signature->bytes,
                                      &signature->length, digest->bytes, digest->length) == 1);
}

static ecperf_error
sm2_verify(void *session, ecperf_value *signature, ecperf_value *key, ecperf_value *digest)
{
    (void)session;
    return error_unless(EVP_PKEY_verify(sm2_context(key, VERIFYING), signature->bytes,
                                        signature->length, digest->bytes, digest->length) == 1);
}

static const ecperf_api sm2_api = {
    .name = "EVP",
    .open = open_session,
    .close = close_session,
    .reserve_key = reserve_key,
    .keygen = keygen,
    .derive = derive,
    .sign = sm2_sign,
    .verify = sm2_verify,
};

static const ecperf_api *const apis[PEER_SCHEMES] = {
    [PEER_ECDSA] = &ecdsa_api,
    [PEER_SM2] = &sm2_api,
};

#endif

const ecperf_api *
peer_find_curve(ecperf_curve *curve, const peer_request *request)
{
    if (curve->kind != ECPERF_WEIERSTRASS) {
        return peer_find_montgomery(curve);
    }
    curve->id = openssl_curve_id(curve->name);
    numbers = request->numbers;
    binary = request->binary;
    void *session = open_session(curve);
    const ecperf_api *api = session ? apis[request->scheme] : NULL;
    close_session(session);
    return api;
}
