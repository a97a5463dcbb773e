/* SPDX-License-Identifier: MPL-2.0 */

/*
 * Points inside the core. Coordinates follow each other with no gaps. An affine point is always in
 * the group of order n and never the identity; a projective one is the identity when its Z is 0.
 * All of these take constant time.
 */

#ifndef ECFAST_POINT_H
#define ECFAST_POINT_H

#include <stdbool.h>

#include "ecfast_field.h"

typedef ecfast_word ecfast_affine[2 * ECFAST_MAX_WORDS];
typedef ecfast_word ecfast_projective[3 * ECFAST_MAX_WORDS];

/* Room for the odd multiples of a point. */
#define ECFAST_MULTIPLES_WORDS(window) ((2 * ECFAST_MAX_WORDS) << ((window) - 1))

/* What differs between the prime curves and the binary ones. */
struct ecfast_family {
    /* Whether secret multiplications randomise their coordinates. */
    bool blinded;

    /* The mask of whether (x, y) is on the curve and has order n. */
    ecfast_word (*is_in_group)(const ecfast_context *context, const ecfast_word *xy);

    /* Between such an (x, y) and an affine point, in place. */
    void (*from_xy)(const ecfast_context *context, ecfast_word *point);
    void (*to_xy)(const ecfast_context *context, ecfast_word *point);

    /* The bit that SEC 1 keeps of y; and the y of (x, y) from it, if there is such a point. */
    ecfast_word (*y_bit)(const ecfast_context *context, const ecfast_word *affine);
    void (*solve_y)(const ecfast_context *context, ecfast_word *point, ecfast_word bit);

    void (*negate_if)(const ecfast_context *context, ecfast_word mask, ecfast_word *affine);

    /* Changes the first two coordinates so that they go with a Z that is `factor` times larger. */
    void (*rescale)(const ecfast_context *context, ecfast_word *point, const ecfast_word *factor);

    /* inverse = 1 / x, or 0 for x = 0. */
    void (*invert)(const ecfast_context *context, ecfast_word *inverse, const ecfast_word *x);

    /* table[j] = (2j + 1) * point for j < 2^(window - 1), all affine. Needs 2^window < n. */
    void (*odd_multiples)(const ecfast_context *context, ecfast_word *table,
                          const ecfast_word *point, size_t window);
};

/* The ways in for a point from outside. Each checks range, curve equation and subgroup. */
ECFAST_HIDDEN bool ecfast_xy_from_bytes(const ecfast_context *context, ecfast_word *xy,
                                        const uint8_t *bytes);
ECFAST_HIDDEN bool ecfast_affine_from_bytes(const ecfast_context *context, ecfast_word *affine,
                                            const uint8_t *bytes);
ECFAST_HIDDEN bool ecfast_affine_from_compressed(const ecfast_context *context, ecfast_word *affine,
                                                 const uint8_t *compressed);

ECFAST_HIDDEN void ecfast_affine_to_bytes(const ecfast_context *context, uint8_t *bytes,
                                          const ecfast_word *affine);

/* Returns a mask. */
ECFAST_HIDDEN ecfast_word ecfast_projective_is_identity(const ecfast_context *context,
                                                        const ecfast_word *projective);

ECFAST_HIDDEN void ecfast_projective_from_affine(const ecfast_context *context,
                                                 ecfast_word *projective,
                                                 const ecfast_word *affine);

/* The same, with a Z from the context's blinding if the curve's family takes any. */
ECFAST_HIDDEN void ecfast_projective_blinded(const ecfast_context *context, ecfast_word *projective,
                                             const ecfast_word *affine);

/* These three are for points other than the identity. */
ECFAST_HIDDEN void ecfast_affine_from_projective(const ecfast_context *context, ecfast_word *affine,
                                                 const ecfast_word *projective);
ECFAST_HIDDEN void ecfast_projective_to_bytes(const ecfast_context *context, uint8_t *bytes,
                                              const ecfast_word *projective);
/* The affine x, as an integer. */
ECFAST_HIDDEN void ecfast_projective_x(const ecfast_context *context, ecfast_word *number,
                                       const ecfast_word *projective);

/* sum += addend, for any two points. */
ECFAST_HIDDEN void ecfast_projective_add_complete(const ecfast_context *context, ecfast_word *sum,
                                                  const ecfast_word *addend);

#endif
