/* SPDX-License-Identifier: MPL-2.0 */
/*
 * Checks each curve of the library against the known answers on stdin, on this CPU's best back end
 * and on the portable one. It also shows how to call the library.
 *
 * The answers are a line for each curve, with the values below in hexadecimal.
 */

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "ecfast_host.h"
#include "ecfast_montgomery.h"

enum { KEY, PUBLIC_KEY, PEER, PRODUCT, NONCE, DIGEST, SIGNATURE, OFF_THE_CURVE, VALUES };

/* On a Montgomery curve, the first four are XDH's. Then comes EdDSA's key, which signs itself. */
enum { SEED = PRODUCT + 1, SEED_PUBLIC_KEY, SEED_SIGNATURE };

typedef uint8_t value[2 * ECFAST_MAX_FIELD_BYTES + 2];

static bool
read_answers(const size_t sizes[VALUES], value known[VALUES])
{
    for (size_t i = 0; i < VALUES; i++) {
        for (size_t j = 0; j < sizes[i]; j++) {
            if (scanf("%2hhx", &known[i][j]) != 1) { /* NOLINT(*-conversion,cert-*): two digits */
                return false;
            }
        }
    }
    return true;
}

/* Names the first function that is wrong, or returns NULL. */
static const char *
first_failure(const ecfast_curve *curve, ecfast_cpu cpu, value known[VALUES])
{
    size_t field = ecfast_field_bytes(curve);
    size_t order = ecfast_order_bytes(curve);
    const uint8_t *blinding = known[PEER]; /* a real caller passes fresh random bytes */
    value out;

    if (ecfast_mul_base(curve, cpu, out, known[KEY], blinding) != ECFAST_OK ||
        memcmp(out, known[PUBLIC_KEY], 2 * field) != 0) {
        return "ecfast_mul_base";
    }
    if (ecfast_mul(curve, cpu, out, known[KEY], known[PEER], blinding) != ECFAST_OK ||
        memcmp(out, known[PRODUCT], 2 * field) != 0) {
        return "ecfast_mul";
    }
    if (ecfast_ecdh(curve, cpu, out, known[KEY], known[PEER], blinding) != ECFAST_OK ||
        memcmp(out, known[PRODUCT], field) != 0 ||
        ecfast_ecdh(curve, cpu, out, known[KEY], known[OFF_THE_CURVE], blinding) !=
            ECFAST_BAD_POINT) {
        return "ecfast_ecdh";
    }
    if (ecfast_point_compress(curve, cpu, out, known[PEER]) != ECFAST_OK ||
        ecfast_point_decompress(curve, cpu, out, out) != ECFAST_OK ||
        memcmp(out, known[PEER], 2 * field) != 0) {
        return "ecfast_point_decompress";
    }
    if (ecfast_ecdsa_sign(curve, cpu, out, known[KEY], known[NONCE], known[DIGEST], order,
                          blinding) != ECFAST_OK ||
        memcmp(out, known[SIGNATURE], 2 * order) != 0) {
        return "ecfast_ecdsa_sign";
    }
    if (ecfast_ecdsa_verify_vartime(curve, cpu, out, known[PUBLIC_KEY], known[DIGEST], order) !=
            ECFAST_OK ||
        ecfast_ecdsa_verify_vartime(curve, cpu, out, known[PEER], known[DIGEST], order) !=
            ECFAST_BAD_SIGNATURE) {
        return "ecfast_ecdsa_verify_vartime";
    }
    return NULL;
}

static const char *
first_montgomery_failure(const ecfast_montgomery_curve *curve, ecfast_cpu cpu, value known[VALUES])
{
    size_t xdh = ecfast_xdh_bytes(curve);
    size_t eddsa = ecfast_eddsa_bytes(curve);
    const uint8_t *message = known[SEED];
    value out;

    if (ecfast_xdh_public_key(curve, cpu, out, known[KEY]) != ECFAST_OK ||
        memcmp(out, known[PUBLIC_KEY], xdh) != 0) {
        return "ecfast_xdh_public_key";
    }
    if (ecfast_xdh(curve, cpu, out, known[KEY], known[PEER]) != ECFAST_OK ||
        memcmp(out, known[PRODUCT], xdh) != 0) {
        return "ecfast_xdh";
    }
    if (ecfast_eddsa_public_key(curve, cpu, out, known[SEED]) != ECFAST_OK ||
        memcmp(out, known[SEED_PUBLIC_KEY], eddsa) != 0) {
        return "ecfast_eddsa_public_key";
    }
    if (ecfast_eddsa_sign(curve, cpu, out, known[SEED], message, eddsa, NULL) != ECFAST_OK ||
        memcmp(out, known[SEED_SIGNATURE], 2 * eddsa) != 0) {
        return "ecfast_eddsa_sign";
    }
    const uint8_t *key = known[SEED_PUBLIC_KEY];
    ecfast_status right = ecfast_eddsa_verify_vartime(curve, cpu, out, key, message, eddsa, NULL);
    out[eddsa] ^= 1;
    ecfast_status wrong = ecfast_eddsa_verify_vartime(curve, cpu, out, key, message, eddsa, NULL);
    return right == ECFAST_OK && wrong == ECFAST_BAD_SIGNATURE ? NULL
                                                               : "ecfast_eddsa_verify_vartime";
}

/* Returns 1 for a failure. */
static int
report(const char *curve, const char *backend, const char *failure)
{
    printf("%s on %s: %s%s\n", curve, backend, failure != NULL ? "FAILED in " : "passed",
           failure != NULL ? failure : "");
    return failure != NULL;
}

int
main(void)
{
    const ecfast_cpu cpus[] = { ecfast_host_cpu(), 0 };
    const ecfast_curve *curve;
    const ecfast_montgomery_curve *other;
    value known[VALUES];
    int status = 0;

    for (size_t index = 0; (curve = ecfast_curve_at(index)) != NULL; index++) {
        size_t scalar = ecfast_order_bytes(curve);
        size_t point = 2 * ecfast_field_bytes(curve);
        size_t sizes[VALUES] = { scalar, point, point, point, scalar, scalar, 2 * scalar, point };
        if (!read_answers(sizes, known)) {
            printf("%s: no known answers on stdin\n", ecfast_curve_name(curve));
            return 1;
        }
        for (size_t i = 0; i < 2; i++) {
            status |= report(ecfast_curve_name(curve), ecfast_backend_name(curve, cpus[i]),
                             first_failure(curve, cpus[i], known));
        }
    }
    for (size_t index = 0; (other = ecfast_montgomery_at(index)) != NULL; index++) {
        const char *name = ecfast_montgomery_name(other);
        size_t xdh = ecfast_xdh_bytes(other);
        size_t eddsa = ecfast_eddsa_bytes(other);
        size_t sizes[VALUES] = { xdh, xdh, xdh, xdh, eddsa, eddsa, 2 * eddsa, 0 };
        if (!read_answers(sizes, known)) {
            printf("%s: no known answers on stdin\n", name);
            return 1;
        }
        for (size_t i = 0; i < 2; i++) {
            status |= report(name, ecfast_montgomery_backend_name(other, cpus[i]),
                             first_montgomery_failure(other, cpus[i], known));
        }
    }
    return status;
}
