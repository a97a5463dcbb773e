/* SPDX-License-Identifier: MPL-2.0 */

/*
 * The GOST engine, through the functions behind its EVP methods: no dispatch, and keys and
 * signatures stay parsed. Like the core, it is spared VKO's hash.
 */

#include "ec_key.h"

#include <openssl/bn.h>

/* The engine exports these, but its package has no header. */
int fill_GOST_EC_params(EC_KEY *key, int nid);
int gost_ec_keygen(EC_KEY *key);
ECDSA_SIG *gost_ec_sign(const unsigned char *digest, int length, EC_KEY *key);
int gost_ec_verify(const unsigned char *digest, int length, ECDSA_SIG *signature, EC_KEY *key);
/* product = n * G + m * point. With `point` alone, it also multiplies by the cofactor. */
int gost_ec_point_mul(const EC_GROUP *group, EC_POINT *product, const BIGNUM *n,
                      const EC_POINT *point, const BIGNUM *m, BN_CTX *numbers);

#ifndef GOST_VERSION
#define GOST_VERSION NULL
#endif

ecperf_library
peer_library(void)
{
    ecperf_library library = { "GOST engine", GOST_VERSION, NULL, NULL };
    return library;
}

static void *
open_session(const ecperf_curve *curve)
{
    EC_KEY *key = EC_KEY_new();
    EC_GROUP *group =
        key && fill_GOST_EC_params(key, curve->id) ? EC_GROUP_dup(EC_KEY_get0_group(key)) : NULL;
    EC_KEY_free(key);
    return group;
}

static ecperf_error
keygen(void *session, ecperf_value *key)
{
    (void)session;
    return error_unless(gost_ec_keygen(key->object) == 1);
}

static ecperf_error
derive(void *session, ecperf_value *secret, ecperf_value *key, ecperf_value *peer)
{
    BN_CTX *numbers = BN_CTX_new();
    BIGNUM *scalar = BN_lebin2bn(peer_ukm, sizeof(peer_ukm), NULL);
    BIGNUM *x = BN_new();
    BIGNUM *y = BN_new();
    EC_POINT *shared = EC_POINT_new(session);
    int half = BN_num_bytes(EC_GROUP_get0_field(session));
    bool ok = numbers && scalar && x && y && shared &&
              BN_mod_mul(scalar, scalar, EC_KEY_get0_private_key(key->object),
                         EC_GROUP_get0_order(session), numbers) &&
              gost_ec_point_mul(session, shared, NULL, EC_KEY_get0_public_key(peer->object), scalar,
                                numbers) &&
              EC_POINT_get_affine_coordinates(session, shared, x, y, numbers) &&
              BN_bn2lebinpad(x, secret->bytes, half) == half &&
              BN_bn2lebinpad(y, secret->bytes + half, half) == half;
    secret->length = 2 * (size_t)half;
    EC_POINT_free(shared);
    BN_free(y);
    BN_free(x);
    BN_free(scalar);
    BN_CTX_free(numbers);
    return error_unless(ok);
}

static ecperf_error
sign(void *session, ecperf_value *signature, ecperf_value *key, ecperf_value *digest)
{
    (void)session;
    signature->object = gost_ec_sign(digest->bytes, (int)digest->length, key->object);
    signature->release = release_signature;
    return error_unless(signature->object != NULL);
}

static ecperf_error
verify(void *session, ecperf_value *signature, ecperf_value *key, ecperf_value *digest)
{
    (void)session;
    return error_unless(
        gost_ec_verify(digest->bytes, (int)digest->length, signature->object, key->object) == 1);
}

static const ecperf_api api = {
    .name = "gost_ec",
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
    curve->id = OBJ_sn2nid(curve->name);
    return request->scheme == PEER_GOST ? &api : NULL;
}
