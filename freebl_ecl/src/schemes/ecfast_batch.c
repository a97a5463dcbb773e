/* SPDX-License-Identifier: MPL-2.0 */
/* A batch goes in runs of items that have passed their checks, so a bad one wastes no lane. */

#include "ecfast_batch.h"

#include "ecfast_affine.h"
#include "ecfast_invert.h"
#include "ecfast_multiply.h"
#include "ecfast_multiply_vartime.h"
#include "ecfast_scratch.h"
#include "ecfast_secret.h"
#include "ecfast_signature.h"

#define RUN_ITEMS 32 /* with more, a shared inversion saves little and the stack grows */

/*
 * A run of verifications shares so much stack with its multiplier's scratch, which lets it work on
 * a thread that has 32 KB. Its one inversion is a small part of its time, so a shorter run costs
 * little.
 */
#define VERIFYING_BYTES 20480

/* The caller's arrays. `secrets` are private keys, or the random bytes that become them. */
typedef struct {
    ecfast_status *statuses;
    uint8_t *output, *private_keys;
    const uint8_t *secrets, *nonces, *points, *signatures, *digests, *blinding;
    size_t digest_length, count;
} arrays;

typedef struct batch_run batch_run;

/* The first checks an item and reads it into place `count`. The second finishes the whole run. */
typedef ecfast_status item_reader(batch_run *run, size_t item);
typedef void run_finisher(batch_run *run);

struct batch_run {
    ecfast_context context;
    const arrays *given;
    item_reader *read;
    run_finisher *finish;
    size_t order_bytes, field_bytes, blinding_bytes;
    size_t most, count;
    size_t items[RUN_ITEMS]; /* which of the caller's each is */

    /* In the scratch, with room for `most` items each, and no gaps. */
    ecfast_word *scalars, *others;
    ecfast_word *xys;
    ecfast_word *products; /* while it has none, each may hold the inverse of a scalar */
    uint8_t *blinding;
};

static ecfast_word *
scalar_at(const batch_run *run, size_t i)
{
    return run->scalars + i * run->context.curve->order.words;
}

static ecfast_word *
other_at(const batch_run *run, size_t i)
{
    return run->others + i * run->context.curve->order.words;
}

static ecfast_word *
xy_at(const batch_run *run, size_t i)
{
    return run->xys + i * 2 * run->context.words;
}

static ecfast_word *
product_at(const batch_run *run, size_t i)
{
    return run->products + i * 3 * run->context.words;
}

static size_t
scratch_of_run(const batch_run *run)
{
    size_t words = 2 * run->context.curve->order.words + 5 * run->context.words;
    return run->most * (words * sizeof(ecfast_word) + run->blinding_bytes);
}

static ECFAST_NOINLINE void
take_runs(batch_run *run)
{
    const arrays *given = run->given;
    size_t length = run->blinding_bytes;
    for (size_t item = 0; item < given->count;) {
        for (run->count = 0; item < given->count && run->count < run->most; item++) {
            if (length > 0) {
                ecfast_copy(run->blinding + run->count * length, given->blinding + item * length,
                            length);
            }
            run->items[run->count] = item;
            given->statuses[item] = run->read(run, item);
            if (given->statuses[item] == ECFAST_OK) {
                run->count++;
            }
        }
        if (run->count > 0) {
            run->finish(run);
        }
    }
}

static void
place_run(batch_run *run, ecfast_word *scratch)
{
    run->scalars = scratch;
    run->others = scalar_at(run, run->most);
    run->xys = other_at(run, run->most);
    run->products = xy_at(run, run->most);
    run->blinding = (uint8_t *)product_at(run, run->most);
}

/* The scratch is too large for ecfast_wipe_stack to reach past, so that is called from beside it.
 */
static void
take_secret_runs(void *argument, ecfast_word *scratch)
{
    batch_run *run = argument;
    ecfast_timing timing = ecfast_begin_secret(run->context.cpu);
    place_run(run, scratch);
    take_runs(run);
    ecfast_wipe(scratch, scratch_of_run(run));
    ecfast_end_secret(timing, ECFAST_OK);
}

static void
take_public_runs(void *argument, ecfast_word *scratch)
{
    place_run(argument, scratch);
    take_runs(argument);
}

static ecfast_status
do_batch(const ecfast_curve *curve, ecfast_cpu cpu, const arrays *given, item_reader *read,
         run_finisher *finish, size_t room)
{
    batch_run run;
    run.context = ecfast_context_for(curve, cpu);
    run.given = given;
    run.read = read;
    run.finish = finish;
    run.order_bytes = ecfast_order_bytes(curve);
    run.field_bytes = ecfast_field_bytes(curve);
    run.blinding_bytes = given->blinding != NULL ? ecfast_blinding_bytes(curve) : 0;
    run.most = RUN_ITEMS;
    while (scratch_of_run(&run) > room || scratch_of_run(&run) > ECFAST_MAX_SCRATCH_BYTES) {
        run.most /= 2;
    }
    run.most = given->count < run.most ? given->count : run.most;

    ecfast_scratch_user *take = given->secrets != NULL ? take_secret_runs : take_public_runs;
    ecfast_with_scratch(scratch_of_run(&run), take, &run);
    for (size_t item = 0; item < given->count; item++) {
        if (given->statuses[item] != ECFAST_OK) {
            return given->statuses[item];
        }
    }
    return ECFAST_OK;
}

/* Leaves what ecfast_invert makes of each scalar in its product's place, by Montgomery's trick. */
static void
invert_scalars(const batch_run *run)
{
    const ecfast_modulus *order = &run->context.curve->order;
    ecfast_routine *order_mul = run->context.backend->order_mul;
    ecfast_number running;
    ecfast_number_copy(running, order->one, order->words);
    for (size_t i = 0; i < run->count; i++) {
        ecfast_number_copy(product_at(run, i), running, order->words);
        order_mul(running, scalar_at(run, i));
    }
    ecfast_invert(running, order);
    for (size_t i = run->count; i-- > 0;) {
        order_mul(product_at(run, i), running);
        order_mul(running, scalar_at(run, i));
    }
}

/*
 * Describes as many of the items from `first` on as the widest lanes take, and returns that number.
 * It gives each an xy and both scalars, of which a kind of work reads what it needs.
 */
static size_t
describe_items(const batch_run *run, ecfast_item *items, size_t first, bool has_two_scalars)
{
    size_t count = 0;
    for (size_t i = first; i < run->count && count < ECFAST_MAX_LANES; i++) {
        ecfast_item *item = &items[count++];
        item->product = product_at(run, i);
        item->base_scalar = has_two_scalars ? other_at(run, i) : scalar_at(run, i);
        item->scalar = scalar_at(run, i);
        item->point = xy_at(run, i);
        item->commitment = NULL;
    }
    return count;
}

/* Leaves the xy of each product. */
static void
multiply_all(batch_run *run, ecfast_lists work)
{
    ecfast_context context = run->context;
    for (size_t first = 0; first < run->count;) {
        ecfast_item items[ECFAST_MAX_LANES];
        size_t count = describe_items(run, items, first, false);
        context.blinding = run->blinding + first * run->blinding_bytes;
        ecfast_dispatch(&context, work, items, count);
        first += count;
    }
    for (size_t i = 0; i < run->count; i++) {
        context.curve->family->to_xy(&context, product_at(run, i));
    }
    ecfast_normalise(&context, run->xys, run->products, run->count);
}

/* The xy of product i, or NULL after a fault. */
static const ecfast_word *
checked_xy(batch_run *run, size_t i)
{
    const ecfast_word *xy = xy_at(run, i);
    if (ecfast_disclose(run->context.curve->family->is_on_curve(&run->context, xy))) {
        return xy;
    }
    run->given->statuses[run->items[i]] = ECFAST_FAULT;
    return NULL;
}

/* Reads scalar `index` of an array. */
static bool
read_scalar_at(const batch_run *run, ecfast_word *scalar, const uint8_t *bytes, size_t index)
{
    return ecfast_scalar_from_bytes(run->context.curve, scalar, bytes + index * run->order_bytes);
}

static bool
read_point_at(const batch_run *run, size_t item)
{
    const uint8_t *bytes = run->given->points + 2 * item * run->field_bytes;
    return ecfast_xy_from_bytes(&run->context, xy_at(run, run->count), bytes);
}

static ecfast_digest
digest_of(const batch_run *run, size_t i)
{
    size_t length = run->given->digest_length;
    ecfast_digest digest = { length > 0 ? run->given->digests + run->items[i] * length : NULL,
                             length };
    return digest;
}

static ecfast_status
read_random(batch_run *run, size_t item)
{
    uint8_t candidate[ECFAST_MAX_ORDER_BYTES];
    const uint8_t *random = run->given->secrets + item * run->order_bytes;
    ecfast_scalar_candidate(run->context.curve, candidate, random);
    return read_scalar_at(run, scalar_at(run, run->count), candidate, 0) ? ECFAST_OK : ECFAST_RETRY;
}

static void
make_keys(batch_run *run)
{
    multiply_all(run, ecfast_base_lists);
    for (size_t i = 0; i < run->count; i++) {
        const ecfast_word *xy = checked_xy(run, i);
        size_t item = run->items[i];
        size_t length = run->order_bytes;
        if (xy != NULL) {
            ecfast_number_to_bytes(run->given->private_keys + item * length, length,
                                   scalar_at(run, i));
            ecfast_xy_to_bytes(&run->context, run->given->output + 2 * item * run->field_bytes, xy);
        }
    }
}

ecfast_status
ecfast_keygen_many(const ecfast_curve *curve, ecfast_cpu cpu, ecfast_status *statuses,
                   uint8_t *private_keys, uint8_t *public_keys, const uint8_t *random,
                   const uint8_t *blinding, size_t count)
{
    arrays given = { .secrets = random, .blinding = blinding, .count = count };
    given.statuses = statuses;
    given.output = public_keys;
    given.private_keys = private_keys;
    return do_batch(curve, cpu, &given, read_random, make_keys, ECFAST_MAX_SCRATCH_BYTES);
}

static ecfast_status
read_agreement(batch_run *run, size_t item)
{
    if (!read_scalar_at(run, scalar_at(run, run->count), run->given->secrets, item)) {
        return ECFAST_BAD_SCALAR;
    }
    return read_point_at(run, item) ? ECFAST_OK : ECFAST_BAD_POINT;
}

static void
agree_all(batch_run *run)
{
    multiply_all(run, ecfast_point_lists);
    for (size_t i = 0; i < run->count; i++) {
        const ecfast_word *xy = checked_xy(run, i);
        if (xy != NULL) {
            uint8_t *secret = run->given->output + run->items[i] * run->field_bytes;
            ecfast_field_to_bytes(&run->context, secret, xy);
        }
    }
}

ecfast_status
ecfast_ecdh_many(const ecfast_curve *curve, ecfast_cpu cpu, ecfast_status *statuses,
                 uint8_t *secrets, const uint8_t *private_keys, const uint8_t *peers,
                 const uint8_t *blinding, size_t count)
{
    arrays given = {
        .secrets = private_keys, .points = peers, .blinding = blinding, .count = count
    };
    given.statuses = statuses;
    given.output = secrets;
    return do_batch(curve, cpu, &given, read_agreement, agree_all, ECFAST_MAX_SCRATCH_BYTES);
}

static ecfast_status
read_key_and_nonce(batch_run *run, size_t item)
{
    if (!read_scalar_at(run, other_at(run, run->count), run->given->secrets, item)) {
        return ECFAST_BAD_SCALAR;
    }
    return read_scalar_at(run, scalar_at(run, run->count), run->given->nonces, item) ? ECFAST_OK
                                                                                     : ECFAST_RETRY;
}

static void
sign_all(batch_run *run)
{
    multiply_all(run, ecfast_base_lists);
    invert_scalars(run);
    for (size_t i = 0; i < run->count; i++) {
        const ecfast_word *xy = checked_xy(run, i);
        if (xy != NULL) {
            uint8_t *signature = run->given->output + 2 * run->items[i] * run->order_bytes;
            run->given->statuses[run->items[i]] = ecfast_finish_signature(
                ecfast_ecdsa_sign_inverted, &run->context, signature, other_at(run, i),
                product_at(run, i), xy, digest_of(run, i));
        }
    }
}

ecfast_status
ecfast_ecdsa_sign_many(const ecfast_curve *curve, ecfast_cpu cpu, ecfast_status *statuses,
                       uint8_t *signatures, const uint8_t *private_keys, const uint8_t *nonces,
                       const uint8_t *digests, size_t digest_length, const uint8_t *blinding,
                       size_t count)
{
    arrays given = { .secrets = private_keys,
                     .nonces = nonces,
                     .digests = digests,
                     .digest_length = digest_length,
                     .blinding = blinding,
                     .count = count };
    given.statuses = statuses;
    given.output = signatures;
    return do_batch(curve, cpu, &given, read_key_and_nonce, sign_all, ECFAST_MAX_SCRATCH_BYTES);
}

static ecfast_status
read_signature(batch_run *run, size_t item)
{
    if (!read_point_at(run, item)) {
        return ECFAST_BAD_POINT;
    }
    bool in_range =
        read_scalar_at(run, other_at(run, run->count), run->given->signatures, 2 * item) &&
        read_scalar_at(run, scalar_at(run, run->count), run->given->signatures, 2 * item + 1);
    return in_range ? ECFAST_OK : ECFAST_BAD_SIGNATURE;
}

/* Each s becomes its claim's v, and each r its u. */
static void
make_claims_vartime(const batch_run *run)
{
    size_t words = run->context.curve->order.words;
    invert_scalars(run);
    for (size_t i = 0; i < run->count; i++) {
        ecfast_claim claim;
        ecfast_ecdsa_verify_inverted(&run->context, &claim, other_at(run, i), product_at(run, i),
                                     digest_of(run, i));
        ecfast_number_copy(scalar_at(run, i), claim.v, words);
        ecfast_number_copy(other_at(run, i), claim.u, words);
    }
}

static void
verify_all_vartime(batch_run *run)
{
    make_claims_vartime(run);
    for (size_t first = 0; first < run->count;) {
        ecfast_item items[ECFAST_MAX_LANES];
        size_t count = describe_items(run, items, first, true);
        ecfast_dispatch_vartime(&run->context, ecfast_verify_lists, items, count);
        first += count;
    }
    for (size_t i = 0; i < run->count; i++) {
        ecfast_word *r = other_at(run, i);
        read_scalar_at(run, r, run->given->signatures, 2 * run->items[i]);
        if (!ecfast_x_matches_vartime(&run->context, product_at(run, i), r)) {
            run->given->statuses[run->items[i]] = ECFAST_BAD_SIGNATURE;
        }
    }
}

ecfast_status
ecfast_ecdsa_verify_many_vartime(const ecfast_curve *curve, ecfast_cpu cpu, ecfast_status *statuses,
                                 const uint8_t *signatures, const uint8_t *public_keys,
                                 const uint8_t *digests, size_t digest_length, size_t count)
{
    arrays given = { .signatures = signatures,
                     .points = public_keys,
                     .digests = digests,
                     .digest_length = digest_length,
                     .count = count };
    given.statuses = statuses;
    ecfast_context context = ecfast_context_for(curve, cpu);
    size_t room = VERIFYING_BYTES - ecfast_scratch_bytes(&context, ecfast_verify_lists, RUN_ITEMS);
    return do_batch(curve, cpu, &given, read_signature, verify_all_vartime, room);
}
