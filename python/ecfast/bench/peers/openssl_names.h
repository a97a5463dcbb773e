/* SPDX-License-Identifier: MPL-2.0 */

/* What OpenSSL and AWS-LC call our curves. */

#ifndef OPENSSL_NAMES_H
#define OPENSSL_NAMES_H

#include <string.h>

#include <openssl/objects.h>

/* They know two of the SEC 2 curves by their X9.62 names alone. */
static inline int
openssl_curve_id(const char *name)
{
    if (strcmp(name, "secp192r1") == 0) {
        return NID_X9_62_prime192v1;
    }
    return strcmp(name, "secp256r1") == 0 ? NID_X9_62_prime256v1 : OBJ_sn2nid(name);
}

#endif
