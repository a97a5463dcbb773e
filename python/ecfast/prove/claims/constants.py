# SPDX-License-Identifier: MPL-2.0
"""Checks a curve's constants against their definitions."""

from functools import cache

from ecfast._catalogue import CurveParams
from ecfast.prove.claims.binary_constants import check_binary_constants
from ecfast.prove.claims.extended_constants import model_of
from ecfast.prove.claims.group import group_of
from ecfast.prove.claims.layout import Constants
from ecfast.prove.claims.multipliers import check_window, multipliers_of, tables_of
from ecfast.prove.claims.prime_constants import PrimeModel, check_modulus
from ecfast.prove.failure import require, within


def check_constants(constants: Constants, tables_stem: str) -> None:
    """What the tables hold is a check of its own."""
    params, curve = constants.params, constants.curve
    _check_group(params)
    require(curve.text("name") == f'"{params.name}"', "name is wrong")
    _check_integers(constants)
    _check_layout(constants)
    check_window(constants, curve.count("window"), "MAX_WINDOW")
    for multiplier in multipliers_of(constants):
        with within(multiplier.run):
            multiplier.check()
    for symbol in (*(x.symbol for x in tables_of(constants)), *constants.linear_maps().values()):
        require(symbol.startswith(f"{tables_stem}_"), f"{symbol} is another table")

    if constants.method == "windows":
        require(curve.text("backend.of_method") == "NULL", "of_method is wrong")
    if params.p:
        model_of(constants).check()
    else:
        check_binary_constants(constants)
    if constants.family != "extended":
        split = "ecfast_glv_split" if constants.method == "glv" else "ecfast_whole"
        require(curve.text("split") == split, "split is wrong")
        with within("has_order_n"):
            _check_subgroup_test(constants)
    curve.finish()


@cache
def _check_group(params: CurveParams) -> None:
    group, n = group_of(params), params.order
    size = params.p or 2 ** max(params.polynomial or ())
    require(group.contains(*group.generator), "G is off the curve")
    require(group.multiply(n, group.generator) is None, "G does not have order n")
    near = range(params.cofactor - 1, params.cofactor + 2)
    counts = [h for h in near if (size + 1 - h * n) ** 2 <= 4 * size]
    require(counts == [params.cofactor], "Hasse's bound does not fix the cofactor")


def _check_integers(constants: Constants) -> None:
    params, curve, scalars = constants.params, constants.curve, constants.scalars
    size, word_bits, n = constants.field.canonical_bound, curve.word_bits, params.order
    bits, words = (size - 1).bit_length(), curve.count("field.words")
    step = word_bits if params.p else 64  # a binary field's kernels work on whole lanes
    require(curve.count("field.bits") == bits, "field.bits is wrong")
    require(words * word_bits == -(-size.bit_length() // step) * step, "field.words is wrong")
    require(curve.number("field.value", words) == size, "field.value is wrong")
    with within("order"):
        order_words = max(words, -(-n.bit_length() // word_bits))
        check_modulus(curve.inner("order"), n, scalars.radix, order_words)
    cofactor = curve.number("cofactor", scalars.words)
    require(cofactor == params.cofactor * scalars.radix % n, "cofactor is wrong")


def _check_layout(constants: Constants) -> None:
    """What ecfast_conversions.c assumes."""
    layout, field = constants.layout, constants.field
    require(field.words >= constants.curve.count("field.words"), "an element has too few words")
    suitable = ["montgomery", *["plain"] * (field.radix == 1)]
    if widths := field.limb_widths:
        suitable = [f"{each}_limb" for each in suitable]
        fits = len(widths) <= 2 * field.words and sum(widths[:-1]) < field.modulus.bit_length()
        require(fits and field.modulus >> sum(widths) == 0, "its limbs do not suit the field")
    require(
        layout.text("conversions") in [f"&ecfast_{each}_conversions" for each in suitable],
        "conversions is wrong",
    )
    require(constants.element(layout, "radix") == field.radix, "radix is wrong")


def _check_subgroup_test(constants: Constants) -> None:
    params = constants.params
    match constants.curve.text("has_order_n"):
        case "ecfast_subgroup_is_everything":
            require(params.cofactor == 1, "the curve has a cofactor")
        case "ecfast_subgroup_by_squares" if params.p:
            PrimeModel(constants).check_squares_test()
        case "ecfast_subgroup_by_traces" if params.polynomial:
            a = constants.layout.array("a", constants.field.words)
            trace = (a & constants.of_family.array("trace", constants.field.words)).bit_count() % 2
            require(params.cofactor == 4 - 2 * trace, "it needs another cofactor")
        case other:
            require(other == "ecfast_subgroup_by_multiplying", "no such test suits this curve")
            require(params.cofactor % params.order, "more than one subgroup may have order n")
