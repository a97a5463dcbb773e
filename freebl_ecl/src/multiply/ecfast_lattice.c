/* SPDX-License-Identifier: MPL-2.0 */
/*
 * Cuts a scalar into halves, with the method of Gallant, Lambert and Vanstone (2001). On a Koblitz
 * curve the same steps serve with the Frobenius map as lambda.
 *
 * The pairs (x, y) with x + y * lambda = 0 modulo n form a lattice with a short basis v1, v2. Any
 * (k, 0) - c1 * v1 - c2 * v2 stands for k, and it is short when each c_i is near the rational t_i
 * of (k, 0) = t1 * v1 + t2 * v2.
 *
 * Regular recoding needs odd numbers. The usual way adds 1 to an even half and takes a point off
 * the product later. Here the choice of c_i does it: v1 = (1, 0) and v2 = (0, 1) modulo 2, so both
 * halves are odd when c1 = k + 1 and c2 = 1 modulo 2. With f_i = floor(k * rounding_i / 2^shift),
 * c_i is whichever of f_i and f_i + 1 has that parity. Then |t_i - c_i| < 1 + n / 2^shift, which
 * gives half_bits, about one bit more than half of the order's length.
 */

#include "ecfast_lattice.h"

/* The product has twice the words, and must not overlap an operand. */
static void
multiply_whole(ecfast_word *product, const ecfast_word *x, const ecfast_word *y, size_t words)
{
    for (size_t i = 0; i < words; i++) {
        ecfast_word carry = 0;
        for (size_t j = 0; j < words; j++) {
            word_muladd(&product[i + j], &carry, x[i], y[j], i > 0 ? product[i + j] : 0, carry);
        }
        product[i + words] = carry;
    }
}

void
ecfast_decompose(const ecfast_curve *curve, const ecfast_lattice *lattice, ecfast_parts *parts,
                 const ecfast_word *k)
{
    size_t words = curve->order.words;
    *parts = (ecfast_parts){ .count = 2, .bits = lattice->half_bits };
    ecfast_number_copy(parts->part[0], k, words);
    for (size_t i = 0; i < 2; i++) {
        ecfast_word product[2 * ECFAST_MAX_WORDS];
        ecfast_number c = { 0 };
        multiply_whole(product, k, lattice->rounding[i], words);
        for (size_t j = 0; j < words; j++) {
            c[j] = ecfast_number_word_at(product, 2 * words, lattice->shift + j * ECFAST_WORD_BITS);
        }
        ecfast_word parity = i == 0 ? k[0] + 1 : 1;
        ecfast_number step = { (c[0] ^ parity) & 1 };
        ecfast_number_add(c, c, step, words);

        /* The halves are short, so their low words are all that is needed. */
        for (size_t half = 0; half < 2; half++) {
            multiply_whole(product, c, lattice->basis[i][half], words);
            ecfast_number_sub(parts->part[half], parts->part[half], product, words);
        }
    }
    for (size_t half = 0; half < 2; half++) {
        ecfast_word *part = parts->part[half];
        part[words] = word_mask(part[words - 1] >> (ECFAST_WORD_BITS - 1));
    }
}
