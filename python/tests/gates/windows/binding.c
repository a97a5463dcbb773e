/* SPDX-License-Identifier: MPL-2.0 */

/*
 * Makes keys, signs, verifies and agrees on a secret through the calls that the Python package
 * makes. Prints each curve and its back end.
 */

#include <string.h>

#include "../../evidence/call.h"
#include "ecfast_host.h"

enum { DIGEST_BYTES = 32, KEYS = 16 };

typedef struct {
    uint8_t private_key[ECFAST_MAX_ORDER_BYTES];
    uint8_t public_key[2 * ECFAST_MAX_FIELD_BYTES];
} key_pair;

static const uint8_t blinding[ECFAST_MAX_FIELD_BYTES] = { 0, 1, 2, 3 };

/* Each byte but the first, which may have no free bit, must differ between some of the keys. */
static void
make_keys(const ecfast_curve *curve, ecfast_cpu cpu, key_pair keys[KEYS])
{
    for (size_t i = 0; i < KEYS; i++) {
        REQUIRE(ecfast_host_keygen(curve, cpu, keys[i].private_key, keys[i].public_key, blinding) ==
                0);
    }
    for (size_t at = 1; at < ecfast_order_bytes(curve); at++) {
        int varies = 0;
        for (size_t i = 1; i < KEYS; i++) {
            varies |= keys[i].private_key[at] != keys[0].private_key[at];
        }
        REQUIRE(varies);
    }
}

static void
sign_and_verify(const ecfast_curve *curve, ecfast_cpu cpu, const key_pair *key,
                const uint8_t *nonce)
{
    const size_t key_at = 2 * ecfast_order_bytes(curve);
    const size_t digest_at = key_at + 2 * ecfast_field_bytes(curve);
    const size_t length = digest_at + DIGEST_BYTES;
    uint8_t records[2 * (4 * ECFAST_MAX_BYTES + DIGEST_BYTES)] = { 0 };
    _Bool valid[2];

    memcpy(records + key_at, key->public_key, digest_at - key_at);
    REQUIRE(ecfast_host_sign(curve, cpu, records, ecfast_ecdsa_sign, key->private_key, nonce, 0,
                             records + digest_at, DIGEST_BYTES, blinding) == ECFAST_OK);
    memcpy(records + length, records, length);
    records[length + digest_at] ^= 1;
    ecfast_host_verify_many_vartime(curve, cpu, valid, records, length, 2);
    REQUIRE(valid[0] && !valid[1]);
}

int
main(void)
{
    const ecfast_cpu cpu = ecfast_host_cpu();
    for (size_t index = 0; ecfast_curve_at(index) != NULL; index++) {
        const ecfast_curve *curve = ecfast_curve_at(index);
        key_pair keys[KEYS];
        uint8_t secrets[2][ECFAST_MAX_FIELD_BYTES];

        make_keys(curve, cpu, keys);
        sign_and_verify(curve, cpu, &keys[0], keys[1].private_key);
        for (size_t i = 0; i < 2; i++) { /* the second on the portable back end */
            REQUIRE(ecfast_ecdh(curve, i == 0 ? cpu : 0, secrets[i], keys[i].private_key,
                                keys[1 - i].public_key, blinding) == ECFAST_OK);
        }
        REQUIRE(memcmp(secrets[0], secrets[1], ecfast_field_bytes(curve)) == 0);
        printf("%s %s\n", ecfast_curve_name(curve), ecfast_backend_name(curve, cpu));
    }
    return 0;
}
