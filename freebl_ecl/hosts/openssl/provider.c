/* SPDX-License-Identifier: MPL-2.0 */
/* The provider's entry point, and its lists of algorithms. */

#include "provider.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <openssl/provider.h>

#include "curves.h"

enum { KEYMGMT, SIGNATURE, KEYEXCH, OPERATIONS };
static const int operation_ids[OPERATIONS] = { OSSL_OP_KEYMGMT, OSSL_OP_SIGNATURE,
                                               OSSL_OP_KEYEXCH };

static const struct {
    const char *names[OPERATIONS];
    const char *montgomery;
} about[KIND_COUNT] = {
    [KIND_EC] = { { "EC", "ECDSA", "ECDH" }, NULL },
    [KIND_SM2] = { { "SM2", "SM2", NULL }, NULL },
    [KIND_X25519] = { { "X25519", NULL, "X25519" }, "Curve25519" },
    [KIND_X448] = { { "X448", NULL, "X448" }, "Curve448" },
    [KIND_ED25519] = { { "ED25519", "ED25519", NULL }, "Curve25519" },
    [KIND_ED448] = { { "ED448", "ED448", NULL }, "edwards448" },
};

enum { TABLE_LENGTH = 40, PROPERTIES_LENGTH = 128 };

typedef struct {
    shared shared;
    OSSL_ALGORITHM algorithms[OPERATIONS][KIND_COUNT + 1];
    OSSL_DISPATCH tables[OPERATIONS][KIND_COUNT][TABLE_LENGTH];
    OSSL_ALGORITHM encoders[MAX_ENCODERS + 1];
    OSSL_DISPATCH encoder_tables[MAX_ENCODERS][TABLE_LENGTH];
    char encoder_properties[MAX_ENCODERS][PROPERTIES_LENGTH];
} offer;

/* The offer is made on first use, since OpenSSL loads a provider in the middle of its own start. */
typedef struct {
    _Atomic(offer *) offer;
    bool traces;
} provider;

shared *
shared_of(void *provider_context)
{
    return &atomic_load(&((provider *)provider_context)->offer)->shared;
}

void
trace(const kind *of, const ecfast_curve *curve, const char *operation, ecfast_work work)
{
    ecfast_cpu cpu = of->shared->cpu;
    if (of->shared->traces) {
        fprintf(stderr, "ecfast: %s %s on %s\n", operation,
                curve ? ecfast_curve_name(curve) : about[of->index].names[KEYMGMT],
                curve ? ecfast_work_backend_name(curve, cpu, work)
                      : ecfast_montgomery_work_backend_name(of->montgomery, cpu, work));
    }
}

bool
draw_random(uint8_t *bytes, size_t length)
{
    int error = length > 0 ? ecfast_host_random(bytes, length) : 0;
    if (error != 0) {
        ERR_raise_data(ERR_LIB_SYS, error, "ecfast got no randomness");
    }
    return error == 0;
}

bool
succeeded(ecfast_status status)
{
    if (status != ECFAST_OK) {
        ERR_raise_data(ERR_LIB_PROV, ERR_R_INTERNAL_ERROR, "ecfast gave the status %d",
                       (int)status);
    }
    return status == ECFAST_OK;
}

bool
is_among(const OSSL_PARAM *param, const char *names)
{
    size_t length = strlen(param->key);
    for (const char *at = strstr(names, param->key); at && length > 0;
         at = strstr(at + 1, param->key)) {
        if (at > names && at[-1] == ' ' && at[length] == ' ') {
            return true;
        }
    }
    return false;
}

/* The first of an algorithm's names is the usual one. */
static bool
is_called(const OSSL_ALGORITHM *algorithm, const char *name)
{
    size_t length = strcspn(algorithm->algorithm_names, ":");
    return name && strlen(name) == length && memcmp(algorithm->algorithm_names, name, length) == 0;
}

static void
read_functions(functions found, const OSSL_ALGORITHM *algorithm)
{
    for (const OSSL_DISPATCH *each = algorithm->implementation; each->function_id != 0; each++) {
        if (each->function_id < FUNCTION_IDS) {
            found[each->function_id] = each->function;
        }
    }
}

/* Adds those of `ours` that the default provider has too, and returns the table's new end. */
static OSSL_DISPATCH *
wrap(OSSL_DISPATCH *end, const functions theirs, const OSSL_DISPATCH *ours)
{
    for (; ours && ours->function_id != 0; ours++) {
        if (theirs[ours->function_id]) {
            end->function_id = ours->function_id;
            end++->function = ours->function ? ours->function : theirs[ours->function_id];
        }
    }
    return end;
}

static bool
is_offered(const kind *of)
{
    return about[of->index].montgomery ? of->montgomery != NULL : ecfast_curve_at(0) != NULL;
}

static void
offer_operation(offer *made, int operation)
{
    static const wrappers *const groups[OPERATIONS][2] = { { &keymgmt_wrappers, &keygen_wrappers },
                                                           { &signature_wrappers },
                                                           { &keyexch_wrappers } };
    int no_cache;
    OSSL_ALGORITHM *next = made->algorithms[operation];
    const OSSL_ALGORITHM *all =
        OSSL_PROVIDER_query_operation(made->shared.fallback, operation_ids[operation], &no_cache);
    for (int index = 0; index < KIND_COUNT; index++) {
        kind *of = &made->shared.kinds[index];
        const OSSL_ALGORITHM *theirs = all;
        while (theirs->algorithm_names && !is_called(theirs, about[index].names[operation])) {
            theirs++;
        }
        if (!theirs->algorithm_names || !is_offered(of)) {
            continue;
        }
        any_function **found[OPERATIONS] = { of->keymgmt, of->signature, of->keyexch };
        OSSL_DISPATCH *table = made->tables[operation][index], *end = table;
        read_functions(found[operation], theirs);
        for (int i = 0; i < 2 && groups[operation][i]; i++) {
            end = wrap(end, found[operation], groups[operation][i]->common);
            end = wrap(end, found[operation], groups[operation][i]->of_kind[index]);
        }
        *next++ = (OSSL_ALGORITHM){ theirs->algorithm_names, "provider=ecfast", table, NULL };
    }
}

static void
offer_encoders(offer *made)
{
    int no_cache, count = 0;
    const OSSL_ALGORITHM *theirs =
        OSSL_PROVIDER_query_operation(made->shared.fallback, OSSL_OP_ENCODER, &no_cache);
    for (; theirs->algorithm_names && count < MAX_ENCODERS; theirs++) {
        const char *form = strstr(theirs->property_definition, ",output=");
        if (is_called(theirs, "EC") && form && is_offered(&made->shared.kinds[KIND_EC])) {
            any_function **found = made->shared.encoders[count];
            OSSL_DISPATCH *table = made->encoder_tables[count];
            char *properties = made->encoder_properties[count];
            read_functions(found, theirs);
            wrap(wrap(table, found, encoder_wrappers), found, encoder_starts[count]);
            snprintf(properties, PROPERTIES_LENGTH, "provider=ecfast%s", form);
            made->encoders[count++] =
                (OSSL_ALGORITHM){ theirs->algorithm_names, properties, table, NULL };
        }
    }
}

static void
free_offer(offer *made)
{
    if (made) {
        for (int index = 0; index < KIND_COUNT; index++) {
            forget_names(&made->shared.kinds[index]);
        }
        EVP_MD_free(made->shared.shake);
        if (made->shared.fallback) {
            OSSL_PROVIDER_unload(made->shared.fallback);
        }
        OSSL_LIB_CTX_free(made->shared.library);
        OPENSSL_free(made);
    }
}

static offer *
new_offer(bool traces)
{
    offer *made = OPENSSL_zalloc(sizeof(*made));
    if (!made) {
        return NULL;
    }
    shared *all = &made->shared;
    all->library = OSSL_LIB_CTX_new();
    all->fallback = all->library ? OSSL_PROVIDER_load(all->library, "default") : NULL;
    all->shake = all->fallback ? EVP_MD_fetch(all->library, "SHAKE256", NULL) : NULL;
    if (!all->shake) {
        free_offer(made);
        return NULL;
    }
    all->fallback_context = OSSL_PROVIDER_get0_provider_ctx(all->fallback);
    all->cpu = ecfast_host_cpu();
    all->traces = traces;
    for (int index = 0; index < KIND_COUNT; index++) {
        all->kinds[index].shared = all;
        all->kinds[index].index = (kind_index)index;
        all->kinds[index].montgomery = montgomery_named(about[index].montgomery);
    }
    for (int operation = 0; operation < OPERATIONS; operation++) {
        offer_operation(made, operation);
    }
    offer_encoders(made);
    return made;
}

static offer *
offer_of(provider *self)
{
    offer *found = atomic_load(&self->offer);
    offer *made = found ? NULL : new_offer(self->traces);
    if (made && atomic_compare_exchange_strong(&self->offer, &found, made)) {
        return made;
    }
    free_offer(made);
    return found;
}

static const OSSL_ALGORITHM *
query_operation(void *self, int id, int *no_cache)
{
    *no_cache = 0;
    for (int operation = 0; operation < OPERATIONS; operation++) {
        if (id == operation_ids[operation] && offer_of(self)) {
            return offer_of(self)->algorithms[operation];
        }
    }
    return id == OSSL_OP_ENCODER && offer_of(self) ? offer_of(self)->encoders : NULL;
}

/* libssl keeps each of these groups only from the provider that it gets that type of key from. */
static int
get_capabilities(void *self, const char *capability, OSSL_CALLBACK *callback, void *argument)
{
    return strcmp(capability, "TLS-GROUP") != 0 ||
           (offer_of(self) && OSSL_PROVIDER_get_capabilities(shared_of(self)->fallback, capability,
                                                             callback, argument));
}

static const OSSL_PARAM *
gettable_params(void *self)
{
    static const OSSL_PARAM known[] = {
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_NAME, NULL, 0),
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_VERSION, NULL, 0),
        OSSL_PARAM_int(OSSL_PROV_PARAM_STATUS, NULL),
        OSSL_PARAM_END,
    };
    (void)self;
    return known;
}

static int
get_params(void *self, OSSL_PARAM params[])
{
    OSSL_PARAM *name = OSSL_PARAM_locate(params, OSSL_PROV_PARAM_NAME);
    OSSL_PARAM *version = OSSL_PARAM_locate(params, OSSL_PROV_PARAM_VERSION);
    OSSL_PARAM *status = OSSL_PARAM_locate(params, OSSL_PROV_PARAM_STATUS);
    (void)self;
    return (!name || OSSL_PARAM_set_utf8_ptr(name, "ecfast")) &&
           (!version || OSSL_PARAM_set_utf8_ptr(version, provider_version)) &&
           (!status || OSSL_PARAM_set_int(status, 1));
}

static void
teardown(void *self)
{
    free_offer(atomic_load(&((provider *)self)->offer));
    free(self);
}

__attribute__((visibility("default"))) int
OSSL_provider_init(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *in,
                   const OSSL_DISPATCH **out, void **provctx)
{
    static const OSSL_DISPATCH table[] = {
        OURS(PROVIDER_QUERY_OPERATION, query_operation),
        OURS(PROVIDER_GET_CAPABILITIES, get_capabilities),
        OURS(PROVIDER_GETTABLE_PARAMS, gettable_params),
        OURS(PROVIDER_GET_PARAMS, get_params),
        OURS(PROVIDER_TEARDOWN, teardown),
        { 0 },
    };
    provider *self = *provctx = calloc(1, sizeof(*self));
    (void)handle, (void)in;
    *out = table;
    if (self) {
        self->traces = getenv("ECFAST_TRACE") != NULL; /* now, as a server may clear it later */
    }
    return self != NULL;
}
