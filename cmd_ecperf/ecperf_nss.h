/* SPDX-License-Identifier: MPL-2.0 */

/* The two ways into NSS that ecperf times. In an ecperf_curve, `id` is a SECOidTag. */

#ifndef ECPERF_NSS_H
#define ECPERF_NSS_H

#include "blapit.h"
#include "ecperf_api.h"
#include "seccomon.h"
#include "secoidt.h"

/* Older releases have neither Ed25519's functions nor its OID. */
#ifdef ED25519_SIGN_LEN
#define ECPERF_OID_ED25519 SEC_OID_ED25519_PUBLIC_KEY
#else
#define ECPERF_OID_ED25519 SEC_OID_UNKNOWN
#endif

/* NSS signs only into a buffer of just this size. */
#define ECPERF_ED25519_SIGNATURE_BYTES 64

/* freebl's calls for a curve that it has. */
const ecperf_api *ecperf_freebl(const ecperf_curve *curve);
extern const ecperf_api ecperf_pkcs11;

/* Loads freebl and starts it as softoken does. Needed for either API. */
ecperf_error ecperf_freebl_start(void);
void ecperf_freebl_stop(void);

/* The file that freebl was loaded from, or NULL. Valid between start and stop. */
const char *ecperf_freebl_path(void);

/* Sets `encoded` to the curve's OID in DER, which the caller frees. */
SECStatus ecperf_encode_curve(const ecperf_curve *curve, SECItem *encoded);

/* True if freebl answers that it does not support the curve. */
bool ecperf_freebl_lacks(const ecperf_curve *curve);

/* The ecfast back end that freebl runs for this curve, or "stock" for NSS's own code. */
const char *ecperf_freebl_backend(const ecperf_curve *curve, ecperf_operation operation);

ecperf_error ecperf_pkcs11_start(void);
/* Does nothing unless ecperf_pkcs11_start succeeded. */
void ecperf_pkcs11_stop(void);

#endif
