# SPDX-License-Identifier: MPL-2.0
"""Damages one line of an emitted kernel, and finds out on the CPU whether that matters."""

import ctypes
import re
from dataclasses import dataclass, replace

from ecfast._catalogue import CurveParams
from ecfast.gen.binary.field import BinaryField, exponents
from ecfast.gen.prove.group import BinaryGroup
from ecfast.gen.shape import Shape
from ecfast.gen.text import sparse
from ecfast.gen.unit import Unit
from ecfast.gen.x86_kernel import CALLEE_SAVED
from gen.native import compile_library


@dataclass(frozen=True)
class Mutant:
    unit: Unit
    shape: Shape
    before: str  # the file up to the kernel
    kernel: str  # from its comment to its end
    after: str
    bounds: tuple[int, ...]

    @classmethod
    def unchanged(cls, unit, text, shape):
        start = text.index(f"/* {unit.contract(shape)} */")
        end = start + re.search(r"^(\.endm|})\n", text[start:], re.M).end()
        bounds = tuple(shape.input_bounds(unit.field))
        return cls(unit, shape, text[:start], text[start:end], text[end:], bounds)

    @property
    def binary(self):
        return isinstance(self.unit.field, BinaryField)

    @property
    def text(self):
        return self.before + self.kernel + self.after

    def edited(self, rng, pattern, replacement):
        """With one match of the pattern replaced, after the comment. None if there is none."""
        matches = list(re.compile(pattern, re.M).finditer(self.kernel, self.kernel.index("\n")))
        if not matches:
            return None
        match = rng.choice(matches)
        kernel = self.kernel[: match.start()] + replacement(match) + self.kernel[match.end() :]
        return None if kernel == self.kernel else replace(self, kernel=kernel)


def drop_a_carry(original, rng):
    plain = {"adcx": "add", "adox": "add", "adc": "add", "sbb": "sub"}
    pattern = r"\b(adcx|adox|adc|sbb)\b|(?<=, )(carry|borrow|hi)\d+(?=\);)"
    return original.edited(rng, pattern, lambda match: plain.get(match[0], "0"))


def drop_a_term(original, rng):
    """What a dropped carry is to a binary field."""

    def drop(match):
        zero = f"v{int(match[2]) + 10000}"
        return f"{zero} = vector_constant(0, 0);\n    ecfast_vector {match[1]}, {zero});"

    return original.edited(rng, r"(v(\d+) = vector_xor\(v\d+), v\d+\);", drop)


def change_a_constant(original, rng):
    labels = sorted(set(re.findall(r"\.L\w+", original.kernel)))
    if labels and rng.random() < 0.7:
        label = rng.choice(labels)
        value = int(label[2:], 16) ^ 1 << rng.randrange(64)
        before = re.sub(rf"({label}: \.quad) \w+", rf"\1 {value:#018x}", original.before)
        return replace(original, before=before)

    def flip(match):
        if match[0].endswith("U"):
            return (
                f"{int(match[0][:-1], 16) ^ 1 << rng.randrange(original.unit.field.word_bits):#x}U"
            )
        return str(int(match[0]) ^ 1)

    # The index of a load or store stays, since a wrong one could reach outside the buffers.
    number = r"(?<=[ (])(?<![a-dt], )\d+(?=[,)])"
    return original.edited(rng, rf"(?<=\$)-?\d+|0x\w+U|{number}", flip)


def swap_registers(original, rng):
    """Exchanges two registers of an instruction, or two variables of a statement."""
    name = r"%r(?!sp|ip)\w+|\b(?:s|lo|hi|carry|borrow)\d+\b"

    def swap(match):
        line = match[0]
        # In C, both are results or both are operands, so that each is still set before its use.
        groups = [
            re.findall(rf"(?<=&)(?:{name})", line),
            re.findall(rf"(?<=[ (])(?:{name})(?! =)", line),
        ]
        groups = [sorted(set(group)) for group in groups if len(set(group)) > 1]
        if not groups:
            return line
        x, y = rng.sample(rng.choice(groups), 2)
        return re.sub(name, lambda found: {x: y, y: x}.get(found[0], found[0]), line)

    return original.edited(rng, r"^    (?!ecfast_word).*", swap)


def read_the_wrong_vector(original, rng):
    return original.edited(rng, r"(?<=[ (]v)[1-9]\d*(?=[,)])", lambda match: str(int(match[0]) - 1))


def loosen_a_bound(original, rng):
    """Claims that the kernel also takes larger inputs."""
    capacity = 1 << original.unit.field.width
    bounds = tuple(min(capacity, bound << rng.choice((1, 4, 64))) for bound in original.bounds)
    if bounds == original.bounds:
        return None
    claim = ", ".join(
        f"{name} < {sparse(b)}" for name, b in zip(original.shape.params, bounds, strict=True)
    )
    kernel = re.sub("with .*;", f"with {claim};", original.kernel, count=1)
    return replace(original, kernel=kernel, bounds=bounds)


MUTATIONS = {
    "prime": (drop_a_carry, change_a_constant, swap_registers, loosen_a_bound),
    "binary": (drop_a_term, change_a_constant, read_the_wrong_vector),
}


def compile_mutants(folder, mutants):
    """A function of (output, inputs) for each mutant. They are all for one back end."""
    backend = mutants[0].unit.backend
    wrap = _wrap_assembly if backend.suffix == ".S" else _wrap_c
    source = re.search("^#include .*\n", mutants[0].before, re.M)[0]
    source += "".join(wrap(f"mutant{i}", mutant) for i, mutant in enumerate(mutants))
    files = {f"mutants{backend.suffix}": source, "lanes.c": '#include "ecfast_vector_portable.c"'}
    library = compile_library(folder, files, backend.word_bits)
    return [library[f"mutant{i}"] for i in range(len(mutants))]


def _wrap_c(name, mutant):
    words = mutant.unit.field.words
    inputs = "".join(f", in + {i * words}" for i in range(len(mutant.bounds)))
    kernel = mutant.kernel.replace(f"{mutant.shape.name}(", f"{name}_kernel(")
    signature = (
        f"{'ECFAST_TARGET' * mutant.binary} void {name}(ecfast_word *out, const ecfast_word *in)"
    )
    return f"{kernel}{signature} {{ {name}_kernel(out{inputs}); }}\n"


def _wrap_assembly(name, mutant):
    size = 8 * mutant.unit.field.words
    inputs = "".join(f", {i * size}(%rsi)" for i in range(len(mutant.bounds)))
    lines = [
        *re.findall(r"^\.L.*", mutant.before, re.M),
        mutant.kernel,
        f".globl {name}\n{name}:",
        *(f"push %{register}" for register in CALLEE_SAVED),
        f"sub $1024, %rsp\n{mutant.shape.name} 0(%rdi){inputs}\nadd $1024, %rsp",
        *(f"pop %{register}" for register in reversed(CALLEE_SAVED)),
        f"ret\n.purgem {mutant.shape.name}\n",
    ]
    return "\n".join(lines).replace(".L", f".L{name}_")


def breaks_its_claim(mutant, function, rng, trials):
    """Whether an input was found on which the compiled kernel is wrong."""
    field, shape = mutant.unit.field, mutant.shape
    draw, is_right = (
        _binary_checks(field, shape, rng) if mutant.binary else _prime_checks(field, shape, rng)
    )
    size = field.width // 8
    output = ctypes.create_string_buffer(size)
    for _ in range(trials):
        inputs = [draw(bound) for bound in mutant.bounds]
        function(output, b"".join(value.to_bytes(size, "little") for value in inputs))
        found = int.from_bytes(output, "little")
        if found >= shape.output_bound(field) or not is_right(found, inputs):
            return True
    return False


def _prime_checks(field, shape, rng):
    m, bits = field.modulus, field.word_bits
    scale, ones = shape.scale * pow(field.radix, -1, m), (1 << bits) - 1

    def draw(bound):
        """Favours the values that make rare carries."""
        if rng.random() < 0.2:
            small = rng.getrandbits(2)
            return rng.choice((bound - 1 - small, small, rng.randrange(bound)))
        value = 0
        for word in reversed(field.split(m)):
            options = 0, 1, ones, ones, ones - 1, ones // 2 + 1, word, rng.getrandbits(bits)
            value = value << bits | rng.choice(options)
        return value % (1 << (bound - 1).bit_length()) % bound

    def is_right(found, x):
        expected = scale * sum(sign * x[i] * x[j] for sign, i, j in shape.products)
        expected += sum(factor * x[i] for factor, i in shape.linear)
        return (found * shape.divisor - expected) % m == 0

    return draw, is_right


def _binary_checks(field, shape, rng):
    polynomial = tuple(exponents(field.modulus))
    group = BinaryGroup(CurveParams("", (), None, None, polynomial, 0, 0, 0, 0, 0, 0))

    def draw(bound):
        return rng.choice((bound - 1, rng.randrange(bound), rng.randrange(bound)))

    def is_right(found, x):
        for _, i, j in shape.products:
            found ^= group.times(x[i], x[j])
        for _, i in shape.linear:
            found ^= x[i]
        return group.reduce(found) == 0

    return draw, is_right
