/* SPDX-License-Identifier: MPL-2.0 */
/*
 * Products on a curve in Weierstrass form, in lanes where they serve that work. Scalars are in
 * [1, n - 1] and points have been checked. A call takes as many of the first items as one set
 * of lanes holds, or else one, and returns that number.
 */

#ifndef ECFAST_PRODUCTS_H
#define ECFAST_PRODUCTS_H

#include "ecfast_multiply.h"

/* products = scalars * G, in constant time. */
ECFAST_HIDDEN size_t ecfast_multiply_base(const ecfast_context *context,
                                          ecfast_projective *products, ecfast_number *scalars,
                                          size_t count);

/* The same for points, each of which goes in as an xy and comes out as its product. */
ECFAST_HIDDEN size_t ecfast_multiply_points(const ecfast_context *context,
                                            ecfast_projective *points, ecfast_number *scalars,
                                            size_t count);

/*
 * The same for up to lanes->count points, and adds base_scalars * G, where those may be 0. A sum
 * with Z = 0 says nothing, and must be made in another way.
 */
ECFAST_HIDDEN void ecfast_lane_sums_vartime(const ecfast_context *context,
                                            const ecfast_lanes *lanes, ecfast_projective *points,
                                            ecfast_number *scalars, ecfast_number *base_scalars,
                                            size_t count);

#endif
