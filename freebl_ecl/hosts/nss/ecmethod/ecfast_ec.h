/* SPDX-License-Identifier: MPL-2.0 */
/* What ec.c takes from ecfast, from NSS 3.101 on. */

#ifndef ECFAST_EC_H
#define ECFAST_EC_H

#include "ecfast_nss.h"

#include "ec.h"

/* The only type that ec.c takes. */
#define ECFAST_NSS_FIELD_TYPE(binary) ec_field_plain

SEC_BEGIN_PROTOS

/* The methods of that curve, or NULL if it is not one of ours. */
const ECMethod *ecfast_nss_method(ECCurveName name);

/* As a method's pt_mul with a peer's point, but multiplies by the cofactor too. */
SECStatus ecfast_nss_cofactor_secret(ECCurveName name, SECItem *secret, const SECItem *key,
                                     const SECItem *peer);

SEC_END_PROTOS

#endif
