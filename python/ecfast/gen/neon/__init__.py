# SPDX-License-Identifier: MPL-2.0
"""Field arithmetic for a CPU whose 64-bit products are slow, and whose 32-bit ones are quick.

An element is signed limbs of 32 bits. The vector unit makes two field products at a time, one in
each lane, while the scalar unit makes a third. Each layer uses only those above it in this list:

    field       how an element is held
    columns     the sums and carries of one product, on any unit
    steps       a formula as products, sums and carries, with the range of each limb
    rounds      which unit makes each product, and when
"""
