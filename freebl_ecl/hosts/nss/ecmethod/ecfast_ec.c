/* SPDX-License-Identifier: MPL-2.0 */
/*
 * The ECMethod functions of ec.c, on top of the ecfast core.
 *
 * They accept the same lengths as the functions that they replace, and make the
 * same checks in the same order, so that each fault keeps its error code. The
 * core checks every range and every point.
 *
 * On a binary curve, every operation on a private key needs the RNG.
 */

#ifdef FREEBL_NO_DEPEND
#include "stubs.h"
#endif

#include "ecfast_ec.h"
#include "ecfast_nss_glue.h"
#include "nssutil.h"

#ifndef NSS_DISABLE_ECFAST

/*
 * The fuzzer mode, from 3.113 on, skips the arithmetic, and so passes every
 * point, key and signature of the right form. Its points and secrets are zero.
 */
#if defined(UNSAFE_FUZZER_MODE) && NSSUTIL_VMINOR >= 113
#define SKIPS_ARITHMETIC 1
#else
#define SKIPS_ARITHMETIC 0
#endif
#define COMPUTE(call) (SKIPS_ARITHMETIC ? ECFAST_OK : (call))

/*
 * Copies a private key to the order's width, and draws what the curve needs for
 * blinding. Some software trims a key's leading zeros, and some adds one as a
 * sign byte. Any other long key is refused. A failure leaves nothing to wipe.
 */
static SECStatus
load_key(const ecfast_curve *curve, secrets *loaded, const SECItem *key)
{
    size_t width = ecfast_order_bytes(curve);
    size_t excess = key->len > width ? key->len - width : 0;

    if (excess > 0) {
        PRBool only_a_sign_byte = excess == 1 && key->data[0] == 0;
        NSS_DECLASSIFY(&only_a_sign_byte, sizeof(only_a_sign_byte)); /* the result shows it */
        if (!only_a_sign_byte) {
            return fail(SEC_ERROR_INVALID_ARGS);
        }
    }
    if (draw_blinding(curve, loaded) != SECSuccess) {
        return SECFailure;
    }
    fit(loaded->key, width, key->data + excess, key->len - excess);
    return SECSuccess;
}

static SECStatus
validate_point(ECCurveName name, const SECItem *point)
{
    const ecfast_curve *curve = ecfast_nss_curve(name);

    if (!present(point)) {
        return fail(SEC_ERROR_INVALID_ARGS);
    }
    if (point->len != point_length(curve)) {
        return fail(SEC_ERROR_BAD_KEY);
    }
    if (point->data[0] != EC_POINT_FORM_UNCOMPRESSED) {
        return fail(SEC_ERROR_UNSUPPORTED_EC_POINT_FORM);
    }
    if (COMPUTE(ecfast_point_check(curve, ecfast_nss_cpu(), point->data + 1)) != ECFAST_OK) {
        return fail(SEC_ERROR_BAD_KEY);
    }
    return SECSuccess;
}

static SECStatus
validate_scalar(ECCurveName name, const SECItem *scalar)
{
    const ecfast_curve *curve = ecfast_nss_curve(name);

    if (!present(scalar)) {
        return fail(SEC_ERROR_INVALID_ARGS);
    }
    if (scalar->len != ecfast_order_bytes(curve) ||
        COMPUTE(ecfast_scalar_check(curve, scalar->data)) != ECFAST_OK) {
        return fail(SEC_ERROR_BAD_KEY);
    }
    return SECSuccess;
}

/* public_key = key * G, as an uncompressed point. Here the key must have the order's width. */
static SECStatus
derive_public_key(ECCurveName name, SECItem *public_key, const SECItem *key)
{
    const ecfast_curve *curve = ecfast_nss_curve(name);
    secrets loaded;
    ecfast_status status;

    if (!present(public_key) || !present(key) || public_key->len < point_length(curve) ||
        key->len != ecfast_order_bytes(curve)) {
        return fail(SEC_ERROR_INVALID_ARGS);
    }
    if (load_key(curve, &loaded, key) != SECSuccess) {
        return SECFailure;
    }
    if (SKIPS_ARITHMETIC) {
        memset(public_key->data, 0, point_length(curve));
    }
    status = COMPUTE(ecfast_mul_base(curve, ecfast_nss_cpu(), public_key->data + 1, loaded.key,
                                     loaded.blinding));
    ecfast_wipe(&loaded, sizeof(loaded));
    if (status != ECFAST_OK) {
        return fail(SEC_ERROR_BAD_KEY);
    }
    public_key->data[0] = EC_POINT_FORM_UNCOMPRESSED;
    public_key->len = point_length(curve);
    return SECSuccess;
}

/* secret = the x coordinate of key * peer, or of cofactor * key * peer */
static SECStatus
derive_secret(ECCurveName name, SECItem *secret, const SECItem *key, const SECItem *peer,
              PRBool with_cofactor)
{
    const ecfast_curve *curve = ecfast_nss_curve(name);
    unsigned int width = (unsigned int)ecfast_field_bytes(curve);
    secrets loaded;
    ecfast_status status;

    if (!present(secret) || !present(key) || !present(peer) || secret->len < width ||
        peer->len != point_length(curve) || peer->data[0] != EC_POINT_FORM_UNCOMPRESSED) {
        return fail(SEC_ERROR_INVALID_ARGS);
    }
    if (load_key(curve, &loaded, key) != SECSuccess) {
        return SECFailure;
    }
    if (SKIPS_ARITHMETIC && name != ECCurve_NIST_P256) { /* NSS spares that one */
        memset(secret->data, 0, width);
        status = ECFAST_OK;
    } else {
        status = (with_cofactor ? ecfast_ecdh_cofactor : ecfast_ecdh)(
            curve, ecfast_nss_cpu(), secret->data, loaded.key, peer->data + 1, loaded.blinding);
    }
    ecfast_wipe(&loaded, sizeof(loaded));
    if (status != ECFAST_OK) {
        return fail(SEC_ERROR_BAD_KEY);
    }
    secret->len = width;
    return SECSuccess;
}

SECStatus
ecfast_nss_cofactor_secret(ECCurveName name, SECItem *secret, const SECItem *key,
                           const SECItem *peer)
{
    return derive_secret(name, secret, key, peer, PR_TRUE);
}

/* The nonce is used as given, never reduced or redrawn: the FIPS self-test depends on that. */
static SECStatus
sign_digest(ECCurveName name, const ECPrivateKey *key, SECItem *signature, const SECItem *digest,
            const unsigned char *seed, unsigned int seed_length)
{
    const ecfast_curve *curve = ecfast_nss_curve(name);
    unsigned int width = (unsigned int)ecfast_order_bytes(curve);
    secrets loaded;
    ecfast_status status;

    if (!key || !present(&key->privateValue) || !present(signature) || !present(digest) || !seed ||
        key->ecParams.name != name) {
        return fail(SEC_ERROR_INVALID_ARGS);
    }
    if (seed_length == 0 || digest->len == 0 || signature->len < 2 * width) {
        return fail(SEC_ERROR_INPUT_LEN);
    }
    if (load_key(curve, &loaded, &key->privateValue) != SECSuccess) {
        return SECFailure;
    }
    fit(loaded.nonce, width, seed, seed_length);
    status = COMPUTE(ecfast_ecdsa_sign(curve, ecfast_nss_cpu(), signature->data, loaded.key,
                                       loaded.nonce, digest->data, digest->len, loaded.blinding));
    ecfast_wipe(&loaded, sizeof(loaded));
    if (status != ECFAST_OK) {
        return fail(SEC_ERROR_BAD_KEY);
    }
    signature->len = 2 * width;
    return SECSuccess;
}

static SECStatus
verify_digest(ECCurveName name, const ECPublicKey *key, const SECItem *signature,
              const SECItem *digest)
{
    const ecfast_curve *curve = ecfast_nss_curve(name);
    size_t width = ecfast_order_bytes(curve);
    uint8_t padded[2 * ECFAST_MAX_ORDER_BYTES];
    size_t half;

    if (!key || !present(&key->publicValue) || !present(signature) || !present(digest) ||
        key->ecParams.name != name) {
        return fail(SEC_ERROR_INVALID_ARGS);
    }
    half = signature->len / 2;
    if (half == 0 || half > width || signature->len % 2 != 0 || digest->len == 0 ||
        key->publicValue.len != point_length(curve)) {
        return fail(SEC_ERROR_INPUT_LEN);
    }
    if (key->publicValue.data[0] != EC_POINT_FORM_UNCOMPRESSED) {
        return fail(SEC_ERROR_UNSUPPORTED_EC_POINT_FORM);
    }
    pad_signature(padded, width, signature);
    if (COMPUTE(ecfast_ecdsa_verify_vartime(curve, ecfast_nss_cpu(), padded,
                                            key->publicValue.data + 1, digest->data,
                                            digest->len)) != ECFAST_OK) {
        return fail(SEC_ERROR_BAD_SIGNATURE);
    }
    return SECSuccess;
}

/* An ECMethod function is not told its curve, so each curve needs five of its own. */
#define DEFINE_METHOD(core_name, nss_name, tag)                                                    \
    static SECStatus core_name##_pt_mul(SECItem *out, SECItem *key, SECItem *peer)                 \
    {                                                                                              \
        return peer ? derive_secret(nss_name, out, key, peer, PR_FALSE)                            \
                    : derive_public_key(nss_name, out, key);                                       \
    }                                                                                              \
    static SECStatus core_name##_pt_validate(const SECItem *point)                                 \
    {                                                                                              \
        return validate_point(nss_name, point);                                                    \
    }                                                                                              \
    static SECStatus core_name##_scalar_validate(const SECItem *scalar)                            \
    {                                                                                              \
        return validate_scalar(nss_name, scalar);                                                  \
    }                                                                                              \
    static SECStatus core_name##_sign(ECPrivateKey *key, SECItem *signature,                       \
                                      const SECItem *digest, const unsigned char *seed,            \
                                      const unsigned int seed_length)                              \
    {                                                                                              \
        return sign_digest(nss_name, key, signature, digest, seed, seed_length);                   \
    }                                                                                              \
    static SECStatus core_name##_verify(ECPublicKey *key, const SECItem *signature,                \
                                        const SECItem *digest)                                     \
    {                                                                                              \
        return verify_digest(nss_name, key, signature, digest);                                    \
    }                                                                                              \
    static const ECMethod core_name##_method = {                                                   \
        .name = (nss_name),                                                                        \
        .pt_mul = core_name##_pt_mul,                                                              \
        .pt_validate = core_name##_pt_validate,                                                    \
        .scalar_validate = core_name##_scalar_validate,                                            \
        .sign_digest = core_name##_sign,                                                           \
        .verify_digest = core_name##_verify,                                                       \
    };

ECFAST_NSS_CURVES(DEFINE_METHOD)

const ECMethod *
ecfast_nss_method(ECCurveName name)
{
#define METHOD_CASE(core_name, nss_name, tag)                                                      \
    case nss_name:                                                                                 \
        return &core_name##_method;

    switch (name) {
        ECFAST_NSS_CURVES(METHOD_CASE)
        default:
            return NULL;
    }
}

#endif
