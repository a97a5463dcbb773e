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

#include "ecfast_binary.h"
#include "ecfast_multiply.h"

/* Room above a half, for its sign and a factor of 2^w. */
#define SPARE_BITS 8

/* alpha_u, for u = 2v + 1 - 2^window. Reads the whole table. */
static void
fetch_alpha(const ecfast_curve *curve, ecfast_word alpha[2], ecfast_word v)
{
    ecfast_word entries = (ecfast_word)1 << (curve->window - 1);
    ecfast_word negative = word_mask((v >> (curve->window - 1)) ^ 1);
    ecfast_word index = (v ^ negative) & (entries - 1);
    ecfast_word x = 0;
    ecfast_word y = 0;
    for (ecfast_word j = 0; j < entries; j++) {
        ecfast_word wanted = word_is_zero(j ^ word_barrier(index));
        x |= wanted & (ecfast_word)curve->frobenius.alphas[j][0];
        y |= wanted & (ecfast_word)curve->frobenius.alphas[j][1];
    }
    alpha[0] = (x ^ negative) - negative;
    alpha[1] = (y ^ negative) - negative;
}

/* r = (r - alpha) / tau^window, in two's complement. */
static void
divide(const ecfast_curve *curve, ecfast_parts *r, size_t words, const ecfast_word alpha[2])
{
    unsigned window = (unsigned)curve->window;
    ecfast_word scaled[2][ECFAST_MAX_WORDS + 2];
    for (size_t i = 0; i < 2; i++) {
        const int8_t *row = curve->frobenius.divider[i];
        ecfast_signed_wide sum =
            -(row[0] * (ecfast_signed_word)alpha[0] + row[1] * (ecfast_signed_word)alpha[1]);
        for (size_t j = 0; j < words; j++) {
            sum += row[0] * (ecfast_signed_wide)r->part[0][j];
            sum += row[1] * (ecfast_signed_wide)r->part[1][j];
            scaled[i][j] = (ecfast_word)sum;
            sum >>= ECFAST_WORD_BITS;
        }
        scaled[i][words] = word_mask(scaled[i][words - 1] >> (ECFAST_WORD_BITS - 1));
    }
    for (size_t j = 0; j < words; j++) {
        r->part[0][j] = word_shr(scaled[0][j], scaled[0][j + 1], window);
        r->part[1][j] = word_shr(scaled[1][j], scaled[1][j + 1], window);
    }
}

/* Packs the digits as the bits of the odd integer that ecfast_multiply.c would cut into them. */
static void
recode(const ecfast_curve *curve, ecfast_parts *digits, const ecfast_word *scalar)
{
    size_t window = curve->window;
    ecfast_parts r;
    ecfast_decompose(curve, &curve->frobenius.lattice, &r, scalar);
    size_t words = (r.bits + SPARE_BITS) / ECFAST_WORD_BITS + 1;

    *digits = (ecfast_parts){ .part = { { 1 } }, .count = 1, .bits = curve->digits * window };
    for (size_t position = 1; position <= digits->bits; position += window) {
        ecfast_word residue = r.part[0][0] + r.part[1][0] * curve->frobenius.tau_residue;
        ecfast_word v = (residue >> 1) & (((ecfast_word)1 << window) - 1);
        ecfast_word *word = &digits->part[0][position / ECFAST_WORD_BITS];
        size_t shift = position % ECFAST_WORD_BITS;
        word[0] |= v << shift;
        if (shift + window > ECFAST_WORD_BITS) {
            word[1] |= v >> (ECFAST_WORD_BITS - shift);
        }

        ecfast_word alpha[2];
        fetch_alpha(curve, alpha, v);
        divide(curve, &r, words, alpha);
    }
}

/* table[j] = alpha_(2j + 1) * P. The alphas are too small for an addition to be exceptional. */
static void
build_table(const ecfast_context *context, ecfast_word *table, const ecfast_word *xy)
{
    const ecfast_curve *curve = context->curve;
    size_t words = context->words;
    size_t count = (size_t)1 << (curve->window - 1);
    ecfast_projective entries[1 << (ECFAST_MAX_WINDOW - 1)];
    ecfast_projective opposite;
    ecfast_binary_from_xy(context, entries[0], xy);
    ecfast_number_copy(opposite, entries[0], 3 * words);
    ecfast_binary_negate(context, opposite);

    for (size_t i = 0; i + 1 < count; i++) {
        const ecfast_table_step *step = &curve->frobenius.steps[i];
        ecfast_word *entry = entries[step->target];
        ecfast_number_copy(entry, entries[step->source], 3 * words);
        for (int power = 0; power < step->power; power++) {
            context->backend->point_frobenius(entry, NULL);
        }
        if (step->sign < 0) {
            ecfast_binary_negate(context, entry);
        }
        context->backend->point_add_general(entry, step->unit < 0 ? opposite : entries[0]);
    }
    ecfast_normalise(context, table, entries, count);
}

void
ecfast_multiply_frobenius(const ecfast_context *context, ecfast_word *product,
                          const ecfast_word *scalar, const ecfast_word *xy)
{
    const ecfast_curve *curve = context->curve;
    ECFAST_CACHE_ALIGNED ecfast_word multiples[ECFAST_MULTIPLES_WORDS(ECFAST_MAX_WINDOW)];
    ecfast_tables tables = { multiples, curve->window, 1, curve->digits };
    ecfast_parts digits;
    recode(curve, &digits, scalar);
    build_table(context, multiples, xy);
    ecfast_multiply_digits(context, product, &digits, &tables, context->backend->point_frobenius);
}
