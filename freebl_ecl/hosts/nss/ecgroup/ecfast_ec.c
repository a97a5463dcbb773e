/* SPDX-License-Identifier: MPL-2.0 */
/*
 * What ec.c did with ECGroup and MPI, on top of the ecfast core.
 *
 * MPI reads a number of any length, so a key may have any length and is reduced,
 * and a nonce may have any number of leading zeros. The checks come in the order
 * of ec.c and ecl/, so that each fault keeps its error code. For a key that
 * reduces to zero that code depends on the curve; the added ones follow P-384.
 *
 * On a binary curve, every operation on a private key needs the RNG.
 */

#ifdef FREEBL_NO_DEPEND
#include "stubs.h"
#endif

#include "ecfast_ec.h"
#include "ecfast_nss_glue.h"
#include "secitem.h"

#ifndef NSS_DISABLE_ECFAST

/* A draw is in range at least half of the time, so only a broken generator needs more. */
enum { MAX_DRAWS = 128 };

/* MPI refuses to read any other item. */
static PRBool
is_number(const SECItem *item)
{
    return present(item) && item->len > 0;
}

/* Callers may fill in ECParams by hand, and ec.c sizes its buffers by what they say. */
static PRBool
sizes_agree(const ecfast_curve *curve, const ECParams *params)
{
    return present(&params->order) && params->order.len == ecfast_order_bytes(curve) &&
           (size_t)(params->fieldID.size + 7) / 8 == ecfast_field_bytes(curve);
}

/*
 * Our own copy of the order, for a name that ecfast_nss_curve knows. The one in ECParams
 * is the caller's: a wrong one must not be able to bias a nonce or change a key.
 */
static const SECItem *
order_of(ECCurveName name)
{
#define ORDER_CASE(nss_name, bytes)                                                                \
    case nss_name: {                                                                               \
        static const SECItem order = ITEM(bytes);                                                  \
        return &order;                                                                             \
    }

    switch (name) {
        ECFAST_NSS_ORDERS(ORDER_CASE)
        default:
            return NULL;
    }
}

/* difference = a - b, modulo 256^width. Returns the borrow. */
static unsigned int
subtract(uint8_t *difference, const uint8_t *a, const uint8_t *b, size_t width)
{
    unsigned int borrow = 0;
    for (size_t i = width; i-- > 0;) {
        unsigned int column = (unsigned int)a[i] - b[i] - borrow;
        difference[i] = (uint8_t)column;
        borrow = (column >> 8U) & 1U;
    }
    return borrow;
}

/* remainder = number mod order, by long division. Only the lengths affect its time. */
static void
reduce(uint8_t *remainder, const SECItem *number, const SECItem *order)
{
    size_t width = order->len;
    size_t start = PR_MIN(number->len, width - 1); /* so few bytes are below the order */
    uint8_t difference[ECFAST_MAX_ORDER_BYTES];
    volatile uint8_t barrier;

    fit(remainder, width, number->data, start);
    for (size_t next = start; next < number->len; next++) {
        for (unsigned int bit = 8; bit-- > 0;) {
            unsigned int carry = ((unsigned int)number->data[next] >> bit) & 1U;
            uint8_t keep;
            for (size_t i = width; i-- > 0; carry >>= 8U) {
                carry |= 2U * remainder[i];
                remainder[i] = (uint8_t)carry;
            }
            barrier =
                (uint8_t)(0U - (subtract(difference, remainder, order->data, width) & ~carry));
            keep = barrier;
            for (size_t i = 0; i < width; i++) {
                remainder[i] = (uint8_t)(difference[i] ^ (keep & (difference[i] ^ remainder[i])));
            }
        }
    }
    barrier = 0;
    ecfast_wipe(difference, sizeof(difference));
}

/* Reduces a private key, and draws its blinding. A failure leaves nothing to wipe. */
static SECStatus
load_key(const ecfast_curve *curve, secrets *loaded, const ECParams *params, const SECItem *key)
{
    if (!sizes_agree(curve, params) || !is_number(key)) {
        return fail(SEC_ERROR_INVALID_ARGS);
    }
    if (draw_blinding(curve, loaded) != SECSuccess) {
        return SECFailure;
    }
    reduce(loaded->key, key, order_of(params->name));
    return SECSuccess;
}

/* Copies a nonce to the order's width, and says whether it is in [1, n - 1]. */
static PRBool
load_nonce(const ecfast_curve *curve, secrets *loaded, const uint8_t *seed, size_t length)
{
    size_t width = ecfast_order_bytes(curve);
    size_t excess = length > width ? length - width : 0;
    unsigned int leading = 0;
    PRBool fits;

    for (size_t i = 0; i < excess; i++) {
        leading |= seed[i];
    }
    fits = leading == 0;
    NSS_DECLASSIFY(&fits, sizeof(fits)); /* the result shows it */
    fit(loaded->nonce, width, seed + excess, length - excess);
    return fits && ecfast_scalar_check(curve, loaded->nonce) == ECFAST_OK;
}

/* Rejection sampling, as in FIPS 186-5 A.4.2 and in later releases. */
unsigned char *
ecfast_nss_random_scalar(const ECParams *params)
{
    const ecfast_curve *curve = ecfast_nss_curve(params->name);
    size_t width = ecfast_order_bytes(curve);
    unsigned char *scalar;

    if (!sizes_agree(curve, params)) {
        PORT_SetError(SEC_ERROR_INVALID_ARGS);
        return NULL;
    }
    scalar = PORT_Alloc(width);
    if (!scalar) {
        return NULL;
    }
    for (int i = 0; i < MAX_DRAWS && RNG_GenerateGlobalRandomBytes(scalar, width) == SECSuccess;
         i++) {
        scalar[0] &= first_byte_mask(order_of(params->name));
        NSS_CLASSIFY(scalar, width);
        if (ecfast_scalar_check(curve, scalar) == ECFAST_OK) {
            return scalar;
        }
    }
    PORT_ZFree(scalar, width);
    PORT_SetError(SEC_ERROR_NEED_RANDOM);
    return NULL;
}

SECStatus
ecfast_nss_public_key(ECPrivateKey *key)
{
    const ecfast_curve *curve = ecfast_nss_curve(key->ecParams.name);
    SECItem *point = &key->publicValue;
    secrets loaded;
    ecfast_status status;

    if (!present(point)) {
        return fail(SEC_ERROR_NO_MEMORY);
    }
    if (load_key(curve, &loaded, &key->ecParams, &key->privateValue) != SECSuccess) {
        return SECFailure;
    }
    memset(point->data, 0, point->len); /* ECGroup's form of the identity, which P-256 gives out */
    point->data[0] = EC_POINT_FORM_UNCOMPRESSED;
    status = ecfast_mul_base(curve, ecfast_nss_cpu(), point->data + 1, loaded.key, loaded.blinding);
    ecfast_wipe(&loaded, sizeof(loaded));
    if (status == ECFAST_FAULT ||
        (status != ECFAST_OK && key->ecParams.name != ECCurve_NIST_P256)) {
        return fail(SEC_ERROR_BAD_DATA);
    }
    NSS_DECLASSIFY(point->data, point->len);
    return SECSuccess;
}

SECStatus
ecfast_nss_validate(const ECParams *params, const SECItem *point)
{
    const ecfast_curve *curve = ecfast_nss_curve(params->name);

    if (point->len != point_length(curve) ||
        ecfast_point_check(curve, ecfast_nss_cpu(), point->data + 1) != ECFAST_OK) {
        return fail(SEC_ERROR_BAD_KEY);
    }
    return SECSuccess;
}

SECStatus
ecfast_nss_derive(const ECParams *params, SECItem *secret, const SECItem *key, const SECItem *peer,
                  PRBool with_cofactor)
{
    const ecfast_curve *curve = ecfast_nss_curve(params->name);
    secrets loaded;
    SECStatus result = SECFailure;

    memset(secret, 0, sizeof(*secret));
    if (load_key(curve, &loaded, params, key) != SECSuccess) {
        return SECFailure;
    }
    if (SECITEM_AllocItem(NULL, secret, (unsigned int)ecfast_field_bytes(curve))) {
        if ((with_cofactor ? ecfast_ecdh_cofactor
                           : ecfast_ecdh)(curve, ecfast_nss_cpu(), secret->data, loaded.key,
                                          peer->data + 1, loaded.blinding) == ECFAST_OK) {
            result = SECSuccess;
        } else {
            SECITEM_ZfreeItem(secret, PR_FALSE);
            PORT_SetError(params->name == ECCurve_NIST_P256 ? SEC_ERROR_BAD_KEY
                                                            : SEC_ERROR_INVALID_ARGS);
        }
    }
    ecfast_wipe(&loaded, sizeof(loaded));
    return result;
}

/*
 * This generation signs with a key of zero, which the core refuses. Then s is z / k,
 * or (z + r) / k - r / k: the key 1 gives the first for the digest, and the second for
 * a digest of zero. Such a signature discloses its nonce, so nothing here is secret.
 */
static ecfast_status
sign_with_zero(const ecfast_curve *curve, uint8_t *signature, secrets *loaded, const SECItem *order,
               const SECItem *digest)
{
    static const uint8_t zero[ECFAST_MAX_ORDER_BYTES] = { 0 };
    size_t width = order->len;
    uint8_t whole[2 * ECFAST_MAX_ORDER_BYTES] = { 0 }; /* stays zero if its s is zero */
    uint8_t part[2 * ECFAST_MAX_ORDER_BYTES];
    uint8_t *s = part + width;

    loaded->key[width - 1] = 1;
    if (ecfast_ecdsa_sign(curve, ecfast_nss_cpu(), part, loaded->key, loaded->nonce, zero, 1,
                          loaded->blinding) != ECFAST_OK) {
        return ECFAST_RETRY;
    }
    (void)ecfast_ecdsa_sign(curve, ecfast_nss_cpu(), whole, loaded->key, loaded->nonce,
                            digest->data, digest->len, loaded->blinding);
    if (subtract(s, whole + width, s, width)) {
        (void)subtract(s, zero, s, width);
        (void)subtract(s, order->data, s, width);
    }
    if (ecfast_scalar_check(curve, s) != ECFAST_OK) {
        return ECFAST_RETRY;
    }
    memcpy(signature, part, 2 * width);
    return ECFAST_OK;
}

/* The nonce is used as given, never reduced or redrawn: the FIPS self-test depends on that. */
SECStatus
ecfast_nss_sign(const ECPrivateKey *key, SECItem *signature, const SECItem *digest,
                const unsigned char *seed, unsigned int seed_length)
{
    const ECParams *params = &key->ecParams;
    const ecfast_curve *curve = ecfast_nss_curve(params->name);
    secrets loaded;
    SECErrorCodes error = SEC_ERROR_NEED_RANDOM;
    ecfast_status status = ECFAST_RETRY;

    if (seed_length == 0) {
        return fail(SEC_ERROR_INVALID_ARGS);
    }
    if (load_key(curve, &loaded, params, &key->privateValue) != SECSuccess) {
        return SECFailure;
    }
    if (load_nonce(curve, &loaded, seed, seed_length)) {
        if (is_number(digest)) {
            status = ecfast_ecdsa_sign(curve, ecfast_nss_cpu(), signature->data, loaded.key,
                                       loaded.nonce, digest->data, digest->len, loaded.blinding);
        } else {
            error = SEC_ERROR_INVALID_ARGS;
        }
    }
    if (status == ECFAST_BAD_SCALAR) {
        status = sign_with_zero(curve, signature->data, &loaded, order_of(params->name), digest);
    }
    ecfast_wipe(&loaded, sizeof(loaded));
    if (status != ECFAST_OK) {
        return fail(error);
    }
    signature->len = 2 * params->order.len;
    NSS_DECLASSIFY(signature->data, signature->len);
    return SECSuccess;
}

/* ec.c leaves the result undefined for a key that is not a valid point. Here it is a failure. */
SECStatus
ecfast_nss_verify(const ECPublicKey *key, const SECItem *signature, const SECItem *digest)
{
    const ecfast_curve *curve = ecfast_nss_curve(key->ecParams.name);
    const SECItem *point = &key->publicValue;
    size_t width = ecfast_order_bytes(curve);
    uint8_t padded[2 * ECFAST_MAX_ORDER_BYTES];

    if (!sizes_agree(curve, &key->ecParams) || !present(signature)) {
        return fail(SEC_ERROR_INVALID_ARGS);
    }
    pad_signature(padded, width, signature);
    if (ecfast_scalar_check(curve, padded) != ECFAST_OK ||
        ecfast_scalar_check(curve, padded + width) != ECFAST_OK) {
        return fail(SEC_ERROR_BAD_SIGNATURE);
    }
    if (!is_number(digest)) {
        return fail(SEC_ERROR_INVALID_ARGS);
    }
    if (!present(point) || point->len != point_length(curve) ||
        point->data[0] != EC_POINT_FORM_UNCOMPRESSED) {
        return fail(SEC_ERROR_UNSUPPORTED_EC_POINT_FORM);
    }
    if (ecfast_ecdsa_verify_vartime(curve, ecfast_nss_cpu(), padded, point->data + 1, digest->data,
                                    digest->len) != ECFAST_OK) {
        return fail(SEC_ERROR_BAD_SIGNATURE);
    }
    return SECSuccess;
}

#endif
