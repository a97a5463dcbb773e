/* SPDX-License-Identifier: MPL-2.0 */
/*
 * evp_driver MODE TYPE [GROUP]
 *
 * Works on keys of one type through EVP, as any program would.
 *
 *   threads   four threads share two keys that nothing has used yet
 *   fork      parent and child each print a new public key, and a signature by an old one
 *   edges     prints what some calls that are seldom made return, and how many errors they leave
 */

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/evp.h>

#define REQUIRE(condition) require(condition, #condition)

enum { ROOM = 256, THREADS = 4 };

typedef struct {
    unsigned char bytes[ROOM];
    size_t length;
} value;

static const unsigned char message[32] = { 1, 2, 3 };
static const char *type, *group;
static bool derives, signs;
static EVP_PKEY *own, *peer;

static void
require(bool holds, const char *condition)
{
    if (!holds) {
        fprintf(stderr, "failed: %s\n", condition);
        ERR_print_errors_fp(stderr);
        exit(EXIT_FAILURE);
    }
}

static EVP_PKEY *
new_key(void)
{
    EVP_PKEY *key = NULL;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, type, NULL);
    REQUIRE(EVP_PKEY_keygen_init(context) > 0);
    REQUIRE(!group || EVP_PKEY_CTX_set_group_name(context, group) > 0);
    REQUIRE(EVP_PKEY_generate(context, &key) > 0);
    EVP_PKEY_CTX_free(context);
    return key;
}

/* The peer's key is not validated, which spares OpenSSL's own code a second multiplication. */
static value
derive(EVP_PKEY *key, EVP_PKEY *other)
{
    value secret = { .length = ROOM };
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
    REQUIRE(EVP_PKEY_derive_init(context) > 0 &&
            EVP_PKEY_derive_set_peer_ex(context, other, 0) > 0);
    REQUIRE(EVP_PKEY_derive(context, secret.bytes, &secret.length) > 0);
    EVP_PKEY_CTX_free(context);
    return secret;
}

static value
sign(void)
{
    value signature = { .length = ROOM };
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    REQUIRE(EVP_DigestSignInit_ex(context, NULL, NULL, NULL, NULL, own, NULL) > 0);
    REQUIRE(EVP_DigestSign(context, signature.bytes, &signature.length, message, sizeof(message)) >
            0);
    EVP_MD_CTX_free(context);
    return signature;
}

static int
verify(const value *signature)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    REQUIRE(EVP_DigestVerifyInit_ex(context, NULL, NULL, NULL, NULL, own, NULL) > 0);
    int result =
        EVP_DigestVerify(context, signature->bytes, signature->length, message, sizeof(message));
    EVP_MD_CTX_free(context);
    return result;
}

static void *
work(void *unused)
{
    for (int i = 0; i < 20; i++) {
        EVP_PKEY *fresh = new_key();
        value first = derives ? derive(own, fresh) : sign();
        value second = derives ? derive(fresh, own) : first;
        value signature = signs ? sign() : first;
        REQUIRE(memcmp(&first, &second, sizeof(first)) == 0 && (!signs || verify(&signature) == 1));
        REQUIRE(EVP_PKEY_eq(own, peer) == 0);
        EVP_PKEY_free(fresh);
    }
    return unused;
}

static void
run_threads(void)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        REQUIRE(pthread_create(&threads[i], NULL, work, NULL) == 0);
    }
    for (int i = 0; i < THREADS; i++) {
        REQUIRE(pthread_join(threads[i], NULL) == 0);
    }
}

static void
print_value(const value *shown)
{
    char text[2 * ROOM + 1];
    REQUIRE(OPENSSL_buf2hexstr_ex(text, sizeof(text), NULL, shown->bytes, shown->length, 0));
    puts(text);
}

static void
run_fork(void)
{
    int status = 0;
    work(NULL);
    pid_t child = fork();
    REQUIRE(child == 0 || (waitpid(child, &status, 0) == child && status == 0));
    EVP_PKEY *fresh = new_key();
    value public_key = { .length = 0 };
    REQUIRE(EVP_PKEY_get_octet_string_param(fresh, OSSL_PKEY_PARAM_PUB_KEY, public_key.bytes, ROOM,
                                            &public_key.length));
    print_value(&public_key);
    if (signs && group) {
        value signature = sign();
        print_value(&signature);
    }
    EVP_PKEY_free(fresh);
}

static void
report(const char *what, int result)
{
    printf("%s: %d, %s\n", what, result, ERR_peek_error() ? "with an error" : "with no error");
    ERR_clear_error();
}

static void
try_odd_signatures(void)
{
    value good = sign(), longer = good, other = good, empty = { .length = 0 },
          output = { .length = 8 };
    longer.length++;
    other.bytes[other.length - 2] ^= 1;
    report("trailing byte", verify(&longer));
    report("empty", verify(&empty));
    report("changed", verify(&other));
    EVP_MD_CTX *context = EVP_MD_CTX_new(), *copy = EVP_MD_CTX_new();
    REQUIRE(EVP_DigestSignInit_ex(context, NULL, NULL, NULL, NULL, own, NULL) > 0);
    REQUIRE(EVP_MD_CTX_copy_ex(copy, context));
    report("size", EVP_DigestSign(context, NULL, &good.length, message, 1) ? (int)good.length : -1);
    if (strcmp(type, "SM2") != 0) { /* OpenSSL 3.0 writes past the end */
        report("short buffer", EVP_DigestSign(context, output.bytes, &output.length, message, 1));
    }
    EVP_MD_CTX_free(context);
    report("copy", EVP_DigestSign(copy, good.bytes, &good.length, message, sizeof(message)) &&
                       verify(&good));
    EVP_MD_CTX_free(copy);
}

static void
try_odd_secrets(void)
{
    value whole = derive(own, peer), part = { .length = 8 };
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, own, NULL);
    REQUIRE(EVP_PKEY_derive_init(context) > 0);
    report("no peer", EVP_PKEY_derive(context, whole.bytes, &whole.length));
    REQUIRE(EVP_PKEY_derive_set_peer(context, peer) > 0);
    EVP_PKEY_CTX *copy = EVP_PKEY_CTX_dup(context);
    EVP_PKEY_CTX_free(context);
    report("short secret", EVP_PKEY_derive(copy, part.bytes, &part.length));
    report("its start", memcmp(part.bytes, whole.bytes, 8) == 0);
    EVP_PKEY *stranger = EVP_PKEY_Q_keygen(NULL, NULL, "EC", "secp112r1");
    report("another curve", EVP_PKEY_derive_set_peer(copy, stranger));
    EVP_PKEY_free(stranger);
    EVP_PKEY_CTX_free(copy);

    EVP_PKEY *blank = EVP_PKEY_new();
    unsigned char *encoded;
    size_t length = EVP_PKEY_get1_encoded_public_key(peer, &encoded);
    REQUIRE(length > 0 && EVP_PKEY_copy_parameters(blank, own));
    report("short point", EVP_PKEY_set1_encoded_public_key(blank, encoded, length - 1));
    report("whole point", EVP_PKEY_set1_encoded_public_key(blank, encoded, length));
    value again = derive(own, blank);
    report("same secret", memcmp(again.bytes, whole.bytes, again.length) == 0);
    encoded[length - 1] ^= 1;
    report("changed point", EVP_PKEY_set1_encoded_public_key(blank, encoded, length));
    OPENSSL_free(encoded);
    EVP_PKEY_free(blank);
}

static void
run_edges(void)
{
    EVP_PKEY *copy = EVP_PKEY_dup(own);
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, copy, NULL);
    report("bits", EVP_PKEY_get_bits(own));
    report("strength", EVP_PKEY_get_security_bits(own));
    report("type", EVP_PKEY_get_base_id(own));
    report("equal", EVP_PKEY_eq(own, copy));
    report("same curve", EVP_PKEY_parameters_eq(own, peer));
    report("check", EVP_PKEY_check(context));
    EVP_PKEY_CTX_free(context);
    EVP_PKEY_free(copy);
    if (signs) {
        try_odd_signatures();
    }
    if (derives) {
        try_odd_secrets();
    }
}

int
main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } modes[] = { { "threads", run_threads }, { "fork", run_fork }, { "edges", run_edges } };
    size_t mode = 0;
    REQUIRE(argc == 3 || argc == 4);
    while (strcmp(modes[mode].name, argv[1]) != 0) {
        REQUIRE(++mode < sizeof(modes) / sizeof(*modes));
    }
    type = argv[2];
    group = argv[3];
    derives = type[0] == 'X' || strcmp(type, "EC") == 0;
    signs = type[0] != 'X';
    own = new_key();
    peer = new_key();
    modes[mode].run();
    EVP_PKEY_free(own);
    EVP_PKEY_free(peer);
    return EXIT_SUCCESS;
}
