# SPDX-License-Identifier: MPL-2.0
"""Field arithmetic in the lanes of vectors, for any CPU and any number of lanes.

Each layer uses only those above it in this list:

    ranges, ir, schedule            operations on vectors, with the range of each value
    products, units                 the two ways in which CPUs multiply, and who has which
    limbs                           how a lane holds an element
    columns, carries, montgomery    reductions
    expressions, *_kernels          one step of field arithmetic each
    plan, steps                     the kernels for a formula, with a carry wherever one is needed
    rounds                          a formula's products side by side
    routines, slots                 routines that C calls, on elements in memory
    permutes, ladder, loop          a whole ladder as one counted loop, on values in registers
"""
