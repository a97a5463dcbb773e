# SPDX-License-Identifier: MPL-2.0
"""Turns a curve's constants into C definitions, in the layout of one back end."""

from dataclasses import dataclass, field

from ecfast.gen.backends.plan import Arithmetic
from ecfast.gen.curves.constants import (
    Bits,
    Constant,
    Element,
    Members,
    Modulus,
    Provided,
    Scalar,
    Struct,
    Table,
    Words,
)
from ecfast.gen.kernels.multiword import split_words
from ecfast.gen.text import hex_words


def modulus_members(modulus: int, radix: int, word_bits: int, words: int) -> Members:
    """Those of an ecfast_modulus.

    The count of half-delta divsteps is Theorem 1 of Bernstein et al., "Accelerating and verifying
    constant-time modular inversion" (Eurocrypt 2026).
    """
    bits = modulus.bit_length()
    return {
        "bits": bits,
        "words": words,
        "divsteps": -(-(9437 * bits + 1) // 4096),
        "low_inverse": pow(modulus, -1, 1 << word_bits),
        "value": split_words(modulus, word_bits, words),
        "one": split_words(radix % modulus, word_bits, words),
        "radix_squared": split_words(radix * radix % modulus, word_bits, words),
    }


@dataclass
class Definitions:
    """What one back end's constants point to. Those that `shared` already has are not repeated."""

    arithmetic: Arithmetic
    name_prefix: str  # of what is static, so that every file of a core can be in one unit
    table_prefix: str
    shared: "Definitions | None" = None
    lines: list[str] = field(default_factory=list)
    tables: dict[str, Table] = field(default_factory=dict)
    names: dict[tuple[str, ...], str] = field(default_factory=dict)  # of all that it can point to

    def initialisers(self, members: Members) -> list[str]:
        return [f"    .{name} = {self._text(name, value)}," for name, value in members.items()]

    def _text(self, member: str, value: Constant) -> str:
        unit, order = self.arithmetic.field, self.arithmetic.order
        layout, name = unit.field, member.rpartition(".")[2]
        match value:
            case Element(element):
                return self._array(name, layout.encode(element))
            case Bits(bits):
                return self._array(name, layout.split(bits))
            case Words(words):
                return self._array(name, list(words))
            case Scalar(integer):
                return self._text(member, order.field.split(integer))
            case Modulus(prime):
                count = -(-prime.bit_length() // layout.word_bits)
                members = modulus_members(prime, 1, layout.word_bits, count)
                return self._text(member, Struct("ecfast_modulus", members))
            case Table():
                symbol = f"{self.table_prefix}_{value.name}"
                self.tables[symbol] = value
                return self._define(symbol, "ECFAST_HIDDEN extern const ecfast_word {}[];")
            case Provided(role, kind, prefix):
                symbol = f"{prefix or (self.arithmetic.unit_with(role) or unit).prefix}_{role}"
                return self._define(symbol, f"ECFAST_HIDDEN {kind} {{}};")
            case Struct(kind, members, own_name):
                lines = [f"static const {kind} {{}} = {{", *self.initialisers(members), "};"]
                return "&" + self._define(own_name or name, *lines, static=True)
            case list():
                return f"{{ {hex_words(value, layout.word_bits)} }}"
            case tuple():
                return f"{{ {', '.join(map(str, value))} }}"
        return hex(value) if isinstance(value, int) and value >> 16 else str(value)

    def _array(self, name: str, words: list[int]) -> str:
        line = f"static const ecfast_word {{}}[] = {self._text(name, words)};"
        return self._define(name, line, static=True)

    def _define(self, name: str, first: str, *rest: str, static: bool = False) -> str:
        """Returns the name that it has. `first` is a line with {} in the place for that."""
        key = name, first, *rest
        if known := self.names.get(key) or (self.shared and self.shared.names.get(key)):
            return known
        if static:
            name = f"{self.name_prefix}_{name}"
        self.names[key] = name
        self.lines += [first.replace("{}", name), *rest]
        return name
