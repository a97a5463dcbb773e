/* SPDX-License-Identifier: MPL-2.0 */
/*
 * The Jacobi symbol (a | b), by the binary algorithm. For odd, positive and coprime a and b:
 *
 *   exchanging them changes its sign just when both are 3 modulo 4;
 *   taking b from a changes nothing;
 *   halving an even a changes its sign just when b is 3 or 5 modulo 8.
 *
 * A step puts the larger number in a, takes b from it, and halves it until it is odd. The steps end
 * at a = b = 1. A round takes many of them on the highest and the lowest word of each number, and
 * then applies their matrix. It stops before any step that those words do not decide, so its steps
 * are exactly the plain ones.
 */

#include "ecfast_jacobi.h"

#include "ecfast_short_ratio.h"

#define TOP_BIT ((ecfast_word)1 << (ECFAST_WORD_BITS - 1))

/* Each halving spoils one bit of the low words, and a step reads three. */
#define MOST_HALVINGS (ECFAST_WORD_BITS - 3)

/* A high word starts less than 1 from the truth, and each step adds less than 1 to that. */
#define SURE_GAP ((ecfast_word)2 * ECFAST_WORD_BITS)

/* The word above `words` is 0 in both numbers. Bit 1 of `flips` is set if the sign has changed. */
typedef struct {
    ecfast_word a[ECFAST_MAX_WORDS + 1], b[ECFAST_MAX_WORDS + 1];
    size_t words;
    ecfast_word flips;
} symbol;

/* x must not be 0. */
ECFAST_INLINE unsigned
low_zeros(ecfast_word x)
{
#if ECFAST_COUNTS_ZEROS
    return (unsigned)(ECFAST_WORD_BITS == 64 ? __builtin_ctzll(x) : __builtin_ctz((unsigned)x));
#else
    unsigned count = 0;
    for (; (x & 1) == 0; x = word_barrier(x >> 1)) { /* or a compiler would call its library */
        count++;
    }
    return count;
#endif
}

ECFAST_INLINE ecfast_word
flips_of_halving(ecfast_word b, unsigned times)
{
    return (b ^ b >> 1) & (ecfast_word)times << 1;
}

ECFAST_INLINE void
exchange_if(ecfast_word mask, ecfast_word *x, ecfast_word *y)
{
    ecfast_word change = (*x ^ *y) & mask;
    *x ^= change;
    *y ^= change;
}

/* x = y / 2^count, for 0 < count < ECFAST_WORD_BITS and a y of one word more. */
ECFAST_INLINE void
halve(ecfast_word *x, const ecfast_word *y, unsigned count, size_t words)
{
    for (size_t i = 0; i < words; i++) {
        x[i] = word_shr(y[i], y[i + 1], count);
    }
}

/* a must not be 0. */
static void
make_odd(symbol *self)
{
    while ((self->a[0] & 1) == 0) {
        unsigned zeros = low_zeros(self->a[0] | TOP_BIT);
        halve(self->a, self->a, zeros, self->words);
        self->flips ^= flips_of_halving(self->b[0], zeros);
    }
}

static void
plain_step(symbol *self)
{
    ecfast_word below = ecfast_number_is_below(self->a, self->b, self->words);
    self->flips ^= below & self->a[0] & self->b[0];
    for (size_t i = 0; i < self->words; i++) {
        exchange_if(below, &self->a[i], &self->b[i]);
    }
    ecfast_number_sub(self->a, self->a, self->b, self->words);
    make_odd(self);
}

/* Returns whether it took any step. The top word of a or of b must not be 0. */
static bool
round_of_jacobi_steps(symbol *self)
{
    size_t words = self->words;
    ecfast_word top = self->a[words - 1] | self->b[words - 1];
    size_t shift = ecfast_bit_length_vartime(&top, 1) + (words - 2) * ECFAST_WORD_BITS + 1;
    ecfast_word a_high = ecfast_number_word_at(self->a, words, shift), a_low = self->a[0];
    ecfast_word b_high = ecfast_number_word_at(self->b, words, shift), b_low = self->b[0];
    ecfast_word flips = self->flips;
    /* 2^halvings times the new a is a_u * a + a_v * b, where |a_u| + |a_v| <= 2^halvings. So b. */
    ecfast_word a_u = 1, a_v = 0, b_u = 0, b_v = 1;
    unsigned halvings = 0;

    for (;;) {
        ecfast_word high = a_high - b_high, low = a_low - b_low;
        ecfast_word below = 0 - (high >> (ECFAST_WORD_BITS - 1));
        ecfast_word gap = (high ^ below) - below;
        unsigned zeros = low_zeros(low | TOP_BIT);
        if (gap < SURE_GAP || halvings + zeros > MOST_HALVINGS) {
            break;
        }
        ecfast_word u = a_u - b_u, v = a_v - b_v;
        flips ^= below & a_low & b_low;
        b_high += high & below;
        b_low += low & below;
        b_u = (b_u + (u & below)) << zeros;
        b_v = (b_v + (v & below)) << zeros;
        a_high = gap >> zeros;
        a_low = ((low ^ below) - below) >> zeros;
        a_u = (u ^ below) - below;
        a_v = (v ^ below) - below;
        flips ^= flips_of_halving(b_low, zeros);
        halvings += zeros;
    }
    if (halvings == 0) {
        return false;
    }

    ecfast_word a[ECFAST_MAX_WORDS + 1], b[ECFAST_MAX_WORDS + 1];
    ecfast_combine_vartime(a, a_u, self->a, a_v, self->b, words + 1);
    ecfast_combine_vartime(b, b_u, self->a, b_v, self->b, words + 1);
    halve(self->a, a, halvings, words);
    halve(self->b, b, halvings, words);
    self->flips = flips;
    return true;
}

/* The flips of the last steps, on numbers of one word. */
static ecfast_word
finish_jacobi(ecfast_word a, ecfast_word b)
{
    ecfast_word flips = 0;
    while (a != b) {
        ecfast_word below = 0 - (ecfast_word)(a < b), difference = a - b;
        unsigned zeros = low_zeros(difference);
        flips ^= below & a & b;
        b += difference & below;
        a = ((difference ^ below) - below) >> zeros;
        flips ^= flips_of_halving(b, zeros);
    }
    return flips;
}

bool
ecfast_is_square_vartime(const ecfast_word *x, const ecfast_range *p)
{
    symbol self = { .words = p->words };
    if (ecfast_number_is_zero(x, p->words)) {
        return true;
    }
    ecfast_number_copy(self.a, x, p->words);
    ecfast_number_copy(self.b, p->value, p->words);
    make_odd(&self);
    while (self.words > 1) {
        if ((self.a[self.words - 1] | self.b[self.words - 1]) == 0) {
            self.words--;
        } else if (!round_of_jacobi_steps(&self)) {
            plain_step(&self);
        }
    }
    return ((self.flips ^ finish_jacobi(self.a[0], self.b[0])) & 2) == 0;
}
