/* SPDX-License-Identifier: MPL-2.0 */

/*
 * Calls NSS as an application does, and so softoken through PKCS #11. Private
 * keys are PKCS #8, public keys SubjectPublicKeyInfo, and signatures DER.
 * The process is short, so nothing is freed.
 */

#include "cert.h"
#include "cryptohi.h"
#include "keyhi.h"
#include "nss.h"
#include "pk11pub.h"
#include "secoid.h"

#include "driver.h"

static SECKEYPrivateKey *fresh_private;
static SECKEYPublicKey *fresh_public;

static void
report_item(const SECItem *item)
{
    report(item ? SECSuccess : SECFailure, item);
}

static SECKEYPrivateKey *
private_key(SECItem *der)
{
    SECKEYPrivateKey *key = NULL;
    if (PK11_ImportDERPrivateKeyInfoAndReturnKey(PK11_GetInternalSlot(), der, NULL, NULL, PR_FALSE,
                                                 PR_FALSE, KU_ALL, &key, NULL) != SECSuccess) {
        abort();
    }
    return key;
}

static SECKEYPublicKey *
public_key(const SECItem *der)
{
    return SECKEY_ExtractPublicKey(SECKEY_DecodeDERSubjectPublicKeyInfo(der));
}

static CERTCertificate *
certificate(SECItem *der)
{
    return CERT_NewTempCertificate(CERT_GetDefaultCertDB(), der, NULL, PR_FALSE, PR_TRUE);
}

static SECOidTag
tag_of(const SECItem *der)
{
    SECItem oid = { siBuffer, der->data + 2, der->len - 2 };
    return SECOID_FindOIDTag(&oid);
}

static void
sign(PLArenaPool *arena, SECKEYPrivateKey *key, const SECItem *digest)
{
    SECItem *raw = SECITEM_AllocItem(arena, NULL, (unsigned int)PK11_SignatureLen(key));
    SECItem der = { siBuffer, NULL, 0 };
    SECStatus status = PK11_Sign(key, raw, digest);
    report(status == SECSuccess ? DSAU_EncodeDerSigWithLen(&der, raw, raw->len) : status, &der);
}

static SECStatus
verify(SECKEYPublicKey *key, const SECItem *der, const SECItem *digest)
{
    const SECItem *raw = DSAU_DecodeDerSigToLen(der, SECKEY_SignatureLen(key));
    return raw ? PK11_Verify(key, raw, digest, NULL) : SECFailure;
}

static const SECItem *
derive(CK_MECHANISM_TYPE mechanism, SECKEYPrivateKey *key, SECKEYPublicKey *peer)
{
    PK11SymKey *secret =
        PK11_PubDeriveWithKDF(key, peer, PR_FALSE, NULL, NULL, mechanism, CKM_SHA256_HMAC,
                              CKA_DERIVE, 0, CKD_NULL, NULL, NULL);
    return secret && PK11_ExtractKeyValue(secret) == SECSuccess ? PK11_GetKeyData(secret) : NULL;
}

/* Whether a token lists every mechanism for both kinds of field, at this size. */
static PRBool
advertised(unsigned int bits)
{
    static const CK_MECHANISM_TYPE mechanisms[] = { CKM_EC_KEY_PAIR_GEN, CKM_ECDSA,
                                                    CKM_ECDH1_DERIVE, CKM_ECDH1_COFACTOR_DERIVE };
    for (size_t i = 0; i < PR_ARRAY_SIZE(mechanisms); i++) {
        if (!PK11_GetBestSlotWithAttributes(mechanisms[i], CKF_EC_F_P | CKF_EC_F_2M, bits, NULL)) {
            return PR_FALSE;
        }
    }
    return PR_TRUE;
}

/* As the signature on a certificate, a CRL or an OCSP response is checked. */
static SECStatus
verify_signed(PLArenaPool *arena, SECKEYPublicKey *key, SECOidTag algorithm, const SECItem *data,
              const SECItem *signature)
{
    CERTSignedData signed_data = { .data = *data, .signature = *signature };
    signed_data.signature.len *= 8;
    SECOID_SetAlgorithmID(arena, &signed_data.signatureAlgorithm, algorithm, NULL);
    return CERT_VerifySignedDataWithPublicKey(&signed_data, key, NULL);
}

static SECStatus
change_or_check(const char *operation, SECItem *in)
{
    CERTCertDBHandle *database = CERT_GetDefaultCertDB();

    if (strcmp(operation, "allow") == 0) {
#ifdef NSS_ECC_MIN_KEY_SIZE
        NSS_OptionSet(NSS_ECC_MIN_KEY_SIZE, 160);
#endif
        return NSS_SetAlgorithmPolicy(tag_of(&in[0]), NSS_USE_ALG_IN_CERT_SIGNATURE, 0);
    }
    if (strcmp(operation, "trust") == 0) {
        CERTCertTrust trust;
        CERT_DecodeTrustString(&trust, "C,,");
        return CERT_ChangeCertTrust(database, certificate(&in[0]), &trust);
    }
    if (strcmp(operation, "CERT_VerifyCert") == 0) {
        return CERT_VerifyCertNow(database, certificate(&in[0]), PR_TRUE, certUsageSSLServer, NULL);
    }
    if (strcmp(operation, "CERT_VerifyCertificate") == 0) {
        return CERT_VerifyCertificateNow(database, certificate(&in[0]), PR_TRUE,
                                         certificateUsageSSLServer, NULL, NULL);
    }
    if (strcmp(operation, "CERT_VerifyCACertForUsage") == 0) {
        return CERT_VerifyCACertForUsage(database, certificate(&in[0]), PR_TRUE, certUsageSSLServer,
                                         PR_Now(), NULL, NULL);
    }
    abort();
}

static void
call(PLArenaPool *arena, const char *operation, SECItem *in)
{
    if (strcmp(operation, "generate") == 0) {
        fresh_private = PK11_GenerateKeyPair(PK11_GetInternalSlot(), CKM_EC_KEY_PAIR_GEN, &in[0],
                                             &fresh_public, PR_FALSE, PR_FALSE, NULL);
        report_item(fresh_private ? SECKEY_EncodeDERSubjectPublicKeyInfo(fresh_public) : NULL);
    } else if (strcmp(operation, "export") == 0) {
        report_item(PK11_ExportDERPrivateKeyInfo(fresh_private, NULL));
    } else if (strcmp(operation, "sign") == 0) {
        sign(arena, private_key(&in[0]), &in[1]);
    } else if (strcmp(operation, "verify") == 0) {
        report(verify(public_key(&in[0]), &in[1], &in[2]), NULL);
    } else if (strcmp(operation, "verify_raw") == 0) {
        report(PK11_Verify(public_key(&in[0]), &in[1], &in[2], NULL), NULL);
    } else if (strcmp(operation, "derive") == 0) {
        report_item(derive(CKM_ECDH1_DERIVE, private_key(&in[0]), public_key(&in[1])));
    } else if (strcmp(operation, "cofactor_derive") == 0) {
        report_item(derive(CKM_ECDH1_COFACTOR_DERIVE, private_key(&in[0]), public_key(&in[1])));
    } else if (strcmp(operation, "advertised") == 0) {
        report(advertised(160) && advertised(571) ? SECSuccess : SECFailure, NULL);
    } else if (strcmp(operation, "import") == 0) {
        CK_OBJECT_HANDLE key =
            PK11_ImportPublicKey(PK11_GetInternalSlot(), public_key(&in[0]), PR_FALSE);
        report(key != CK_INVALID_HANDLE ? SECSuccess : SECFailure, NULL);
    } else if (strcmp(operation, "verify_signed") == 0) {
        report(verify_signed(arena, public_key(&in[0]), tag_of(&in[1]), &in[2], &in[3]), NULL);
    } else {
        report(change_or_check(operation, in), NULL);
    }
}

int
main(void)
{
    return NSS_NoDB_Init(NULL) == SECSuccess ? serve(call) : EXIT_FAILURE;
}
