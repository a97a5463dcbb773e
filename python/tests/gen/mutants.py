# SPDX-License-Identifier: MPL-2.0
"""Damages one line of an emitted kernel."""

import re
from dataclasses import dataclass, replace

from ecfast.gen.backends.unit import Unit
from ecfast.gen.formulas.shape import Shape
from ecfast.gen.kernels.binary_field import BinaryField
from ecfast.gen.text import sparse


@dataclass(frozen=True)
class Mutant:
    unit: Unit
    shape: Shape
    before: str  # the file up to the kernel
    kernel: str  # from its comment to its end
    after: str
    bounds: tuple[int, ...]
    pair: bool

    @classmethod
    def unchanged(cls, unit, text, shape, pair):
        # Two kernels can have one contract, so the name that follows it counts too.
        comment, name = re.escape(f"/* {unit.contract(shape)} */"), shape.name + "_pair" * pair
        start = re.search(rf"{comment}\n(.*\n)?(\.macro )?{name}\b", text).start()
        end = start + re.search(r"^(\.endm|})\n", text[start:], re.M).end()
        bounds = tuple(shape.input_bounds(unit.field))
        return cls(unit, shape, text[:start], text[start:end], text[end:], bounds, pair)

    @property
    def name(self):
        return self.shape.name + "_pair" * self.pair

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
    plain |= {"adcs": "adds", "sbcs": "subs"}
    pattern = r"\b(adcx|adox|adcs?|sbb|sbcs)\b|(?<=, )(carry|borrow|hi)\d+(?=\);)"
    return original.edited(rng, pattern, lambda match: plain.get(match[0], "0"))


def drop_a_term(original, rng):
    """What a dropped carry is to a binary field."""

    def drop(match):
        zero, kind = f"v{int(match[2]) + 10000}", match[3]
        return f"{zero} = {kind}_constant(0, 0);\n    ecfast_{kind} {match[1]}, {zero});"

    return original.edited(rng, r"(v(\d+) = (vector|pair)_xor\(v\d+), v\d+\);", drop)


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
        return (
            f"{int(match[0], 16) ^ 1 << rng.randrange(16):#x}"
            if "x" in match[0]
            else str(int(match[0]) ^ 1)
        )

    # The index of a load or store stays, since a wrong one could reach outside the buffers.
    number = r"(?<=[ (])(?<![a-dt], )\d+(?=[,)])"
    return original.edited(rng, rf"(?<=\$)-?\d+|0x\w+U|(?<=#)0x\w+|{number}", flip)


def swap_registers(original, rng):
    """Exchanges two registers of an instruction, or two variables of a statement."""
    name = r"%r(?!sp|ip)\w+|\b(?:x|s|lo|hi|carry|borrow)\d+\b"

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


def choose_the_other(original, rng):
    other = {"cmovc": "cmovnc", "cmovnc": "cmovc", "cc": "cs", "cs": "cc", "mask": "~mask"}
    pattern = r"\bcmovn?c\b|\bc[cs]$|(?<=word_select\()mask"
    return original.edited(rng, pattern, lambda match: other[match[0]])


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


def damaged_vector_line(rng, line):
    """A lane instruction that is dropped, or has another operation or another operand."""
    numbers = list(re.finditer(r"(?<=mm)\d+|(?<=\$)\d+|\b\d+(?=\()", line))
    found = rng.choice(numbers)
    value = int(found[0]) ^ rng.choice([64, 128] if line[found.end() :][:1] == "(" else [1, 2])
    other = line.replace("vpaddq", "vpsubq").replace("luq", "huq").replace("vpmuldq", "vpmuludq")
    options = ["", f"{line[: found.start()]}{value}{line[found.end() :]}", other]
    return rng.choice([each for each in options if each != line])
