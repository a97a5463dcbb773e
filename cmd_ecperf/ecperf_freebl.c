/* SPDX-License-Identifier: MPL-2.0 */

/*
 * freebl, through the loader that softoken uses: the code timed is that of the shared
 * library which applications load.
 */

#include "ecperf_nss.h"

#include "blapi.h"
#include "nspr.h"
#include "nssutil.h"
#include "secasn1.h"
#include "secerr.h"
#include "secitem.h"
#include "secoid.h"

/* Exported by a freebl with ecfast. Returns NULL for a curve that ecfast does not serve. */
typedef const char *backend_query(ECCurveName curve, unsigned int work);

static backend_query *query_backend;
static char *library_path;

static ecperf_error
error_of(SECStatus status)
{
    if (status == SECSuccess) {
        return NULL;
    }
    const char *name = PORT_ErrorToName(PORT_GetError());
    return name ? name : "unknown error";
}

ecperf_error
ecperf_freebl_start(void)
{
    PRLibrary *library;

    NSS_InitializePRErrorTable(); /* gives NSS's errors their names */
    ecperf_error error = error_of(SECOID_Init());
    if (error) {
        return error;
    }
    /* Until BL_Init has run, freebl takes every CPU feature to be absent. */
    if (BL_Init() != SECSuccess) {
        return "the library could not be loaded: is NSS's lib folder on the library path?";
    }
    error = error_of(RNG_RNGInit());
    if (error) {
        return error;
    }
    RNG_SystemInfoForRNG();

    PRFuncPtr entry = PR_FindFunctionSymbolAndLibrary("FREEBL_GetVector", &library);
    if (!entry) {
        return "the loaded library could not be identified";
    }
    query_backend = (backend_query *)PR_FindFunctionSymbol(library, "FREEBL_ECWorkBackend");
    /* NSPR goes by the address where it can, and otherwise by the name. */
    char *name = PR_GetLibraryName(NULL, "freebl3");
    library_path = PR_GetLibraryFilePathname(name, entry);
    PR_FreeLibraryName(name);
    PR_UnloadLibrary(library); /* drops the search's reference; the loader keeps its own */
    return NULL;
}

void
ecperf_freebl_stop(void)
{
    PR_Free(library_path);
    RNG_RNGShutdown();
    SECOID_Shutdown();
}

const char *
ecperf_freebl_path(void)
{
    return library_path;
}

/* SECU_ecName2params would not do: it knows only the curves of stock NSS. */
SECStatus
ecperf_encode_curve(const ecperf_curve *curve, SECItem *encoded)
{
    const SECOidData *data = SECOID_FindOIDByTag((SECOidTag)curve->id);
    return data && SEC_ASN1EncodeItem(NULL, encoded, &data->oid, SEC_ASN1_GET(SEC_ObjectIDTemplate))
               ? SECSuccess
               : SECFailure;
}

/* A session is the curve's ECParams. */
static void *
open_session(const ecperf_curve *curve)
{
    SECItem encoded = { siBuffer, NULL, 0 };
    ECParams *params = NULL;

    if (ecperf_encode_curve(curve, &encoded) != SECSuccess ||
        EC_DecodeParams(&encoded, &params) != SECSuccess) {
        params = NULL;
    }
    SECITEM_FreeItem(&encoded, PR_FALSE);
    return params;
}

static void
close_session(void *session)
{
    PORT_FreeArena(((ECParams *)session)->arena, PR_FALSE);
}

bool
ecperf_freebl_lacks(const ecperf_curve *curve)
{
    if (curve->id == SEC_OID_UNKNOWN) {
        return true;
    }
    ECParams *params = open_session(curve);
    if (!params) {
        return PORT_GetError() == SEC_ERROR_UNSUPPORTED_ELLIPTIC_CURVE;
    }
    close_session(params);
    return false;
}

const char *
ecperf_freebl_backend(const ecperf_curve *curve, ecperf_operation operation)
{
    ECParams *params = open_session(curve);
    if (!params) {
        return NULL;
    }
    const char *backend =
        query_backend ? query_backend(params->name, ecperf_work_of(operation)) : NULL;
    close_session(params);
    return backend ? backend : "stock";
}

static void
release_key(void *session, void *key)
{
    (void)session;
    PORT_FreeArena(((ECPrivateKey *)key)->ecParams.arena, PR_TRUE);
}

static SECItem
item_of(ecperf_value *value)
{
    SECItem item = { siBuffer, value->bytes, (unsigned int)value->length };
    return item;
}

static ecperf_error
keygen(void *session, ecperf_value *key)
{
    ECPrivateKey *pair = NULL;
    ecperf_error error = error_of(EC_NewKey(session, &pair));
    key->object = pair;
    key->release = release_key;
    return error;
}

static ecperf_error
derive(void *session, ecperf_value *secret, ecperf_value *key, ecperf_value *peer)
{
    ECPrivateKey *ours = key->object;
    ECPrivateKey *theirs = peer->object;
    SECItem derived = { siBuffer, NULL, 0 };

    ecperf_error error = error_of(
        ECDH_Derive(&theirs->publicValue, session, &ours->privateValue, PR_FALSE, &derived));
    if (!error) {
        secret->length = PR_MIN(derived.len, sizeof(secret->bytes));
        PORT_Memcpy(secret->bytes, derived.data, secret->length);
        SECITEM_ZfreeItem(&derived, PR_FALSE);
    }
    return error;
}

static ecperf_error
sign(void *session, ecperf_value *signature, ecperf_value *key, ecperf_value *digest)
{
    SECItem output = { siBuffer, signature->bytes, sizeof(signature->bytes) };
    SECItem input = item_of(digest);

    (void)session;
    ecperf_error error = error_of(ECDSA_SignDigest(key->object, &output, &input));
    signature->length = output.len;
    return error;
}

static ecperf_error
verify(void *session, ecperf_value *signature, ecperf_value *key, ecperf_value *digest)
{
    ECPublicKey public_key = { *(ECParams *)session, ((ECPrivateKey *)key->object)->publicValue };
    SECItem signature_item = item_of(signature);
    SECItem digest_item = item_of(digest);

    return error_of(ECDSA_VerifyDigest(&public_key, &signature_item, &digest_item));
}

static const ecperf_api ec_api = {
    .name = "freebl",
    .backend = ecperf_freebl_backend,
    .open = open_session,
    .close = close_session,
    .keygen = keygen,
    .derive = derive,
    .sign = sign,
    .verify = verify,
};

#ifdef ED25519_SIGN_LEN

static ecperf_error
eddsa_sign(void *session, ecperf_value *signature, ecperf_value *key, ecperf_value *message)
{
    signature->length = ECPERF_ED25519_SIGNATURE_BYTES;
    SECItem output = item_of(signature);
    SECItem input = item_of(message);

    (void)session;
    return error_of(ED_SignMessage(key->object, &output, &input));
}

static ecperf_error
eddsa_verify(void *session, ecperf_value *signature, ecperf_value *key, ecperf_value *message)
{
    ECPublicKey public_key = { *(ECParams *)session, ((ECPrivateKey *)key->object)->publicValue };
    SECItem signature_item = item_of(signature);
    SECItem message_item = item_of(message);

    return error_of(ED_VerifyMessage(&public_key, &signature_item, &message_item));
}

static const ecperf_api eddsa_api = {
    .name = "freebl",
    .backend = ecperf_freebl_backend,
    .open = open_session,
    .close = close_session,
    .keygen = keygen,
    .sign = eddsa_sign,
    .verify = eddsa_verify,
};

#endif

const ecperf_api *
ecperf_freebl(const ecperf_curve *curve)
{
#ifdef ED25519_SIGN_LEN
    if (curve->kind == ECPERF_EDDSA) {
        return &eddsa_api;
    }
#endif
    (void)curve;
    return &ec_api;
}
