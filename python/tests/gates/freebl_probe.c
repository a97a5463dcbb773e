/* SPDX-License-Identifier: MPL-2.0 */

/*
 * freebl_probe OID OPERATION [planted]
 *
 * Calls freebl once for each secret on standard input, which holds them end to end at the width of
 * the curve's order. Prints the back end, and then for each call the ticks that it took and the
 * number of Memcheck's reports. Under Valgrind the secret is marked as undefined.
 *
 * `planted` adds a branch on each bit of the operation's secret.
 */

#define USE_UTIL_DIRECTLY

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <valgrind/memcheck.h>

#include "loader.h"
#include "secitem.h"
#include "secoid.h"

#include "ecfast_nss.h"
#include "ecperf_counter.h"

enum { MAX_SECRETS = 1 << 22 };

static const FREEBLVector *freebl;
static ECParams params;
static ECPrivateKey *own; /* gives what is not under test: a peer, a key or a nonce, and a digest */
static PRBool planted;

static void
require(int holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "freebl_probe: %s failed (NSS error %d)\n", what, PORT_GetError());
        exit(EXIT_FAILURE);
    }
}

static void
leak_if_planted(const SECItem *secret)
{
    static volatile unsigned sink;
    for (unsigned bit = 0; planted && bit < 8 * secret->len; bit++) {
        if (secret->data[bit / 8] >> bit % 8 & 1) {
            sink = bit;
        }
    }
    (void)sink;
}

static SECStatus
finish_key(SECStatus status, ECPrivateKey *key)
{
    if (status == SECSuccess) {
        leak_if_planted(&key->privateValue);
        PORT_FreeArena(key->ecParams.arena, PR_TRUE);
    }
    return status;
}

/* NSS draws this secret, and only a --ct-verif build marks it. */
static SECStatus
keygen(SECItem *unused)
{
    ECPrivateKey *key = NULL;
    SECStatus status = freebl->p_EC_NewKey(&params, &key);
    (void)unused;
    return finish_key(status, key);
}

static SECStatus
keygen_from_seed(SECItem *seed)
{
    ECPrivateKey *key = NULL;
    SECStatus status = freebl->p_EC_NewKeyFromSeed(&params, &key, seed->data, (int)seed->len);
    return finish_key(status, key);
}

static SECStatus
derive(SECItem *key)
{
    SECItem shared = { siBuffer, NULL, 0 };
    leak_if_planted(key);
    SECStatus status = freebl->p_ECDH_Derive(&own->publicValue, &params, key, PR_FALSE, &shared);
    SECITEM_ZfreeItem(&shared, PR_FALSE);
    return status;
}

/* With no nonce, NSS draws one. */
static SECStatus
sign(const SECItem *private_value, const SECItem *nonce)
{
    unsigned char bytes[2 * MAX_ECKEY_LEN];
    SECItem signature = { siBuffer, bytes, sizeof(bytes) };
    ECPrivateKey key = { .ecParams = params, .privateValue = *private_value };
    const SECItem *digest = &own->publicValue;
#ifdef ED25519_SIGN_LEN
    if (params.name == ECCurve_Ed25519) {
        signature.len = ED25519_SIGN_LEN;
        return freebl->p_ED_SignMessage(&key, &signature, digest);
    }
#endif
    return nonce ? freebl->p_ECDSA_SignDigestWithSeed(&key, &signature, digest, nonce->data,
                                                      (int)nonce->len)
                 : freebl->p_ECDSA_SignDigest(&key, &signature, digest);
}

static SECStatus
sign_with_key(SECItem *key)
{
    leak_if_planted(key);
    return sign(key, NULL);
}

static SECStatus
sign_with_nonce(SECItem *nonce)
{
    leak_if_planted(nonce);
    return sign(&own->privateValue, nonce);
}

typedef SECStatus operation(SECItem *secret);

static operation *
operation_named(const char *name)
{
    static const struct {
        const char *name;
        operation *run;
    } all[] = { { "keygen", keygen },
                { "keygen-seed", keygen_from_seed },
                { "derive", derive },
                { "sign-key", sign_with_key },
                { "sign-nonce", sign_with_nonce } };
    for (size_t i = 0;; i++) {
        require(i < PR_ARRAY_SIZE(all), "finding the operation");
        if (strcmp(all[i].name, name) == 0) {
            return all[i].run;
        }
    }
}

static void
start(const char *dotted_oid)
{
    freebl = FREEBL_GetVector();
    require(SECOID_Init() == SECSuccess && freebl->p_BL_Init() == SECSuccess &&
                freebl->p_RNG_RNGInit() == SECSuccess,
            "starting");

    unsigned char der[64] = { SEC_ASN1_OBJECT_ID };
    SECItem oid = { siBuffer, der + 2, sizeof(der) - 2 };
    require(SEC_StringToOID(NULL, &oid, dotted_oid, 0) == SECSuccess, "reading the OID");
    der[1] = (unsigned char)oid.len;
    SECItem encoded = { siBuffer, der, oid.len + 2 };
    require(freebl->p_EC_FillParams(PORT_NewArena(2048), &encoded, &params) == SECSuccess &&
                freebl->p_EC_NewKey(&params, &own) == SECSuccess,
            "making a key");

    require(FREEBL_ECBackend(params.name) != NULL, "finding the curve in ecfast");
    printf("%s\n", FREEBL_ECBackend(params.name));
}

int
main(int argc, char **argv)
{
    require(argc == 3 || argc == 4, "reading the arguments");
    start(argv[1]);
    operation *run = operation_named(argv[2]);
    planted = argc == 4;

    /* Every secret passes through the same buffer, and nothing is printed between calls. */
    static struct {
        uint64_t ticks;
        unsigned reports;
    } results[MAX_SECRETS];
    unsigned char bytes[MAX_ECKEY_LEN];
    SECItem secret = { siBuffer, bytes, params.order.len };
    size_t count = 0;
    unsigned reports = 0;
    for (; fread(bytes, secret.len, 1, stdin) == 1; count++) {
        require(count < MAX_SECRETS, "storing a result");
        VALGRIND_MAKE_MEM_UNDEFINED(bytes, secret.len);
        uint64_t before = ecperf_counter_read();
        SECStatus status = run(&secret);
        results[count].ticks = ecperf_counter_read() - before;
        require(status == SECSuccess, argv[2]);
        results[count].reports = VALGRIND_COUNT_ERRORS - reports;
        reports += results[count].reports;
    }
    for (size_t i = 0; i < count; i++) {
        printf("%llu %u\n", (unsigned long long)results[i].ticks, results[i].reports);
    }
    return EXIT_SUCCESS;
}
