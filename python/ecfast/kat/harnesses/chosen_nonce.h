/* SPDX-License-Identifier: MPL-2.0 */

/* Makes OpenSSL's generator give a chosen nonce, for signing functions that draw their own. */

#ifndef CHOSEN_NONCE_H
#define CHOSEN_NONCE_H

#include <openssl/rand.h>

#include "harness.h"

static const word *chosen_nonce;

static int
draw_chosen_nonce(unsigned char *out, int length)
{
    const word *nonce = chosen_nonce;

    chosen_nonce = NULL;
    if (!nonce || (size_t)length < nonce->length) {
        return RAND_OpenSSL()->bytes(out, length);
    }
    memset(out, 0, length - nonce->length);
    memcpy(out + length - nonce->length, nonce->data, nonce->length);
    return 1;
}

/* The next draw is `nonce`, and later ones are random again. */
static void
choose_nonce(const word *nonce)
{
    static const RAND_METHOD method = { .bytes = draw_chosen_nonce };

    RAND_set_rand_method(&method);
    chosen_nonce = nonce;
}

#endif
