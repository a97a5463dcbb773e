/* SPDX-License-Identifier: MPL-2.0 */
/* The public functions that add up multiples of points, for public residues. */

#include "ecfast_affine.h"
#include "ecfast_buckets.h"
#include "ecfast_multiply_vartime.h"

/* Terms that share their doublings. More would save little, and leave the first-level cache. */
#define SHORT_BATCH 32

/* From this many terms, buckets are faster. The longest batch of them bounds the scratch space. */
#define FEWEST_FOR_BUCKETS 128
#define LONG_BATCH 32768

/* Reads a scalar in [0, n - 1]. */
static bool
read_scalar_vartime(const ecfast_curve *curve, ecfast_word *scalar, const uint8_t *bytes)
{
    const ecfast_modulus *order = &curve->order;
    ecfast_number_from_bytes(scalar, order->words, bytes, ecfast_order_bytes(curve));
    return ecfast_number_is_below(scalar, order->value, order->words) != 0;
}

static ecfast_status
read_multiple_vartime(const ecfast_context *context, ecfast_multiple *term, const uint8_t *scalar,
                      const uint8_t *point)
{
    if (!read_scalar_vartime(context->curve, term->scalar, scalar)) {
        return ECFAST_BAD_SCALAR;
    }
    return ecfast_xy_from_bytes(context, term->point, point) ? ECFAST_OK : ECFAST_BAD_POINT;
}

ecfast_status
ecfast_mul_double_vartime(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *sum, const uint8_t *u,
                          const uint8_t *v, const uint8_t *point)
{
    ecfast_context context = ecfast_context_for(curve, cpu);
    ecfast_number base_scalar;
    ecfast_multiple term;
    ecfast_projective total;
    const ecfast_item item = {
        .product = total, .base_scalar = base_scalar, .scalar = term.scalar, .point = term.point
    };
    if (!read_scalar_vartime(curve, base_scalar, u)) {
        return ECFAST_BAD_SCALAR;
    }
    ecfast_status status = read_multiple_vartime(&context, &term, v, point);
    if (status != ECFAST_OK) {
        return status;
    }
    ecfast_dispatch_vartime(&context, ecfast_verify_lists, &item, 1);
    if (ecfast_projective_is_identity(&context, total)) {
        return ECFAST_IDENTITY;
    }
    ecfast_projective_to_bytes(&context, sum, total);
    return ECFAST_OK;
}

static size_t
batch_size(size_t count)
{
    size_t most = count < FEWEST_FOR_BUCKETS ? SHORT_BATCH : LONG_BATCH;
    return count < most ? count : most;
}

size_t
ecfast_multiscalar_scratch_bytes(const ecfast_curve *curve, size_t count)
{
    size_t size = batch_size(count);
    (void)curve;
    return count < FEWEST_FOR_BUCKETS ? size * sizeof(ecfast_term)
                                      : size * sizeof(ecfast_multiple) + ecfast_bucket_bytes(size);
}

ecfast_status
ecfast_multiscalar_vartime(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *sum,
                           const uint8_t *residues, const uint8_t *points, size_t count,
                           void *scratch)
{
    ecfast_context context = ecfast_context_for(curve, cpu);
    bool by_buckets = count >= FEWEST_FOR_BUCKETS;
    size_t size = batch_size(count);
    ecfast_term *rooms = scratch;
    ecfast_row rows[2 * SHORT_BATCH];
    ecfast_multiple *multiples = scratch;
    ecfast_projective total;
    bool finite = false;

    for (; count > 0; count -= size) {
        ecfast_affine earlier;
        ecfast_terms terms = { rows, 0, 0 };
        size = count < size ? count : size;
        for (size_t i = 0; i < size; i++) {
            ecfast_multiple alone;
            ecfast_multiple *term = by_buckets ? &multiples[i] : &alone;
            ecfast_status status = read_multiple_vartime(&context, term, residues, points);
            if (status != ECFAST_OK) {
                return status;
            }
            if (!by_buckets) {
                ecfast_add_term_vartime(&context, &terms, &rooms[i], term->scalar, term->point);
            }
            residues += ecfast_order_bytes(curve);
            points += 2 * ecfast_field_bytes(curve);
        }
        if (finite) {
            ecfast_affine_from_projective(&context, earlier, total);
        }
        bool batch_finite = by_buckets ? ecfast_sum_buckets_vartime(&context, total, multiples,
                                                                    size, multiples + size)
                                       : ecfast_sum_vartime(&context, total, &terms);
        finite = finite ? ecfast_add_vartime(&context, total, batch_finite, earlier) : batch_finite;
    }
    if (!finite) {
        return ECFAST_IDENTITY;
    }
    ecfast_projective_to_bytes(&context, sum, total);
    return ECFAST_OK;
}
