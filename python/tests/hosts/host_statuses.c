/* SPDX-License-Identifier: MPL-2.0 */
/* Checks how ecfast_host.h fails, with randomness that runs out, and prints each curve's order. */

#undef NDEBUG
#include <assert.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>

#include "ecfast_host.h"

static int draws_left;

/* Replaces the C library's, and has its limit. */
int
getentropy(void *buffer, size_t length)
{
    if (length > 256 || draws_left == 0) {
        errno = length > 256 ? EIO : ENOSYS;
        return -1;
    }
    draws_left--;
    memset(buffer, 0x10, length);
    return 0;
}

static void
expect_no_randomness(ecfast_status status)
{
    assert(status == ECFAST_NO_RANDOMNESS && errno == ENOSYS);
    errno = 0;
}

static void
check(const ecfast_curve *curve)
{
    static const uint8_t zeros[2 * ECFAST_MAX_FIELD_BYTES + 2 * ECFAST_MAX_ORDER_BYTES];
    const size_t key_at = 2 * ecfast_order_bytes(curve);
    const size_t digest_at = key_at + 2 * ecfast_field_bytes(curve);
    const uint8_t blinding[ECFAST_MAX_FIELD_BYTES] = { 0, 1 };
    uint8_t key[ECFAST_MAX_ORDER_BYTES] = { 0 };
    uint8_t record[sizeof(zeros) + 1] = { 0 }; /* a signature, a public key and a digest */
    bool valid = false;

    draws_left = 0;
    expect_no_randomness(ecfast_host_random_scalar(curve, key));
    expect_no_randomness(ecfast_host_keygen(curve, 0, key, record + key_at, blinding));
    expect_no_randomness(ecfast_host_ecdsa_sign(curve, 0, record, key, zeros, 1));
    assert(memcmp(key, zeros, sizeof(key)) == 0 && memcmp(record, zeros, sizeof(zeros)) == 0);

    draws_left = 10;
    assert(ecfast_host_ecdsa_sign(curve, 0, record, key, zeros, 1) == ECFAST_BAD_SCALAR);
    assert(ecfast_host_keygen(curve, 0, key, record + key_at, blinding) == ECFAST_OK);
    assert(ecfast_host_ecdsa_sign(curve, 0, record, key, zeros, 1) == ECFAST_OK);
    ecfast_status status =
        ecfast_host_verify_many_vartime(curve, 0, &valid, record, digest_at + 1, 1);
    assert(status == ECFAST_OK && valid);
    record[digest_at] = 1;
    status = ecfast_host_verify_many_vartime(curve, 0, &valid, record, digest_at + 1, 1);
    assert(status == ECFAST_BAD_SIGNATURE && !valid);
}

int
main(void)
{
    uint8_t bytes[600] = { 0 };
    draws_left = 3;
    assert(ecfast_host_random(bytes, sizeof(bytes)) == ECFAST_OK);
    assert(memchr(bytes, 0, sizeof(bytes)) == NULL);
    draws_left = 2;
    expect_no_randomness(ecfast_host_random(bytes, sizeof(bytes)));

    for (size_t i = 0; ecfast_curve_at(i) != NULL; i++) {
        check(ecfast_curve_at(i));
        ecfast_order(ecfast_curve_at(i), bytes);
        for (size_t at = 0; at < ecfast_order_bytes(ecfast_curve_at(i)); at++) {
            printf("%02x", bytes[at]);
        }
        printf("\n");
    }
    return 0;
}
