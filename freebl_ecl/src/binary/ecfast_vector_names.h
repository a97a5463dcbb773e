/* SPDX-License-Identifier: MPL-2.0 */
/*
 * Frees the names that every ecfast_vector_*.h gives its operations. Each of those headers takes
 * them anew when it is included, so that the files of several back ends can be in one unit.
 */

#undef ECFAST_TARGET
#undef ECFAST_DEFINE_LINEAR_MAP
#undef ecfast_vector
#undef vector_constant
#undef vector_load_low
#undef vector_load
#undef vector_store_low
#undef vector_store
#undef vector_xor
#undef vector_and
#undef vector_shl
#undef vector_shr
#undef vector_middle
#undef vector_mul
#undef vector_square
