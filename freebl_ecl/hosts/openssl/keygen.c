/* SPDX-License-Identifier: MPL-2.0 */
/* Key generation. The settings are kept, to be given to the default provider if it is needed. */

#include <strings.h>

#include "key.h"
#include "usual.h"

typedef struct settings {
    OSSL_PARAM *params;
    struct settings *next;
} settings;

typedef struct {
    kind *kind;
    int selection;
    key *model; /* or NULL */
    settings *first, **end;
    const char *group;  /* the last that was named, or NULL */
    bool has_own_curve; /* whether a setting says more of the curve or its encoding than that */
    bool has_unknown;   /* whether one may be about the key itself, as the form of its point is */
} generation;

static int
set_params(generation *self, const OSSL_PARAM params[])
{
    if (!params || !params->key) {
        return 1;
    }
    settings *added = OPENSSL_zalloc(sizeof(*added));
    if (added) {
        added->params = OSSL_PARAM_dup(params);
    }
    if (!added || !added->params) {
        OPENSSL_free(added);
        return 0;
    }
    *self->end = added;
    self->end = &added->next;
    for (const OSSL_PARAM *param = added->params; param->key; param++) {
        if (is_among(param, " group ")) {
            self->group = text_of(param);
        } else if (!is_usual(param)) {
            self->has_own_curve = true;
            self->has_unknown |=
                !is_among(param, " encoding group-check use-cofactor-flag" CURVE_NUMBER_NAMES);
        }
    }
    return 1;
}

static void
cleanup(generation *self)
{
    for (settings *each = self ? self->first : NULL, *next; each; each = next) {
        next = each->next;
        for (OSSL_PARAM *param = each->params; param->key; param++) {
            if (param->data_type == OSSL_PARAM_OCTET_STRING && param->data) {
                OPENSSL_cleanse(param->data, param->data_size); /* it may be a seed */
            }
        }
        OSSL_PARAM_free(each->params);
        OPENSSL_free(each);
    }
    key_release(self ? self->model : NULL);
    OPENSSL_free(self);
}

static void *
start(kind *of, int selection, const OSSL_PARAM params[])
{
    generation *self = OPENSSL_zalloc(sizeof(*self));
    if (self) {
        *self = (generation){ .kind = of, .selection = selection, .end = &self->first };
    }
    if (self && !set_params(self, params)) {
        cleanup(self);
        return NULL;
    }
    return self;
}

static int
set_template(generation *self, key *model)
{
    key_release(self->model);
    self->model = key_retain(model);
    return model != NULL;
}

static void *
generate_by_default(const generation *self, int selection, OSSL_CALLBACK *callback, void *argument)
{
    const kind *of = self->kind;
    void *theirs = KEYMGMT(of, GEN_INIT, gen_init)(of->shared->fallback_context, selection, NULL);
    bool ok = theirs != NULL;
    if (ok && self->model) {
        ok = KEYMGMT(of, GEN_SET_TEMPLATE, gen_set_template)(theirs, key_for_default(self->model));
    }
    for (const settings *each = self->first; ok && each; each = each->next) {
        ok = KEYMGMT(of, GEN_SET_PARAMS, gen_set_params)(theirs, each->params);
    }
    void *made = ok ? KEYMGMT(of, GEN, gen)(theirs, callback, argument) : NULL;
    if (theirs) {
        KEYMGMT(of, GEN_CLEANUP, gen_cleanup)(theirs);
    }
    return made;
}

/* SM2 cannot sign with n - 1, so that is drawn again. It is the key whose point has the x of G. */
static bool
draw_on_curve(key *made)
{
    const ecfast_curve *core = made->curve->core;
    uint8_t blinding[ECFAST_MAX_FIELD_BYTES];
    int error;
    do {
        if (!draw_random(blinding, ecfast_blinding_bytes(core))) {
            return false;
        }
        error = ecfast_host_keygen(core, made->kind->shared->cpu, made->private_key,
                                   made->public_key, blinding);
    } while (error == 0 && made->kind->index == KIND_SM2 &&
             memcmp(made->public_key, made->curve->generator, ecfast_field_bytes(core)) == 0);
    ecfast_wipe(blinding, sizeof(blinding));
    if (error != 0) {
        ERR_raise_data(ERR_LIB_SYS, error, "ecfast could not make a key");
    }
    return error == 0;
}

/* The default provider stores an XDH key with its bits already clamped. */
static bool
draw_montgomery(key *made)
{
    const kind *of = made->kind;
    uint8_t *bytes = made->private_key;
    size_t length = key_private_bytes(made);
    if (!draw_random(bytes, length)) {
        return false;
    }
    if (of->index == KIND_X25519) {
        bytes[0] &= 0xf8;
        bytes[length - 1] = (bytes[length - 1] & 0x7f) | 0x40;
    } else if (of->index == KIND_X448) {
        bytes[0] &= 0xfc;
        bytes[length - 1] |= 0x80;
    }
    bool signs = of->index == KIND_ED25519 || of->index == KIND_ED448;
    return succeeded((signs ? ecfast_eddsa_public_key : ecfast_xdh_public_key)(
        of->montgomery, of->shared->cpu, made->public_key, bytes));
}

static bool
draw_halves(key *made)
{
    made->has_public_key =
        key_reserve_private(made) && (made->curve ? draw_on_curve : draw_montgomery)(made);
    if (made->has_public_key) {
        trace(made->kind, made->curve ? made->curve->core : NULL, "keygen", ECFAST_BASE_WORK);
    }
    return made->has_public_key;
}

/* An OSSL_CALLBACK: makes the default provider's copy of the key, on the curve described. */
static int
export_halves(const OSSL_PARAM parameters[], void *argument)
{
    key *made = argument;
    void *theirs = key_export_halves(made, parameters);
    if (theirs) {
        KEYMGMT(made->kind, FREE, free)(atomic_exchange(&made->theirs, theirs));
    }
    return theirs != NULL;
}

/* For any other settings of a curve, the default provider makes that, and the core the halves. */
static key *
generate_on_own_curve(const generation *self)
{
    kind *of = self->kind;
    ERR_set_mark();
    void *parameters = generate_by_default(self, OSSL_KEYMGMT_SELECT_ALL_PARAMETERS, NULL, NULL);
    key *made = parameters ? key_new(of) : NULL;
    if (made) {
        made->curve = curve_of(of, parameters);
    }
    if (made && !(made->curve && draw_halves(made) &&
                  KEYMGMT(of, EXPORT, export)(parameters, OSSL_KEYMGMT_SELECT_ALL_PARAMETERS,
                                              export_halves, made))) {
        key_release(made);
        made = NULL;
    }
    KEYMGMT(of, FREE, free)(parameters);
    ERR_pop_to_mark();
    return made;
}

/* The curve, if the settings come to no more than one of the core's by its name. */
static const named_curve *
usual_curve(const generation *self)
{
    if (self->has_own_curve || self->kind->montgomery) {
        return NULL;
    }
    if (self->model) {
        return self->group ? NULL : self->model->named;
    }
    const char *unnamed = self->kind->index == KIND_SM2 ? "SM2" : "";
    return curve_named(self->kind, self->group ? self->group : unnamed);
}

/* The default provider takes the name of an XDH key's own type for a group, and refuses others. */
static bool
is_usual_montgomery(const generation *self)
{
    const char *own = self->kind->index == KIND_X25519 ? "X25519" : "X448";
    return self->kind->montgomery && !self->has_own_curve &&
           (!self->group || strcasecmp(self->group, own) == 0);
}

static void *
generate(generation *self, OSSL_CALLBACK *callback, void *argument)
{
    static const OSSL_PARAM none[] = { OSSL_PARAM_END };
    const named_curve *named = usual_curve(self);
    bool wants_halves = self->selection & OSSL_KEYMGMT_SELECT_KEYPAIR;
    key *made = NULL;
    if (named || (wants_halves && is_usual_montgomery(self))) {
        made = key_new(self->kind);
        if (made) {
            made->named = named;
            made->curve = named ? named->curve : NULL;
        }
        if (made && wants_halves && !(draw_halves(made) && (named || export_halves(none, made)))) {
            key_release(made);
            return NULL;
        }
        return made;
    }
    if (wants_halves && !self->kind->montgomery && !self->has_unknown) {
        made = generate_on_own_curve(self);
    }
    return made ? made
                : key_around(self->kind,
                             generate_by_default(self, self->selection, callback, argument));
}

static const OSSL_DISPATCH common[] = {
    OURS(KEYMGMT_GEN_SET_PARAMS, set_params),
    OURS(KEYMGMT_GEN_SET_TEMPLATE, set_template),
    OURS(KEYMGMT_GEN, generate),
    OURS(KEYMGMT_GEN_CLEANUP, cleanup),
    { 0 },
};

#define FOR_KIND(NAME)                                                                             \
    static void *start_##NAME(void *provider, int selection, const OSSL_PARAM params[])            \
    {                                                                                              \
        return start(KIND_OF(provider, NAME), selection, params);                                  \
    }                                                                                              \
    static const OSSL_PARAM *settable_##NAME(void *self, void *provider)                           \
    {                                                                                              \
        const kind *of = KIND_OF(provider, NAME);                                                  \
        (void)self;                                                                                \
        return KEYMGMT(of, GEN_SETTABLE_PARAMS,                                                    \
                       gen_settable_params)(NULL, of->shared->fallback_context);                   \
    }                                                                                              \
    static const OSSL_DISPATCH for_##NAME[] = {                                                    \
        OURS(KEYMGMT_GEN_INIT, start_##NAME),                                                      \
        OURS(KEYMGMT_GEN_SETTABLE_PARAMS, settable_##NAME),                                        \
        { 0 },                                                                                     \
    };
KINDS(FOR_KIND)

const wrappers keygen_wrappers = { common, { KINDS(TABLE_FOR_KIND) } };
