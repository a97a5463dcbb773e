/* SPDX-License-Identifier: MPL-2.0 */
/* SHA-256 and SHA-224, as in sections 6.2 and 6.3 of FIPS 180-4. */

#include "ecfast_hash.h"

/* The first 32 bits after the point in the cube roots of the first 64 primes. */
static const uint32_t sha256_added[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

/* Likewise in the square roots of the first 8 primes; then the second 32 bits for the next 8. */
static const uint32_t sha256_first256[8] = {
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
};
static const uint32_t sha256_first224[8] = {
    0xc1059ed8, 0x367cd507, 0x3070dd17, 0xf70e5939, 0xffc00b31, 0x68581511, 0x64f98fa7, 0xbefa4fa4,
};

static const unsigned sha256_counts[4][3] = {
    { 2, 13, 22 }, { 6, 11, 25 }, { 7, 18, 3 }, { 17, 19, 10 }
};

#define SHA2_WORD uint32_t
#define SHA2(name) sha256_##name
#include "ecfast_sha2.h"

const struct ecfast_hash ecfast_sha224 = { "sha224",
                                           28,
                                           64,
                                           sha256_first224,
                                           sizeof(sha256_first224),
                                           sha256_absorb,
                                           ecfast_hash_finish_narrow };

const struct ecfast_hash ecfast_sha256 = { "sha256",
                                           32,
                                           64,
                                           sha256_first256,
                                           sizeof(sha256_first256),
                                           sha256_absorb,
                                           ecfast_hash_finish_narrow };
