/* SPDX-License-Identifier: MPL-2.0 */
/*
 * Multiplication on a Koblitz curve, where three squarings stand in for each doubling (Solinas,
 * 2000), with the regular recoding of Oliveira, Aranha, Lopez and Rodriguez-Henriquez (2014).
 *
 * The Frobenius map tau: (x, y) -> (x^2, y^2) acts as a complex number of size sqrt(2). Call
 * x + y * tau odd when x is, which is when tau does not divide it. With w the window, Z[tau] modulo
 * tau^(w + 1) is the integers modulo 2^(w + 1), and alpha_u is a smallest member of the class u.
 *
 * ecfast_decompose turns k into an odd r_0, of size about 2 * sqrt(n) at most. Each step takes the
 * odd digit u_i = r_i - 2^w modulo 2^(w + 1), and leaves r_(i+1) = (r_i - alpha_(u_i)) / tau^w,
 * which is odd again. After a fixed number of steps r_i is itself an alpha, the top digit. So k * P
 * is the sum of tau^(w * i) * alpha_(u_i) * P, and the loop of ecfast_multiply.c computes it.
 *
 * Exceptional cases. The addition of digit i has A + T = r_i * P and A - T = (r_i - 2 * alpha) * P.
 * Both factors are odd, so not 0, and a factor can only send P to the identity if n divides the
 * square of its size. For i > 0 they are smaller than sqrt(n), and digit 0 is added by the complete
 * method. The prover checks that bound, the number of steps, and the table of alphas.
 */

#include "ecfast_multiply_frobenius.h"

#include "ecfast_affine.h"
#include "ecfast_binary.h"

/*
 * The remainder is held in signed limbs that stand TAU_LIMB_BITS apart, with no carries between
 * them. A row of the divider adds up to less than 8 in size and the window is at least 4, so a
 * division more than halves a limb before it adds less than 2^TAU_LIMB_BITS: each stays below twice
 * that.
 */
#define TAU_LIMB_BITS (ECFAST_WORD_BITS - 8)
#define MAX_TAU_LIMBS ((4 * ECFAST_MAX_BYTES + ECFAST_SPARE_DIGITS) / TAU_LIMB_BITS + 1)

typedef struct {
    ecfast_signed_word x, y;
} tau_limb;

/* Returns the number of limbs. */
static size_t
first_remainder(const ecfast_curve *curve, const ecfast_lattice *lattice, tau_limb *r,
                const ecfast_word *scalar)
{
    size_t words = curve->order.words + 1;
    size_t count = 0;
    ecfast_parts halves;
    ecfast_decompose(curve, lattice, &halves, scalar);
    for (size_t at = 0; at <= halves.bits; at += TAU_LIMB_BITS) {
        ecfast_word kept = (ecfast_word)-1; /* the top limb has the sign */
        if (at + TAU_LIMB_BITS <= halves.bits) {
            kept >>= ECFAST_WORD_BITS - TAU_LIMB_BITS;
        }
        r[count].x = (ecfast_signed_word)(ecfast_number_word_at(halves.part[0], words, at) & kept);
        r[count].y = (ecfast_signed_word)(ecfast_number_word_at(halves.part[1], words, at) & kept);
        count = word_barrier((ecfast_word)count + 1);
    }
    return count;
}

/* alpha_u, for u = 2v + 1 - 2^window. Reads the whole table, where an entry is x + 256 * y. */
ECFAST_INLINE tau_limb
fetch_alpha(const ecfast_word *alphas, size_t window, ecfast_word v)
{
    ecfast_word entries = (ecfast_word)1 << (window - 1);
    ecfast_word negative = word_mask((v >> (window - 1)) ^ 1);
    ecfast_word index = (v ^ negative) & (entries - 1);
    ecfast_word found = 0;
    ECFAST_UNROLL
    for (ecfast_word j = 0; j < entries; j++) {
        ecfast_word borrow = (word_barrier(index ^ j) - 1) >> (ECFAST_WORD_BITS - 1);
        found |= word_mask(borrow) & alphas[j];
    }
    ecfast_signed_word both = (ecfast_signed_word)((found ^ negative) - negative);
    return (tau_limb){ (int8_t)both, (both + 128) >> 8 };
}

/* r = r / tau^window, where that is exact. */
ECFAST_INLINE void
divide(tau_limb *r, size_t count, const int8_t divider[2][2], size_t window)
{
    ecfast_signed_word dropped = ((ecfast_signed_word)1 << window) - 1;
    tau_limb above = { 0, 0 };
    for (size_t j = count; j-- > 0;) {
        ecfast_signed_word x = word_dot(divider[0][0], r[j].x, divider[0][1], r[j].y);
        ecfast_signed_word y = word_dot(divider[1][0], r[j].x, divider[1][1], r[j].y);
        r[j] = (tau_limb){ (x >> window) + above.x, (y >> window) + above.y };
        above.x = (x & dropped) << (TAU_LIMB_BITS - window);
        above.y = (y & dropped) << (TAU_LIMB_BITS - window);
    }
}

/* Cuts the remainder r, of `count` limbs, into digits. */
ECFAST_INLINE void
take_digits(const ecfast_recoding *recoding, ecfast_parts *digits, tau_limb *r, size_t count,
            const ecfast_word *alphas, size_t window)
{
    /* A copy that registers can hold. */
    const int8_t divider[2][2] = { { recoding->divider[0][0], recoding->divider[0][1] },
                                   { recoding->divider[1][0], recoding->divider[1][1] } };
    for (size_t position = 1; position <= digits->bits; position += window) {
        ecfast_word residue =
            (ecfast_word)r[0].x + word_mullo((ecfast_word)r[0].y, recoding->tau_residue);
        ecfast_word v = (residue >> 1) & (((ecfast_word)1 << window) - 1);
        ecfast_word *word = &digits->part[0][position / ECFAST_WORD_BITS];
        size_t shift = position % ECFAST_WORD_BITS;
        word[0] |= v << shift;
        if (shift + window > ECFAST_WORD_BITS) {
            word[1] |= v >> (ECFAST_WORD_BITS - shift);
        }

        tau_limb alpha = fetch_alpha(alphas, window, v);
        r[0].x -= alpha.x;
        r[0].y -= alpha.y;
        divide(r, count, divider, window);
    }
}

/* Packs the digits as the bits of the odd integer that ecfast_multiply.c would cut into them. */
static void
recode(const ecfast_curve *curve, const ecfast_recoding *recoding, ecfast_parts *digits,
       const ecfast_word *scalar)
{
    size_t window = curve->window;
    ecfast_word alphas[1 << (ECFAST_MAX_WINDOW - 1)] = { 0 };
    tau_limb r[MAX_TAU_LIMBS] = { { 0, 0 } };
    size_t count = first_remainder(curve, recoding->lattice, r, scalar);
    for (size_t j = 0; j < (size_t)1 << (window - 1); j++) {
        alphas[j] = (ecfast_word)recoding->alphas[j][0] + 256 * (ecfast_word)recoding->alphas[j][1];
    }

    *digits = (ecfast_parts){ .count = 1, .bits = recoding->digits * window };
    digits->part[0][0] = 1; /* with this in the literal, Clang calls memcpy */
    if (window == 4) {      /* a copy for each window runs with constant shifts and loops */
        take_digits(recoding, digits, r, count, alphas, 4);
    } else {
        take_digits(recoding, digits, r, count, alphas, 5);
    }
}

/* table[j] = alpha_(2j + 1) * P. The alphas are too small for an addition to be exceptional. */
static void
build_table(const ecfast_context *context, const ecfast_table_step *steps, ecfast_word *table,
            const ecfast_word *xy, ecfast_word *entries)
{
    const ecfast_curve *curve = context->curve;
    size_t words = context->words;
    size_t count = (size_t)1 << (curve->window - 1);
    ecfast_projective opposite;
    ecfast_binary_from_xy(context, entries, xy);
    ecfast_number_copy(opposite, entries, 3 * words);
    ecfast_binary_negate(context, opposite);

    for (size_t i = 0; i + 1 < count; i++) {
        const ecfast_table_step *step = &steps[i];
        ecfast_word *entry = entries + 3 * words * (size_t)step->target;
        ecfast_number_copy(entry, entries + 3 * words * (size_t)step->source, 3 * words);
        for (int power = 0; power < step->power; power++) {
            for (ecfast_word *x = entry; x < entry + 3 * words; x += words) {
                context->backend->square(x, x);
            }
        }
        if (step->sign < 0) {
            ecfast_binary_negate(context, entry);
        }
        ecfast_binary_of(context)->point_add_general(entry, step->unit < 0 ? opposite : entries);
    }
    ecfast_normalise(context, table, entries, count);
}

unsigned
ecfast_point_by_frobenius(const ecfast_job *job)
{
    const ecfast_context *context = job->context;
    const ecfast_curve *curve = context->curve;
    const ecfast_item *item = job->items;
    const ecfast_frobenius *frobenius = context->backend->of_method;
    const ecfast_recoding *recoding = frobenius->recoding;
    ecfast_word *table = job->scratch;
    ecfast_word *spare = table + (2 * context->words << (curve->window - 1));
    ecfast_parts digits;
    recode(curve, recoding, &digits, item->scalar);
    build_table(context, recoding->steps, table, item->point, spare);
    ecfast_multiply_digits(context, item->product, &digits, recoding->digits, table,
                           frobenius->point_frobenius);
    return 0;
}
