/* SPDX-License-Identifier: MPL-2.0 */

/*
 * What a library provides in order to be timed. freebl, PKCS #11 and the peers of
 * `ecfast bench` each fill in one ecperf_api, and share all other code.
 */

#ifndef ECPERF_API_H
#define ECPERF_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Holds a signature or a DER-wrapped point on a curve of up to 1024 bits. */
#define ECPERF_MAX_BYTES 272

/* What a curve's keys are for. EdDSA takes each digest as its message. */
typedef enum {
    ECPERF_WEIERSTRASS, /* key agreement and signatures */
    ECPERF_XDH,         /* key agreement alone */
    ECPERF_EDDSA        /* signatures alone */
} ecperf_kind;

typedef enum {
    ECPERF_KEYGEN,
    ECPERF_DERIVE,
    ECPERF_SIGN,
    ECPERF_VERIFY,
    ECPERF_OPERATIONS
} ecperf_operation;

/* The ecfast_work of an operation, or for ECPERF_OPERATIONS that of them all. */
static inline unsigned
ecperf_work_of(ecperf_operation operation)
{
    static const unsigned works[] = { 1, 2, 1, 4, 1 | 2 | 4 };
    return works[operation];
}

typedef struct {
    const char *name;  /* the SEC 2 name, as in JSON */
    const char *label; /* as in text */
    int id;            /* the library's own number for it */
    ecperf_kind kind;
} ecperf_curve;

/*
 * A key pair, digest, signature or secret, in the form that is cheapest for the
 * library: bytes, an object, or both. A secret is always bytes.
 */
typedef struct {
    uint8_t bytes[ECPERF_MAX_BYTES];
    size_t length;
    void *object;
    /* Set along with `object`. Runs outside the timed call. */
    void (*release)(void *session, void *object);
} ecperf_value;

/* NULL on success. Otherwise the reason, valid until the session's next call. */
typedef const char *ecperf_error;

/*
 * One thread uses a session at a time. Inputs are shared: any session of the same
 * curve may read them, at once. Outputs arrive zeroed. No call is made that the curve's
 * kind lacks.
 */
typedef struct {
    const char *name;
    /* The code that serves this operation, or NULL if the library does not say. Optional. */
    const char *(*backend)(const ecperf_curve *curve, ecperf_operation operation);
    /* Returns NULL on failure. */
    void *(*open)(const ecperf_curve *curve);
    void (*close)(void *session);
    /* Makes the empty key that keygen then fills, outside the timed call. Optional. */
    ecperf_error (*reserve_key)(void *session, ecperf_value *key);

    ecperf_error (*keygen)(void *session, ecperf_value *key);
    ecperf_error (*derive)(void *session, ecperf_value *secret, ecperf_value *key,
                           ecperf_value *peer);
    ecperf_error (*sign)(void *session, ecperf_value *signature, ecperf_value *key,
                         ecperf_value *digest);
    ecperf_error (*verify)(void *session, ecperf_value *signature, ecperf_value *key,
                           ecperf_value *digest);
} ecperf_api;

#endif
