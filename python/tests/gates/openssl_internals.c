/* SPDX-License-Identifier: MPL-2.0 */
/*
 * OpenSSL links evp_extra_test statically for a few functions that a shared libcrypto hides. Our
 * provider serves only a shared one, so those that concern keys are made here of public functions.
 */

#define OPENSSL_SUPPRESS_DEPRECATED

#include <openssl/ec.h>
#include <openssl/evp.h>

/* NOLINTBEGIN(misc-use-internal-linkage): OpenSSL's internal headers declare these */

int
evp_keymgmt_util_export(const EVP_PKEY *key, int selection, OSSL_CALLBACK *callback, void *argument)
{
    return EVP_PKEY_export(key, selection, callback, argument);
}

/* Only for an EC key. The cases of other types then fail, with our provider and without it. */
int
evp_pkey_copy_downgraded(EVP_PKEY **copy, EVP_PKEY *key)
{
    EC_KEY *legacy = EVP_PKEY_is_a(key, "EC") ? EVP_PKEY_get1_EC_KEY(key) : NULL;
    return legacy && EVP_PKEY_assign_EC_KEY(*copy, legacy);
}

/* One case, on a cipher, needs these. It fails on both sides too. */
static void *
nothing(void)
{
    return NULL;
}
void *ossl_prov_is_running(void) __attribute__((alias("nothing")));
void *ossl_cipher_generic_get_params(void) __attribute__((alias("nothing")));
void *ossl_cipher_generic_gettable_params(void) __attribute__((alias("nothing")));

/* For the copy of the program that can give no key a method of its own. */
void *no_method(void) __attribute__((alias("nothing")));

/* NOLINTEND(misc-use-internal-linkage) */
