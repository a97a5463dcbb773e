/* SPDX-License-Identifier: MPL-2.0 */
/*
 * Key generation and key agreement by s2n-bignum's whole multiplications for AArch64, which check
 * no input. With -DALT it takes their form for a wide multiplier. A key's ecperf_value holds the
 * public key and then the private one. Only X25519's key generation has tables.
 */

#include <string.h>
#include <sys/random.h>

#include "peer.h"

#ifdef ALT
#define IN_FORM(name) name##_alt
#else
#define IN_FORM(name) name
#endif

/* Numbers are little-endian, and so are the words of this CPU. */
typedef void unary(void *result, const void *x);
typedef void binary(void *result, const void *x, const void *y);

unary IN_FORM(curve25519_x25519base_byte), bignum_tomont_p384, bignum_montinv_p384,
    IN_FORM(bignum_montsqr_p384);
binary IN_FORM(curve25519_x25519_byte), IN_FORM(p256_scalarmul), IN_FORM(p384_montjscalarmul),
    IN_FORM(bignum_montmul_p384);

enum { PRIVATE_KEY_PLACE = 144, P384_BYTES = 48 };

typedef struct {
    const char *name;
    size_t bytes;
    binary *multiply;
} group;

static const group groups[] = {
    { "X25519", 32, IN_FORM(curve25519_x25519_byte) },
    { "secp256r1", 32, IN_FORM(p256_scalarmul) },
    { "secp384r1", P384_BYTES, IN_FORM(p384_montjscalarmul) },
};

static uint8_t base_point[PRIVATE_KEY_PLACE];

ecperf_library
peer_library(void)
{
    ecperf_library library = { "s2n-bignum", NULL, NULL, ecperf_compiler };
    return library;
}

static void *
open_session(const ecperf_curve *curve)
{
    return (void *)&groups[curve->id];
}

static void
close_session(void *session)
{
    (void)session;
}

static ecperf_error
keygen(void *session, ecperf_value *key)
{
    const group *self = session;
    uint8_t *private_key = key->bytes + PRIVATE_KEY_PLACE;

    if (getentropy(private_key, self->bytes) != 0) {
        return "the system gave no randomness";
    }
    if (self == groups) {
        IN_FORM(curve25519_x25519base_byte)(key->bytes, private_key);
    } else {
        self->multiply(key->bytes, private_key, base_point);
    }
    return NULL;
}

/* P-384's product is Jacobian. Its x is left in Montgomery's form. */
static ecperf_error
derive(void *session, ecperf_value *secret, ecperf_value *key, ecperf_value *peer)
{
    const group *self = session;

    secret->length = self->bytes;
    self->multiply(secret->bytes, key->bytes + PRIVATE_KEY_PLACE, peer->bytes);
    if (self->bytes == P384_BYTES) {
        uint8_t *z = secret->bytes + (size_t)2 * P384_BYTES;

        bignum_montinv_p384(z, z);
        IN_FORM(bignum_montsqr_p384)(z, z);
        IN_FORM(bignum_montmul_p384)(secret->bytes, secret->bytes, z);
    }
    return NULL;
}

static const ecperf_api api = {
    .name = "s2n-bignum",
    .open = open_session,
    .close = close_session,
    .keygen = keygen,
    .derive = derive,
};

static void
read_number(uint8_t *number, const char *hex)
{
    static const char digits[] = "0123456789abcdef";

    for (size_t length = strlen(hex), i = 0; i < length; i++) {
        number[i / 2] |= (uint8_t)((strchr(digits, hex[length - 1 - i]) - digits) << 4 * (i % 2));
    }
}

const ecperf_api *
peer_find_curve(ecperf_curve *curve, const peer_request *request)
{
    for (curve->id = 0; strcmp(groups[curve->id].name, curve->name) != 0;) {
        if (++curve->id == sizeof(groups) / sizeof(groups[0])) {
            return NULL;
        }
    }
    size_t bytes = groups[curve->id].bytes;

    if (curve->kind == ECPERF_WEIERSTRASS) {
        memset(base_point, 0, sizeof(base_point));
        read_number(base_point, request->numbers[PEER_X]);
        read_number(base_point + bytes, request->numbers[PEER_Y]);
        base_point[2 * bytes] = 1;
    }
    for (size_t i = 0; bytes == P384_BYTES && i < 3; i++) {
        bignum_tomont_p384(base_point + i * bytes, base_point + i * bytes);
    }
    curve->kind = ECPERF_XDH; /* it has no signatures */
    return &api;
}
