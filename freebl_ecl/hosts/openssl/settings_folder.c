/* SPDX-License-Identifier: MPL-2.0 */
/* Prints the folder in which the OpenSSL that it is linked with looks for openssl.cnf. */

#include <stdio.h>

#include <openssl/crypto.h>

#if !defined(OPENSSL_VERSION_MAJOR) || OPENSSL_VERSION_MAJOR < 3
#error "a provider needs OpenSSL 3 or later"
#endif

int
main(void)
{
    return fputs(OPENSSL_info(OPENSSL_INFO_CONFIG_DIR), stdout) < 0;
}
