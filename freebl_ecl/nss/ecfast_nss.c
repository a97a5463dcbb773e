/* SPDX-License-Identifier: MPL-2.0 */

/* Which of the core's curves and back ends freebl uses. */

#ifdef FREEBL_NO_DEPEND
#include "stubs.h"
#endif

#include "blapi.h"
#include "blapii.h"

#include "ecfast_nss.h"

const ecfast_curve *
ecfast_nss_curve(ECCurveName name)
{
#define CURVE_CASE(core_name, nss_name, tag)                                                       \
    case nss_name:                                                                                 \
        return &ecfast_##core_name;

    switch (name) {
        ECFAST_NSS_CURVES(CURVE_CASE)
        default:
            return NULL;
    }
}

ecfast_cpu
ecfast_nss_cpu(void)
{
#ifdef __aarch64__
    return (arm_neon_support() ? ECFAST_CPU_NEON : 0) |
           (arm_pmull_support() ? ECFAST_CPU_CLMUL : 0);
#else
    /*
     * blinit.c has no test for BMI2 alone, but its test for AVX2 requires BMI2. In
     * older releases, only the test for AVX asks whether the system saves its registers.
     */
    return (adx_support() ? ECFAST_CPU_ADX : 0) | (clmul_support() ? ECFAST_CPU_CLMUL : 0) |
           (avx_support() && avx2_support() ? ECFAST_CPU_AVX2 | ECFAST_CPU_BMI2 : 0);
#endif
}

const char *
FREEBL_ECBackend(ECCurveName name)
{
    const ecfast_curve *curve = ecfast_nss_curve(name);
    return curve ? ecfast_backend_name(curve, ecfast_nss_cpu()) : NULL;
}
