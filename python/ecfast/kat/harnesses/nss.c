/* SPDX-License-Identifier: MPL-2.0 */

/*
 * A harness for the freebl of NSS 3.110 or later, which it loads from LD_LIBRARY_PATH. In the
 * folder that `ecfast nss build` names:
 *
 *   cc nss.c -Idist/public/nss -Idist/private/nss -Idist/Release/include/nspr -Inss/lib/freebl \
 *      -Ldist/Release/lib -lnssutil3 -lnspr4 -ldl -o harness
 *
 * The process is short, so nothing is freed.
 */

#define USE_UTIL_DIRECTLY

#include <dlfcn.h>

#include "loader.h"
#include "secasn1t.h"
#include "secoid.h"

#include "harness.h"

static const FREEBLVector *freebl;
static ECParams params;

#define ITEM(word) ((SECItem){ siBuffer, (word).data, (unsigned int)(word).length })

static verdict
choose_curve(word *in, word *out)
{
    PLArenaPool *arena = PORT_NewArena(MAX_BYTES);
    SECItem oid = { siBuffer, NULL, 0 };

    if (SEC_StringToOID(arena, &oid, in[OID].text, 0) != SECSuccess) {
        return SKIP;
    }
    SECItem der = { siBuffer, out->data, 2 + oid.len };
    der.data[0] = SEC_ASN1_OBJECT_ID;
    der.data[1] = (unsigned char)oid.len;
    memcpy(der.data + 2, oid.data, oid.len);
    memset(&params, 0, sizeof(params));
    return freebl->p_EC_FillParams(arena, &der, &params) == SECSuccess ? OK : SKIP;
}

/* freebl takes no compressed point. */
static int
is_compressed(const word *point)
{
    return point->data[0] == 2 || point->data[0] == 3;
}

static verdict
public_key(word *in, word *out)
{
    SECItem point = { siBuffer, out->data, freebl->p_EC_GetPointSize(&params) };
    SECStatus status = freebl->p_EC_DerivePublicKey(&ITEM(in[0]), &params, &point);
    out->length = point.len;
    return ok_if(status == SECSuccess);
}

static verdict
validate(word *in, word *out)
{
    (void)out;
    if (is_compressed(&in[0])) {
        return SKIP;
    }
    return ok_if(freebl->p_EC_ValidatePublicKey(&params, &ITEM(in[0])) == SECSuccess);
}

static verdict
derive(word *in, word *out, PRBool with_cofactor)
{
    SECItem secret = { siBuffer, NULL, 0 };

    if (is_compressed(&in[1])) {
        return SKIP;
    }
    if (freebl->p_ECDH_Derive(&ITEM(in[1]), &params, &ITEM(in[0]), with_cofactor, &secret) !=
        SECSuccess) {
        return REFUSE;
    }
    memcpy(out->data, secret.data, secret.len);
    out->length = secret.len;
    return OK;
}

static verdict
ecdh(word *in, word *out)
{
    return derive(in, out, PR_FALSE);
}

static verdict
cofactor_ecdh(word *in, word *out)
{
    return derive(in, out, PR_TRUE);
}

static verdict
sign(word *in, word *out)
{
    ECPrivateKey key = { .ecParams = params, .privateValue = ITEM(in[0]) };
    SECItem signature = { siBuffer, out->data, MAX_BYTES };
    SECStatus status = freebl->p_ECDSA_SignDigestWithSeed(&key, &signature, &ITEM(in[1]),
                                                          in[2].data, (int)in[2].length);
    out->length = signature.len;
    return ok_if(status == SECSuccess);
}

static verdict
verify(word *in, word *out)
{
    ECPublicKey key = { .ecParams = params, .publicValue = ITEM(in[0]) };

    (void)out;
    if (is_compressed(&in[0])) {
        return SKIP;
    }
    return ok_if(freebl->p_ECDSA_VerifyDigest(&key, &ITEM(in[2]), &ITEM(in[1])) == SECSuccess);
}

int
main(void)
{
    static const operation operations[] = {
        { "curve", choose_curve },  { "public-key", public_key },       { "validate", validate },
        { "ecdh", ecdh },           { "ecdh-cofactor", cofactor_ecdh }, { "ecdsa-sign", sign },
        { "ecdsa-verify", verify },
    };
    void *library = dlopen("libfreeblpriv3.so", RTLD_NOW);

    if (!library) {
        fprintf(stderr, "%s\n", dlerror());
        return EXIT_FAILURE;
    }
    freebl = ((FREEBLGetVectorFn *)dlsym(library, "FREEBL_GetVector"))();
    if (SECOID_Init() != SECSuccess || freebl->p_BL_Init() != SECSuccess ||
        freebl->p_RNG_RNGInit() != SECSuccess) {
        return EXIT_FAILURE;
    }
    return serve(operations, sizeof(operations) / sizeof(operations[0]));
}
