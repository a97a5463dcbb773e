/* SPDX-License-Identifier: MPL-2.0 */
#include "signing.h"

#include <string.h>

#include <openssl/bn.h>
#include <openssl/ec.h>

enum { FRESH_BYTES = 32, DER_OVERHEAD = 12 };

/* As in the default provider, the key and the digest go in too, in case the randomness repeats. */
static bool
draw_nonce(const key *signer, uint8_t *nonce, const uint8_t *digest, size_t digest_length)
{
    size_t length = key_private_bytes(signer);
    uint8_t fresh[FRESH_BYTES], hashed[ECFAST_MAX_ORDER_BYTES] = { 0 };
    EVP_MD_CTX *hash = EVP_MD_CTX_new();
    bool ok = hash && draw_random(fresh, sizeof(fresh)) &&
              EVP_DigestInit_ex2(hash, signer->kind->shared->shake, NULL) &&
              EVP_DigestUpdate(hash, fresh, sizeof(fresh)) &&
              EVP_DigestUpdate(hash, signer->private_key, length) &&
              EVP_DigestUpdate(hash, digest, digest_length) &&
              EVP_DigestFinalXOF(hash, hashed, length);
    ecfast_scalar_candidate(signer->curve->core, nonce, hashed);
    ecfast_wipe(hashed, sizeof(hashed));
    EVP_MD_CTX_free(hash);
    ecfast_wipe(fresh, sizeof(fresh));
    return ok;
}

/* `der` has room for DER_OVERHEAD bytes more than the pair. Returns its length, or 0. */
static size_t
encode_pair(uint8_t *der, const uint8_t *pair, size_t half)
{
    ECDSA_SIG *parsed = ECDSA_SIG_new();
    BIGNUM *r = BN_bin2bn(pair, (int)half, NULL), *s = BN_bin2bn(pair + half, (int)half, NULL);
    int length = 0;
    if (parsed && ECDSA_SIG_set0(parsed, r, s)) {
        length = i2d_ECDSA_SIG(parsed, &der);
    } else {
        BN_free(r);
        BN_free(s);
    }
    ECDSA_SIG_free(parsed);
    return length > 0 ? (size_t)length : 0;
}

/* It takes only the one encoding of two numbers that fit. */
static bool
decode_pair(uint8_t *pair, size_t half, const uint8_t *der, size_t length)
{
    uint8_t again[2 * ECFAST_MAX_ORDER_BYTES + DER_OVERHEAD];
    const uint8_t *rest = der;
    ERR_set_mark();
    ECDSA_SIG *parsed =
        der && length <= sizeof(again) ? d2i_ECDSA_SIG(NULL, &rest, (long)length) : NULL;
    bool ok = parsed && BN_bn2binpad(ECDSA_SIG_get0_r(parsed), pair, (int)half) >= 0 &&
              BN_bn2binpad(ECDSA_SIG_get0_s(parsed), pair + half, (int)half) >= 0 &&
              encode_pair(again, pair, half) == length && memcmp(again, der, length) == 0;
    ECDSA_SIG_free(parsed);
    ERR_pop_to_mark();
    return ok;
}

static outcome
sign_on_curve(const key *signer, uint8_t *signature, size_t *length, size_t room,
              const uint8_t *digest, size_t digest_length)
{
    const ecfast_curve *core = signer->curve->core;
    ecfast_host_signer sign = signer->kind->index == KIND_SM2 ? ecfast_sm2_sign : ecfast_ecdsa_sign;
    uint8_t pair[2 * ECFAST_MAX_ORDER_BYTES], der[sizeof(pair) + DER_OVERHEAD];
    struct {
        uint8_t nonce[ECFAST_MAX_ORDER_BYTES], blinding[ECFAST_MAX_FIELD_BYTES];
    } drawn = { { 0 }, { 0 } };
    ecfast_status status = ECFAST_RETRY;
    bool ok = draw_random(drawn.blinding, ecfast_blinding_bytes(core));
    while (ok && status == ECFAST_RETRY) {
        ok = draw_nonce(signer, drawn.nonce, digest, digest_length);
        status = sign(core, signer->kind->shared->cpu, pair, signer->private_key, drawn.nonce,
                      digest, digest_length, drawn.blinding);
    }
    ecfast_wipe(&drawn, sizeof(drawn));
    if (ok && status == ECFAST_BAD_SCALAR) {
        return NOT_OURS;
    }
    *length = ok && succeeded(status) ? encode_pair(der, pair, ecfast_order_bytes(core)) : 0;
    if (*length == 0) {
        ecfast_wipe(pair, sizeof(pair)); /* its nonce may not have been random */
        return REFUSED;
    }
    if (*length > room) {
        return NOT_OURS;
    }
    memcpy(signature, der, *length);
    return DONE;
}

outcome
core_sign(const key *signer, uint8_t *signature, size_t *length, size_t room, const uint8_t *data,
          size_t data_length)
{
    const kind *of = signer->kind;
    outcome result = NOT_OURS;
    if (signer->private_key && signer->curve) {
        result = sign_on_curve(signer, signature, length, room, data, data_length);
    } else if (signer->private_key && room >= 2 * key_public_bytes(signer)) {
        *length = 2 * key_public_bytes(signer);
        ecfast_status status = ecfast_eddsa_sign(of->montgomery, of->shared->cpu, signature,
                                                 signer->private_key, data, data_length, NULL);
        result = succeeded(status) ? DONE : REFUSED;
    }
    if (result == DONE) {
        trace(of, signer->curve ? signer->curve->core : NULL, "sign", ECFAST_BASE_WORK);
    }
    return result;
}

/* Ed448's points of small order have a y of 0, 1 or -1, whose middle bytes are all alike. */
static bool
may_have_small_order(const uint8_t *point)
{
    return memcmp(point + 1, point + 2, 24) == 0;
}

/* The core's verdict counts only if it is good, since OpenSSL differs on points of small order. */
static outcome
verify_eddsa(const key *signer, const uint8_t *signature, size_t length, const uint8_t *message,
             size_t message_length)
{
    const kind *of = signer->kind;
    bool holds =
        length == 2 * key_public_bytes(signer) && !may_have_small_order(signer->public_key) &&
        !may_have_small_order(signature) &&
        ecfast_eddsa_verify_vartime(of->montgomery, of->shared->cpu, signature, signer->public_key,
                                    message, message_length, NULL) == ECFAST_OK;
    return holds ? DONE : NOT_OURS;
}

outcome
core_verify(const key *signer, const uint8_t *signature, size_t length, const uint8_t *data,
            size_t data_length)
{
    const ecfast_curve *core = signer->curve ? signer->curve->core : NULL;
    uint8_t pair[2 * ECFAST_MAX_ORDER_BYTES];
    outcome result = NOT_OURS;
    if (signer->has_public_key && !core) {
        result = verify_eddsa(signer, signature, length, data, data_length);
    } else if (signer->has_public_key &&
               decode_pair(pair, ecfast_order_bytes(core), signature, length) &&
               ecfast_scalar_check(core, pair) == ECFAST_OK &&
               ecfast_scalar_check(core, pair + ecfast_order_bytes(core)) == ECFAST_OK) {
        bool is_sm2 = signer->kind->index == KIND_SM2;
        ecfast_status status = (is_sm2 ? ecfast_sm2_verify_vartime : ecfast_ecdsa_verify_vartime)(
            core, signer->kind->shared->cpu, pair, signer->public_key, data, data_length);
        result = status == ECFAST_OK ? DONE : REFUSED;
    }
    if (result != NOT_OURS) {
        trace(signer->kind, core, "verify", ECFAST_VERIFY_WORK);
    }
    return result;
}

bool
hash_sm2_prefix(EVP_MD_CTX *hash, const key *signer, const uint8_t *id, size_t id_length)
{
    const served_curve *curve = signer->curve;
    size_t size = ecfast_field_bytes(curve->core);
    uint8_t bits[2] = { (uint8_t)(id_length >> 5), (uint8_t)(id_length << 3) }, z[EVP_MAX_MD_SIZE];
    unsigned length;
    return EVP_DigestUpdate(hash, bits, sizeof(bits)) && EVP_DigestUpdate(hash, id, id_length) &&
           EVP_DigestUpdate(hash, curve->numbers[CURVE_A] + 1, size) &&
           EVP_DigestUpdate(hash, curve->numbers[CURVE_B] + 1, size) &&
           EVP_DigestUpdate(hash, curve->generator, 2 * size) &&
           EVP_DigestUpdate(hash, signer->public_key, 2 * size) &&
           EVP_DigestFinal_ex(hash, z, &length) && EVP_DigestInit_ex2(hash, NULL, NULL) &&
           EVP_DigestUpdate(hash, z, length);
}

static bool
verifies_with_id(const shared *all, EVP_PKEY *signer, const uint8_t *der, size_t length,
                 const char *id)
{
    OSSL_PARAM params[] = {
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_DIST_ID, (char *)id, strlen(id)), OSSL_PARAM_END
    };
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    EVP_PKEY_CTX *settings; /* some releases of 3.0 take an ID only after the start */
    bool holds =
        context &&
        EVP_DigestVerifyInit_ex(context, &settings, "SM3", all->library, NULL, signer, NULL) > 0 &&
        EVP_PKEY_CTX_set_params(settings, params) > 0 &&
        EVP_DigestVerify(context, der, length, NULL, 0) > 0;
    EVP_MD_CTX_free(context);
    return holds;
}

const char *
usual_sm2_id(shared *all)
{
    static const char *const known[] = { "", "1234567812345678" };
    uint8_t der[2 * 32 + DER_OVERHEAD];
    size_t length = sizeof(der);
    const char *found = atomic_load(&all->usual_sm2_id);
    if (found) {
        return found;
    }
    ERR_set_mark();
    EVP_PKEY *signer = EVP_PKEY_Q_keygen(all->library, NULL, "SM2");
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    if (signer && context &&
        EVP_DigestSignInit_ex(context, NULL, "SM3", all->library, NULL, signer, NULL) > 0 &&
        EVP_DigestSign(context, der, &length, NULL, 0) > 0) {
        for (size_t i = 0; !found && i < sizeof(known) / sizeof(*known); i++) {
            found = verifies_with_id(all, signer, der, length, known[i]) ? known[i] : NULL;
        }
    }
    EVP_MD_CTX_free(context);
    EVP_PKEY_free(signer);
    ERR_pop_to_mark();
    atomic_store(&all->usual_sm2_id, found);
    return found;
}
