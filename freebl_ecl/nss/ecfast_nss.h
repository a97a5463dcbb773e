/* SPDX-License-Identifier: MPL-2.0 */

/* What freebl gains from ecfast, beside the methods that ecl.h already declares. */

#ifndef ECFAST_NSS_H
#define ECFAST_NSS_H

#include "blapit.h"
#include "ecfast.h"

/* The curves that we serve: NSS's name, and the name that both ecl.h and the core use. */
#define ECFAST_NSS_CURVES(X)                                                                       \
    X(ECCurve_NIST_P256, secp256r1)                                                                \
    X(ECCurve_NIST_P384, secp384r1)                                                                \
    X(ECCurve_NIST_P521, secp521r1)

SEC_BEGIN_PROTOS

/* The core's curve of that name, or NULL if it is not one of ours. */
const ecfast_curve *ecfast_nss_curve(ECCurveName name);

/* The CPU features that freebl allows itself: none until BL_Init has run. */
ecfast_cpu ecfast_nss_cpu(void);

/*
 * The name of the back end that an operation on this curve would use now, or
 * NULL if the curve is not one of ours. The shared library exports it, so that
 * a benchmark or a test can say what it ran.
 */
const char *FREEBL_ECBackend(ECCurveName name);

SEC_END_PROTOS

#endif
