/* SPDX-License-Identifier: MPL-2.0 */
/* The parameters of the curves that NSS names but has no ECCurveBytes for. */

#ifdef FREEBL_NO_DEPEND
#include "stubs.h"
#endif

#include "ecfast_ec.h"
#include "ecfast_nss_glue.h"

#ifndef NSS_DISABLE_ECFAST

typedef struct {
    ECCurveName name;
    SECOidTag tag;
    int field_bits;
    int cofactor;
    SECItem modulus, a, b, base, order;
} added_curve;

#define ROW(name, tag, bits, cofactor, modulus, a, b, base, order)                                 \
    { name, tag, bits, cofactor, ITEM(modulus), ITEM(a), ITEM(b), ITEM(base), ITEM(order) },

static const added_curve added_curves[] = { ECFAST_NSS_ADDED_CURVES(ROW) };

SECStatus
ecfast_nss_added_params(SECOidTag tag, ECParams *params)
{
    for (size_t i = 0; i < PR_ARRAY_SIZE(added_curves); i++) {
        const added_curve *curve = &added_curves[i];
        if (curve->tag == tag) {
            params->name = curve->name;
            params->fieldID.size = curve->field_bits;
            params->fieldID.type = ECFAST_NSS_FIELD_TYPE(curve->cofactor != 1);
            params->fieldID.u.prime = curve->modulus; /* or u.poly, its other name */
            params->curve.a = curve->a;
            params->curve.b = curve->b;
            params->base = curve->base;
            params->order = curve->order;
            params->cofactor = curve->cofactor;
            return SECSuccess;
        }
    }
    return fail(SEC_ERROR_UNSUPPORTED_ELLIPTIC_CURVE);
}

/* It reads our own copy of the order: a caller's wrong one must not be able to bias a nonce. */
SECStatus
ecfast_nss_added_key_mask(ECCurveName name, uint8_t *mask)
{
    for (size_t i = 0; i < PR_ARRAY_SIZE(added_curves); i++) {
        if (added_curves[i].name == name) {
            *mask = first_byte_mask(&added_curves[i].order);
            return SECSuccess;
        }
    }
    return fail(SEC_ERROR_UNSUPPORTED_ELLIPTIC_CURVE);
}

#endif
