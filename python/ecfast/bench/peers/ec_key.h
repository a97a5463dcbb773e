/* SPDX-License-Identifier: MPL-2.0 */

/* For the peers whose sessions are EC_GROUPs, keys EC_KEYs, and signatures ECDSA_SIGs. */

#ifndef PEER_EC_KEY_H
#define PEER_EC_KEY_H

#define OPENSSL_SUPPRESS_DEPRECATED

#include <openssl/ec.h>
#include <openssl/ecdsa.h>
#include <openssl/objects.h>

#include "libcrypto_error.h"
#include "peer.h"

static void
close_session(void *session)
{
    EC_GROUP_free(session);
}

static void
release_key(void *session, void *key)
{
    (void)session;
    EC_KEY_free(key);
}

static void
release_signature(void *session, void *signature)
{
    (void)session;
    ECDSA_SIG_free(signature);
}

static ecperf_error
reserve_key(void *session, ecperf_value *key)
{
    key->object = EC_KEY_new();
    key->release = release_key;
    return error_unless(key->object && EC_KEY_set_group(key->object, session) == 1);
}

#endif
