/* SPDX-License-Identifier: MPL-2.0 */
/*
 * Pippenger's bucket method. For each window of the scalars, from the top, every point goes into
 * the bucket of its signed digit. The sum of d * bucket d is then the sum of the running totals
 * from the highest bucket down. Buckets and totals are made affine together, so every addition is a
 * mixed one.
 */

#include "ecfast_buckets.h"

#include "ecfast_affine.h"
#include "ecfast_multiply.h"
#include "ecfast_multiply_vartime.h"

/* Entry i of each array is for the digits +-(i + 1). */
typedef struct {
    size_t count;
    ecfast_word *points; /* projective */
    ecfast_word *affine;
    bool *finite;
} buckets;

static ecfast_word *
bucket_at(const ecfast_context *context, const buckets *all, size_t i)
{
    return all->points + i * 3 * context->words;
}

/* A window of w bits costs an addition for each term, and about three for each of its buckets. */
static size_t
window_for(size_t count)
{
    size_t w = 2;
    while ((count + ((size_t)3 << w)) * w < (count + ((size_t)3 << (w - 1))) * (w + 1)) {
        w++;
    }
    return w;
}

size_t
ecfast_bucket_bytes(size_t count)
{
    size_t each = sizeof(ecfast_projective) + sizeof(ecfast_affine) + sizeof(bool);
    return each << (window_for(count) - 1);
}

/* Booth's recoding: the bit below the window stands in for a carry, so each digit stands alone. */
static int
digit_at(const ecfast_modulus *order, const ecfast_word *scalar, size_t position, size_t window)
{
    int bits = (int)ecfast_number_bits(scalar, order->words, position, window);
    int below = position > 0 ? (int)ecfast_number_bits(scalar, order->words, position - 1, 1) : 0;
    return bits + below - ((bits >> (window - 1)) << window);
}

static void
make_affine(const ecfast_context *context, const buckets *all)
{
    for (size_t i = 0; i < all->count; i++) {
        /* Any element keeps a 0 out of the shared inversion. */
        for (size_t j = 0; !all->finite[i] && j < 3; j++) {
            ecfast_word *coordinate = bucket_at(context, all, i) + j * context->words;
            ecfast_number_copy(coordinate, context->layout->one, context->words);
        }
    }
    ecfast_normalise(context, all->affine, all->points, all->count);
}

static void
map_points(const ecfast_context *context, const buckets *spare, ecfast_multiple *terms,
           size_t count)
{
    size_t words = 2 * context->words;
    for (size_t first = 0; first < count; first += spare->count) {
        size_t size = count - first < spare->count ? count - first : spare->count;
        for (size_t i = 0; i < size; i++) {
            context->curve->family->from_xy(context, bucket_at(context, spare, i),
                                            terms[first + i].point);
        }
        ecfast_normalise(context, spare->affine, spare->points, size);
        for (size_t i = 0; i < size; i++) {
            ecfast_number_copy(terms[first + i].point, spare->affine + i * words, words);
        }
    }
}

/* Replaces each bucket by the sum of itself and all above it, in affine form. */
static void
accumulate(const ecfast_context *context, const buckets *all)
{
    ecfast_projective total = { 0 };
    bool finite = false;
    make_affine(context, all);
    for (size_t i = all->count; i-- > 0;) {
        if (all->finite[i]) {
            finite =
                ecfast_add_vartime(context, total, finite, all->affine + i * 2 * context->words);
        }
        ecfast_number_copy(bucket_at(context, all, i), total, 3 * context->words);
        all->finite[i] = finite;
    }
    make_affine(context, all);
}

bool
ecfast_sum_buckets_vartime(const ecfast_context *context, ecfast_word *sum, ecfast_multiple *terms,
                           size_t count, void *scratch)
{
    const ecfast_curve *curve = context->curve;
    size_t window = window_for(count);
    buckets all = { (size_t)1 << (window - 1), scratch, NULL, NULL };
    all.affine = all.points + all.count * 3 * ECFAST_MAX_WORDS;
    all.finite = (bool *)(all.affine + all.count * 2 * ECFAST_MAX_WORDS);
    map_points(context, &all, terms, count);

    /* The top window must reach past the scalar, for its sign. */
    size_t position = window * ecfast_digit_count(curve->order.bits + 1, window);

    bool finite = false;
    while (position > 0) {
        position -= window;
        for (size_t i = 0; finite && i < window; i++) {
            context->backend->point_double(sum, context->layout->a);
        }
        for (size_t i = 0; i < all.count; i++) {
            all.finite[i] = false;
        }
        for (const ecfast_multiple *term = terms; term < terms + count; term++) {
            int digit = digit_at(&curve->order, term->scalar, position, window);
            if (digit != 0) {
                size_t i = (size_t)(digit < 0 ? -digit : digit) - 1;
                all.finite[i] = ecfast_add_signed_vartime(context, bucket_at(context, &all, i),
                                                          all.finite[i], term->point, digit < 0);
            }
        }
        accumulate(context, &all);
        for (size_t i = 0; i < all.count; i++) {
            if (all.finite[i]) {
                finite =
                    ecfast_add_vartime(context, sum, finite, all.affine + i * 2 * context->words);
            }
        }
    }
    return finite;
}
