/* SPDX-License-Identifier: MPL-2.0 */
/* What every release of freebl takes from ecfast. ecfast_ec.h has the rest. */

#ifndef ECFAST_NSS_H
#define ECFAST_NSS_H

#include "blapit.h"
#include "secoidt.h"

#include "ecfast.h"
#include "ecfast_nss_curves.h"

/*
 * Every call from NSS's own files stands under one of these two conditions. In a
 * build without ecfast, or with no way back, the first is a constant, so the
 * compiler drops the calls that cannot be made.
 */
#ifdef NSS_DISABLE_ECFAST
#define ECFAST_NSS_ENABLED 0
#define ecfast_nss_init() ((void)0)
#elif defined(NSS_ECFAST_ONLY)
#define ECFAST_NSS_ENABLED 1
#else
#define ECFAST_NSS_ENABLED ecfast_nss_enabled()
#endif
#define ECFAST_NSS_SERVES(name) (ECFAST_NSS_ENABLED && ecfast_nss_curve(name) != NULL)

SEC_BEGIN_PROTOS

#ifndef NSS_DISABLE_ECFAST
/* For BL_Init, once it knows the CPU. It reads its switches from the environment. */
void ecfast_nss_init(void);
PRBool ecfast_nss_enabled(void);
#endif

/* The core's Weierstrass curve of that name, or NULL if it has none. */
const ecfast_curve *ecfast_nss_curve(ECCurveName name);

/* The CPU features that freebl allows itself: none until BL_Init has run. */
ecfast_cpu ecfast_nss_cpu(void);

/*
 * The name of the back end that this curve would use now, for any work or for
 * one ecfast_work; or NULL if it would not use ecfast. The shared library
 * exports these, so that a benchmark or a test can say what it ran.
 */
const char *FREEBL_ECBackend(ECCurveName name);
const char *FREEBL_ECWorkBackend(ECCurveName name, unsigned int work);

/*
 * These two exist only with the added curves, and fail for any other curve.
 * The first fills in what ecdecode.c takes from ecCurve_map for NSS's own. The
 * second gives the bits that a key's first byte can have set.
 */
SECStatus ecfast_nss_added_params(SECOidTag tag, ECParams *params);
SECStatus ecfast_nss_added_key_mask(ECCurveName name, uint8_t *mask);

SEC_END_PROTOS

#endif
