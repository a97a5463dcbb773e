/* SPDX-License-Identifier: MPL-2.0 */

/* The two ways into NSS that ecperf times. In an ecperf_curve, `id` is an ECCurveName. */

#ifndef ECPERF_NSS_H
#define ECPERF_NSS_H

#include "ecperf_api.h"

extern const ecperf_api ecperf_freebl;
extern const ecperf_api ecperf_pkcs11;

/* Loads freebl and starts it as softoken does. Needed for either API. */
ecperf_error ecperf_freebl_start(void);
void ecperf_freebl_stop(void);

/* The file that freebl was loaded from, or NULL. Valid between start and stop. */
const char *ecperf_freebl_path(void);

/* The ecfast back end that freebl runs for this curve, or "stock" for NSS's own code. */
const char *ecperf_freebl_backend(const ecperf_curve *curve);

ecperf_error ecperf_pkcs11_start(void);
/* Does nothing unless ecperf_pkcs11_start succeeded. */
void ecperf_pkcs11_stop(void);

#endif
