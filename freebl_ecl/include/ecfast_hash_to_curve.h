/* SPDX-License-Identifier: MPL-2.0 */
/*
 * Hashing as in RFC 9380, on secp256r1, secp384r1, secp521r1 and secp256k1: the suites with
 * expand_message_xmd and the simplified SWU map. NSS does not carry it.
 *
 * The rules and encodings of ecfast.h hold. The message may be a secret, apart from its length.
 * The tag separates one use from another, and may have any length but zero. An empty tag, or any
 * other curve, gives ECFAST_UNSUPPORTED.
 */

#ifndef ECFAST_HASH_TO_CURVE_H
#define ECFAST_HASH_TO_CURVE_H

#include "ecfast.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The suites that end in _RO_. With negligible probability the status is ECFAST_IDENTITY. */
ecfast_status ecfast_hash_to_curve(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *point,
                                   const uint8_t *message, size_t message_length,
                                   const uint8_t *tag, size_t tag_length);

/* The suites that end in _NU_. They take half the time, and reach only some of the points. */
ecfast_status ecfast_encode_to_curve(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *point,
                                     const uint8_t *message, size_t message_length,
                                     const uint8_t *tag, size_t tag_length);

/* hash_to_field modulo the order, as RFC 9497 uses it. */
ecfast_status ecfast_hash_to_residue(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *residue,
                                     const uint8_t *message, size_t message_length,
                                     const uint8_t *tag, size_t tag_length);

#ifdef __cplusplus
}
#endif

#endif
