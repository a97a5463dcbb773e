/* SPDX-License-Identifier: MPL-2.0 */
/* A key, as the core takes it and as the default provider does. */

#ifndef KEY_H
#define KEY_H

#include "curves.h"

enum { MAX_PUBLIC_BYTES = 2 * ECFAST_MAX_FIELD_BYTES };

typedef struct {
    kind *kind;
    atomic_int references;

    /* What the core can use. A part that is absent, or that the core would refuse, is left out. */
    const served_curve *curve; /* of an EC or SM2 key */
    uint8_t *private_key;
    bool has_public_key;
    uint8_t public_key[MAX_PUBLIC_BYTES];

    /*
     * If `named` is set, the members above are all there is to the key. The default provider's copy
     * is then made only when it is needed, since that takes longer than a key exchange on P-256.
     */
    const named_curve *named;
    _Atomic(void *) theirs;
} key;

key *key_new(kind *of);
key *key_retain(key *self);
void key_release(key *self);

/* Takes over one of the default provider's keys. Returns NULL for NULL. */
key *key_around(kind *of, void *default_key);

/* The default provider's copy; or NULL, for NULL or after an error. */
void *key_for_default(key *self);

/* To be called once that copy has changed. */
void key_read_default(key *self);

/* A new key of the default provider's with our halves, on the curve that `parameters` describe. */
void *key_export_halves(const key *self, const OSSL_PARAM *parameters);

size_t key_private_bytes(const key *self);
size_t key_public_bytes(const key *self);

/* Makes room for a private key, and returns it; or NULL. */
uint8_t *key_reserve_private(key *self);
void key_forget_halves(key *self);

/* These take a half from a parameter if the core accepts it. The last takes only the usual form. */
bool key_take_private(key *self, const OSSL_PARAM *param);
bool key_take_uncompressed(key *self, const OSSL_PARAM *param);

/* SEC 1's uncompressed form. Returns its length. */
size_t key_encode_public(const key *self, uint8_t *encoded);

/* Whether both are known to be on one named curve, with no need to ask the default provider. */
bool key_named_alike(const key *self, const key *other);

#endif
