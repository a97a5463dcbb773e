/* SPDX-License-Identifier: MPL-2.0 */
/* The GOST engine's multiplication, by the ecfast core. */

#ifndef ECFAST_GOST_ENGINE_H
#define ECFAST_GOST_ENGINE_H

#include <openssl/ec.h>

/*
 * As gost_ec_point_mul: product = n * G, or cofactor * m * point, in constant time; or with both
 * scalars, n * G + m * point in variable time. Returns 1, or 0 after an error. It returns -1 for
 * what the engine's own code must do, such as a group that is none of its parameter sets.
 */
int ecfast_gost_engine_mul(const EC_GROUP *group, EC_POINT *product, const BIGNUM *n,
                           const EC_POINT *point, const BIGNUM *m, BN_CTX *numbers);

#endif
