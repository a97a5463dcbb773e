/* SPDX-License-Identifier: MPL-2.0 */
/* HMAC (RFC 2104), for a hash of fixed length. The rules of ecfast_hash.h hold. */

#ifndef ECFAST_HMAC_H
#define ECFAST_HMAC_H

#include "ecfast_hash.h"

/* A key, as the two states that its padded blocks leave. It serves any number of messages. */
typedef struct {
    ecfast_hash_state inner;
    ecfast_hash_state outer;
} ecfast_hmac_key;

/* `bytes` is one digest long. */
ECFAST_HIDDEN void ecfast_hmac_set_key(ecfast_hmac_key *key, const struct ecfast_hash *hash,
                                       const uint8_t *bytes);

/* Start, pass the message to ecfast_hash_add, and finish. The tag is one digest long. */
ECFAST_HIDDEN void ecfast_hmac_start(ecfast_hash_state *state, const ecfast_hmac_key *key);
ECFAST_HIDDEN void ecfast_hmac_finish(ecfast_hash_state *state, const ecfast_hmac_key *key,
                                      uint8_t *tag);

#endif
