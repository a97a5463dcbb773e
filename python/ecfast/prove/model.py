# SPDX-License-Identifier: MPL-2.0
"""What the readers get from a file of arithmetic: kernels with their claims, and routines."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from ecfast.prove.backends import Features
from ecfast.prove.claims.lookups import Lookup
from ecfast.prove.claims.polynomial import Polynomial, evaluate
from ecfast.prove.failure import require
from ecfast.prove.readers.lines import parts

# With B = 2^word_bits, each operation is an exact equation:
#
#   load    v         = word `index` of input `param`       (arguments: param, index)
#   store               word `index` of the output = x      (arguments: index, x)
#   add     s + B*c   = x + y + carry
#   sub     d - B*b   = x - y - borrow
#   mul     lo + B*hi = x*y
#   muladd  lo + B*hi = x*y + u + v
#   mullo   lo        = x*y mod B
#   shr     v         = floor((lo + B*hi) / 2^count) mod B  (arguments: lo, hi, count)
#   and     v         = x & y
#   select  v         = x if bit else y                     (arguments: bit, x, y)
Opcode = Literal["load", "store", "add", "sub", "mul", "muladd", "mullo", "shr", "and", "select"]

CHOICE = "b if c else a"

_POWER = r"(?:2\^\d{1,4}|\d{1,9})"
_BOUND = rf"(?:m|0x[0-9a-f]+|{_POWER}(?: [-+] {_POWER}){{0,32}})"


class Var:
    """The result of an operation: a word or a carry."""


Word = Var | int


@dataclass(frozen=True)
class Op:
    code: Opcode
    results: tuple[Var, ...]
    args: tuple[Word, ...]

    def literal(self, position: int) -> int:
        value = self.args[position]
        assert isinstance(value, int)
        return value


@dataclass(frozen=True)
class Representation:
    """A value v of `words` words stands for v / radix modulo the prime `modulus`.

    In a `binary` field, the bits of v and of the modulus are the coefficients of polynomials.
    With `limb_widths`, v is the sum of limbs of those widths, each of which is in 32 bits.
    """

    modulus: int
    radix: int
    word_bits: int
    words: int
    binary: bool = False
    limb_widths: tuple[int, ...] = ()

    def value_of(self, words: int) -> int:
        """Of a constant, whose limbs must keep to their widths."""
        if not self.limb_widths:
            return words
        value = shift = 0
        for width in self.limb_widths:
            words, limb = divmod(words, 1 << 32)
            require(limb < 1 << width, "a limb exceeds its width")
            value, shift = value | limb << shift, shift + width
        require(words == 0, "an element's padding is not 0")
        return value

    @property
    def characteristic(self) -> int:
        return 2 if self.binary else self.modulus

    @property
    def element_bytes(self) -> int:
        return self.words * self.word_bits // 8

    @property
    def canonical_bound(self) -> int:
        return 1 << self.modulus.bit_length() - 1 if self.binary else self.modulus


@dataclass(frozen=True)
class Claim:
    """A kernel's comment: for inputs below their bounds, what it computes, and below what.

    The third input of a CHOICE is not an element. Only its lowest word is read: 0 or 1.
    """

    expression: str
    input_bounds: dict[str, int]
    output_bound: int

    @classmethod
    def read(cls, comment: str, params: list[str], modulus: int) -> "Claim":
        def bound(text: str) -> int:
            value = int(evaluate(text, {"m": Polynomial.constant(modulus)}).terms.get((), 0))
            require(value > 0, "a bound is not positive")
            return value

        expression, inputs, output = parts(
            rf"out = ((?:(?!\*\*)[-+*/() a-z\d]){{1,200}}), with (.+); out < ({_BOUND})", comment
        )
        bounds = [parts(rf"(\w) < ({_BOUND})", each) for each in inputs.split(", ")]
        require(params == list("abcdefgh")[: len(params)], "the inputs are not a, b and so on")
        require([name for name, _ in bounds] == params, "the comment does not bound the inputs")
        return cls(expression, {name: bound(text) for name, text in bounds}, bound(output))


@dataclass
class Kernel:
    """Operations in the intermediate form, recovered from emitted text."""

    claim: Claim
    words: int
    ops: list[Op] = field(default_factory=list)
    stored: set[int] = field(default_factory=set)

    def append(self, code: Opcode, *args: Word, results: int = 1) -> tuple[Var, ...]:
        self.ops.append(Op(code, tuple(Var() for _ in range(results)), args))
        return self.ops[-1].results

    def load(self, param: str, index: int) -> Var:
        params = list(self.claim.input_bounds)
        require(param in params and index < self.words, f"reads outside the input {param}")
        require(
            index not in self.stored, f"reads a word of {param} that the output may have replaced"
        )
        return self.append("load", params.index(param), index)[0]

    def store(self, index: int, word: Word) -> None:
        require(index < self.words, "writes outside the output")
        self.stored.add(index)
        self.append("store", index, word, results=0)


@dataclass(frozen=True)
class VectorKernel:
    """A binary field's kernel, as the statements that were emitted."""

    claim: Claim
    statements: list[str]


Place = tuple[str, int]  # "state", "argument" or a temporary; and which element of it


@dataclass(frozen=True)
class Call:
    """One kernel applied to whole elements, any two of which are the same or do not overlap."""

    kernel: str
    output: Place
    inputs: tuple[Place, ...]


@dataclass(frozen=True)
class Routine:
    calls: list[Call]
    stack_bytes: int  # in assembly all of them; in C those of its temporaries


class Blocks(Protocol):
    """Routines that are each one stretch of instructions, and have no kernels."""

    def run(
        self,
        name: str,
        state: Sequence[Polynomial | None],
        argument: Sequence[Polynomial],
        bit: int | None,
        *,
        in_place: bool,
        reduces: bool,
    ) -> list[Polynomial]:
        """As RoutineChecker.run. With `in_place`, the argument may be the state."""


@dataclass
class Module:
    """A file of arithmetic. Its functions go by their roles, which end their names."""

    kernels: dict[str, Kernel | VectorKernel] = field(default_factory=dict)
    routines: dict[str, Routine] = field(default_factory=dict)
    lookups: list[Callable[[Lookup], None]] = field(default_factory=list)  # one for each target
    blocks: Blocks | None = None  # then each routine has one call, which names its block
    has_linear_map: bool = False
    features: Features = field(default_factory=dict)
