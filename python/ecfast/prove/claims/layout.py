# SPDX-License-Identifier: MPL-2.0
"""One back end's view of a curve: its constants, and what the words of an element stand for."""

from dataclasses import dataclass, replace
from functools import cached_property

from ecfast._catalogue import CurveParams
from ecfast.prove.claims.group import Group, group_of
from ecfast.prove.failure import require
from ecfast.prove.model import Representation
from ecfast.prove.readers.structs import Struct, StructType, Value


def entry_elements(family: str) -> int:
    """How many elements a point of a table has."""
    return 3 if family == "extended" else 2


def method_of(of_method: Value | None) -> str:
    """How a back end multiplies a variable point, by the type of what that member points to."""
    if isinstance(of_method, StructType):
        known = of_method.name in ("ecfast_glv", "ecfast_ladder", "ecfast_frobenius")
        require(known, "of_method has the wrong type")
        return of_method.name.removeprefix("ecfast_")
    return "windows"


@dataclass(frozen=True)
class Constants:
    params: CurveParams
    whole: Struct

    @property
    def curve(self) -> Struct:
        """The ecfast_curve, which in another form than Weierstrass's begins a larger struct."""
        return self.whole.inner("group") if self.family == "extended" else self.whole

    @cached_property
    def group(self) -> Group:
        return group_of(self.params)

    @property
    def family(self) -> str:
        if self.params.form != "weierstrass":
            return "extended"
        return self.whole.text("family").removeprefix("&ecfast_").removesuffix("_family")

    @property
    def method(self) -> str:
        return method_of(self.curve.members.get(f"{self.curve.path}backend.of_method"))

    @property
    def layout(self) -> Struct:
        return self.curve.pointed("backend.layout", "ecfast_layout")

    @property
    def of_family(self) -> Struct:
        return self.curve.pointed("backend.of_family", f"ecfast_{self.family}")

    @property
    def of_method(self) -> Struct:
        return self.curve.pointed("backend.of_method", f"ecfast_{self.method}")

    @cached_property
    def field(self) -> Representation:
        """The element 1 fixes the radix, and the kernels are then proved for that radix."""
        params, words, word_bits = self.params, self.layout.count("words"), self.curve.word_bits
        binary = params.p is None
        require(binary == (self.family == "binary"), "family is wrong")
        modulus = params.p or sum(2**exponent for exponent in params.polynomial or ())
        plain = Representation(modulus, 1, word_bits, words, binary, self._limb_widths())
        found = replace(plain, radix=plain.value_of(self.layout.array("one", words)))
        require(0 < found.radix < found.canonical_bound, "one is out of range")
        return found

    def _limb_widths(self) -> tuple[int, ...]:
        if self.layout.path + "limb_widths" not in self.layout.members:
            return ()
        *widths, end = self.layout.words("limb_widths")
        require(end == 0 and widths and all(0 < x < 32 for x in widths), "limb_widths is wrong")
        return tuple(widths)

    @cached_property
    def scalars(self) -> Representation:
        words, word_bits, n = (
            self.curve.count("order.words"),
            self.curve.word_bits,
            self.params.order,
        )
        return Representation(n, pow(2, words * word_bits, n), word_bits, words)

    def linear_maps(self) -> dict[str, str]:
        """The symbol of each table of a binary field, by its member's name."""
        names = ("half_traces", "multi_squares") if self.field.binary else ()
        return {name: self.of_family.table(name) for name in names}

    def element(self, struct: Struct, name: str) -> int:
        """What the words that this member points to stand for."""
        value = self.field.value_of(struct.array(name, self.field.words))
        require(value < self.field.canonical_bound, f"{name} is not reduced")
        return self.group.times(value, self.unit)

    @cached_property
    def unit(self) -> int:
        """1 / radix"""
        return self.group.inverse(self.field.radix)
