/* SPDX-License-Identifier: MPL-2.0 */
/*
 * The compression function of SHA-2, which is included once for each width of word. SHA2_WORD is
 * that type, and SHA2 makes the names for it. The source must have defined two tables: `added` has
 * a constant for each round, and `counts` has the rotations and shifts of the standard's four sigma
 * functions, upper-case first.
 */

#define word SHA2(word)
#define rotate SHA2(rotate)
#define big_sigma SHA2(big_sigma)
#define small_sigma SHA2(small_sigma)
#define big_endian SHA2(big_endian)
#define absorb SHA2(absorb)
#define added SHA2(added)
#define counts SHA2(counts)

typedef SHA2_WORD word;

ECFAST_INLINE word
rotate(word x, unsigned count)
{
    return x >> count | x << (8 * sizeof(word) - count);
}

ECFAST_INLINE word
big_sigma(word x, const unsigned *count)
{
    return rotate(x, count[0]) ^ rotate(x, count[1]) ^ rotate(x, count[2]);
}

ECFAST_INLINE word
small_sigma(word x, const unsigned *count)
{
    return rotate(x, count[0]) ^ rotate(x, count[1]) ^ (x >> count[2]);
}

ECFAST_INLINE word
big_endian(const uint8_t *bytes)
{
    uint64_t first = ecfast_big_endian32(bytes);
    return (word)(sizeof(word) == 4 ? first : first << 32 | ecfast_big_endian32(bytes + 4));
}

static void
absorb(ecfast_hash_state *state, const uint8_t *block)
{
    word *words = (word *)&state->words;
    word a = words[0], b = words[1], c = words[2], d = words[3];
    word e = words[4], f = words[5], g = words[6], h = words[7];
    word w[16]; /* the last 16 words of the schedule */

    for (size_t i = 0; i < 16; i++) {
        w[i] = big_endian(block + sizeof(word) * i);
    }
    for (size_t t = 0; t < sizeof(added) / sizeof(word); t += 16) {
        ECFAST_UNROLL
        for (size_t i = 0; i < 16; i++) {
            if (t > 0) {
                w[i] += small_sigma(w[(i + 1) & 15], counts[2]) + w[(i + 9) & 15] +
                        small_sigma(w[(i + 14) & 15], counts[3]);
            }
            word t1 = h + added[t + i] + w[i] + (g ^ (e & (f ^ g))) + big_sigma(e, counts[1]);
            word t2 = (b ^ ((a ^ b) & (b ^ c))) + big_sigma(a, counts[0]);
            h = g;
            g = f;
            f = e;
            e = d + t1;
            d = c;
            c = b;
            b = a;
            a = t1 + t2;
        }
    }
    words[0] += a;
    words[1] += b;
    words[2] += c;
    words[3] += d;
    words[4] += e;
    words[5] += f;
    words[6] += g;
    words[7] += h;
}

#undef word
#undef rotate
#undef big_sigma
#undef small_sigma
#undef big_endian
#undef absorb
#undef added
#undef counts
#undef SHA2_WORD
#undef SHA2
