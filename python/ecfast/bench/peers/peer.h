/* SPDX-License-Identifier: MPL-2.0 */

/* What a peer library adds to peer_main.c and ecperf's measuring code to make a program. */

#ifndef PEER_H
#define PEER_H

#include "ecperf_report.h"

/* ECDSA and ECDH, SM2 and ECDH, GOST R 34.10-2012 and VKO, XDH alone, or EdDSA alone. */
typedef enum { PEER_ECDSA, PEER_SM2, PEER_GOST, PEER_XDH, PEER_EDDSA, PEER_SCHEMES } peer_scheme;

/* The numbers of a curve, for a library that lacks its name. P may be a polynomial. */
enum { PEER_P, PEER_A, PEER_B, PEER_X, PEER_Y, PEER_ORDER, PEER_COFACTOR, PEER_NUMBERS };

typedef struct {
    peer_scheme scheme;
    bool binary;
    const char *numbers[PEER_NUMBERS]; /* in hexadecimal; all NULL if none were given */
} peer_request;

/* What VKO takes besides the keys. */
static const uint8_t peer_ukm[8] = { 1, 2, 3, 4, 5, 6, 7, 8 };

ecperf_library peer_library(void);

/*
 * Sets `id` from `name`, and returns the calls to time, or NULL if the library lacks the curve or
 * the scheme. The request lasts as long as the program.
 */
const ecperf_api *peer_find_curve(ecperf_curve *curve, const peer_request *request);

/*
 * The part of peer_find_curve for XDH and EdDSA, in a library that has them. The curve is named
 * for its scheme, as X25519 and Ed448 are.
 */
const ecperf_api *peer_find_montgomery(ecperf_curve *curve);

#endif
