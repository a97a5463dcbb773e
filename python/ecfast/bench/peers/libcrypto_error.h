/* SPDX-License-Identifier: MPL-2.0 */

/* For the peers that leave their errors in libcrypto's queue. */

#ifndef PEER_LIBCRYPTO_ERROR_H
#define PEER_LIBCRYPTO_ERROR_H

#include <openssl/err.h>

#include "peer.h"

static ecperf_error
error_unless(bool succeeded)
{
    if (succeeded) {
        return NULL;
    }
    const char *reason = ERR_reason_error_string(ERR_peek_last_error());
    ERR_clear_error();
    return reason ? reason : "the call was refused";
}

#endif
