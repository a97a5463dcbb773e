/* SPDX-License-Identifier: MPL-2.0 */

/*
 * A harness for OpenSSL's GOST engine:   cc gost.c -lcrypto -o harness
 *
 * Its argument is the path of the engine's library. Keys reach the engine as they do
 * from a file: a generated key's DER ends with its numbers, and those are replaced. The process is
 * short, so nothing is freed.
 */

#define OPENSSL_SUPPRESS_DEPRECATED

#include <openssl/ec.h>
#include <openssl/engine.h>
#include <openssl/x509.h>

#include "chosen_nonce.h"

static ENGINE *engine;
static size_t width;
static unsigned char *private_der, *public_der;
static int private_length, public_length;

static verdict
choose_curve(word *in, word *out)
{
    int type = in[MODULUS].length == 32 ? NID_id_GostR3410_2012_256 : NID_id_GostR3410_2012_512;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_id(type, engine);
    EVP_PKEY *key = NULL;

    (void)out;
    if (EVP_PKEY_keygen_init(context) != 1 ||
        EVP_PKEY_CTX_ctrl_str(context, "paramset", in[OID].text) != 1 ||
        EVP_PKEY_keygen(context, &key) != 1) {
        return SKIP;
    }
    width = in[MODULUS].length;
    private_der = public_der = NULL;
    private_length = i2d_PKCS8_PRIV_KEY_INFO(EVP_PKEY2PKCS8(key), &private_der);
    public_length = i2d_PUBKEY(key, &public_der);
    return OK;
}

/* GOST's key files have numbers of one width, and no compressed point. */
static int
fits_as_key(const word *key)
{
    return key->length == width;
}

static int
fits_as_point(const word *point)
{
    return point->length == 1 + (2 * width) && point->data[0] == 4;
}

static EVP_PKEY_CTX *
context_of(EVP_PKEY *key)
{
    return key ? EVP_PKEY_CTX_new(key, engine) : NULL;
}

static EVP_PKEY_CTX *
load_own(const word *key)
{
    const unsigned char *der = private_der;

    BUF_reverse(private_der + private_length - width, key->data, width);
    EVP_PKEY_CTX *context =
        context_of(EVP_PKCS82PKEY(d2i_PKCS8_PRIV_KEY_INFO(NULL, &der, private_length)));
    return context && EVP_PKEY_check(context) == 1 ? context : NULL;
}

static EVP_PKEY *
load_peer(const word *point)
{
    const unsigned char *der = public_der;

    BUF_reverse(public_der + public_length - (2 * width), point->data + 1, width);
    BUF_reverse(public_der + public_length - width, point->data + 1 + width, width);
    return d2i_PUBKEY(NULL, &der, public_length);
}

static EVP_PKEY_CTX *
load_valid_peer(const word *point)
{
    EVP_PKEY_CTX *context = context_of(load_peer(point));
    return context && EVP_PKEY_public_check(context) == 1 ? context : NULL;
}

static verdict
public_key(word *in, word *out)
{
    if (!fits_as_key(&in[0])) {
        return SKIP;
    }
    EVP_PKEY_CTX *own = load_own(&in[0]);
    if (own) {
        const EC_KEY *key = EVP_PKEY_get0(EVP_PKEY_CTX_get0_pkey(own));
        out->length = EC_POINT_point2oct(EC_KEY_get0_group(key), EC_KEY_get0_public_key(key),
                                         POINT_CONVERSION_UNCOMPRESSED, out->data, MAX_BYTES, NULL);
    }
    return ok_if(out->length > 0);
}

static verdict
validate(word *in, word *out)
{
    (void)out;
    return fits_as_point(&in[0]) ? ok_if(load_valid_peer(&in[0]) != NULL) : SKIP;
}

static verdict
sign(word *in, word *out)
{
    if (!fits_as_key(&in[0])) {
        return SKIP;
    }
    EVP_PKEY_CTX *own = load_own(&in[0]);
    if (!own || EVP_PKEY_sign_init(own) != 1) {
        return REFUSE;
    }
    choose_nonce(&in[2]);
    out->length = MAX_BYTES;
    return ok_if(EVP_PKEY_sign(own, out->data, &out->length, in[1].data, in[1].length) == 1);
}

static verdict
verify(word *in, word *out)
{
    (void)out;
    if (!fits_as_point(&in[0])) {
        return SKIP;
    }
    EVP_PKEY_CTX *peer = load_valid_peer(&in[0]);
    return ok_if(peer && EVP_PKEY_verify_init(peer) == 1 &&
                 EVP_PKEY_verify(peer, in[2].data, in[2].length, in[1].data, in[1].length) == 1);
}

static verdict
vko(word *in, word *out)
{
    if (!fits_as_key(&in[0]) || !fits_as_point(&in[1])) {
        return SKIP;
    }
    EVP_PKEY_CTX *own = load_own(&in[0]);
    EVP_PKEY *peer = load_peer(&in[1]);
    out->length = MAX_BYTES;
    return ok_if(own && peer && EVP_PKEY_derive_init(own) == 1 &&
                 EVP_PKEY_CTX_ctrl_str(own, "vko", "256") == 1 &&
                 EVP_PKEY_CTX_ctrl_str(own, "ukmhex", in[2].text) == 1 &&
                 EVP_PKEY_derive_set_peer_ex(own, peer, 0) == 1 &&
                 EVP_PKEY_derive(own, out->data, &out->length) == 1);
}

static verdict
vko_hash(word *in, word *out)
{
    const EVP_MD *streebog = ENGINE_get_digest(engine, NID_id_GostR3411_2012_256);

    out->length = EVP_MD_get_size(streebog);
    return ok_if(EVP_Digest(in[0].data, in[0].length, out->data, NULL, streebog, engine));
}

int
main(int argc, char **argv)
{
    static const operation operations[] = {
        { "curve", choose_curve }, { "public-key", public_key }, { "validate", validate },
        { "gost-sign", sign },     { "gost-verify", verify },    { "vko", vko },
        { "vko-hash", vko_hash },
    };

    engine = ENGINE_by_id("dynamic");
    if (argc != 2 || !ENGINE_ctrl_cmd_string(engine, "SO_PATH", argv[1], 0) ||
        !ENGINE_ctrl_cmd_string(engine, "LOAD", NULL, 0) || !ENGINE_init(engine) ||
        !ENGINE_set_default(engine, ENGINE_METHOD_ALL)) {
        fputs("the one argument must be the path of gost.so\n", stderr);
        ERR_print_errors_fp(stderr);
        return EXIT_FAILURE;
    }
    return serve(operations, sizeof(operations) / sizeof(operations[0]));
}
