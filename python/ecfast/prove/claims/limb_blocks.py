# SPDX-License-Identifier: MPL-2.0
"""Works out what a block of the NEON back end makes of any elements whose limbs are in range.

The names that the file gives to limbs cut a block into slices, each of which is proved as a lane's
is. No name is trusted: a wrong one makes a slice that cannot be proved.
"""

from collections.abc import Sequence
from itertools import accumulate

from ecfast.prove.backends import Backend
from ecfast.prove.claims.lane_elements import Elements, NamedElements
from ecfast.prove.claims.lane_terms import Input, Terms
from ecfast.prove.claims.polynomial import Polynomial
from ecfast.prove.failure import NotProved, require
from ecfast.prove.machines.aarch64_limb_block import (
    LANE_BYTES,
    Decoded,
    Footprint,
    Half,
    Lane,
    LimbBlockMachine,
    decoded,
)
from ecfast.prove.machines.assembled import read_functions
from ecfast.prove.model import Call, Module, Representation
from ecfast.prove.readers.lane_claims import LimbLayout
from ecfast.prove.readers.limb_assembly import LimbAssembly, Naming, read_limb_assembly


def read_limb_module(
    text: str, macros: str, stem: str, backend: Backend, field: Representation
) -> Module:
    """As `read_assembled`."""
    source = read_limb_assembly(text, backend)
    blocks = LimbBlocks(source, field)
    footprints = {name: Footprint.of(block) for name, block in blocks.blocks.items()}
    module = read_functions(text, macros, stem, backend, field, source.assembly, footprints)
    for role, routine in module.routines.items():
        own = [Call(f"{stem}_{role}", ("state", 0), (("argument", 0),))]
        require(routine.calls == own, f"{role} does not run its block on its state and argument")
    module.blocks = blocks
    return module


class LimbBlocks:
    """Those of one file, by name."""

    def __init__(self, source: LimbAssembly, field: Representation) -> None:
        widths, self.ranges = source.claim
        require(widths == field.limb_widths, "its limbs have other widths than the curve's")
        shifts = tuple(accumulate(widths[:-1], initial=0))
        largest = *((1 << width) - 1 for width in widths[:-1]), field.modulus >> shifts[-1]
        pairs = zip(self.ranges, largest, strict=True)
        fits = all(-(2**31) <= low <= 0 and most <= high < 2**31 for (low, high), most in pairs)
        require(fits, "the ranges of its limbs do not suit a reduced element")
        self.field, self.namings = field, source.namings
        self.elements = Elements(LimbLayout(shifts, field.radix), field)
        self.blocks = {
            name: list(map(decoded, macro.lines)) for name, macro in source.assembly.kernels.items()
        }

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
        run = _Run(self, {"state": state, "argument": argument}, in_place=in_place)
        if bit is not None:
            run.memory["argument", len(argument) * self.field.element_bytes] = bit
        for instruction, naming in zip(self.blocks[name], self.namings[name], strict=True):
            run.machine.run(instruction)
            if naming:
                run.name(instruction, naming)
        return [run.result(i, reduces=reduces) for i in range(len(state))]


class _Run(Terms):
    """The domain of one run. With `in_place`, the argument may be the state."""

    def __init__(
        self, blocks: LimbBlocks, areas: dict[str, Sequence[Polynomial | None]], *, in_place: bool
    ) -> None:
        super().__init__({})
        self.blocks, self.in_place, self.machine = blocks, in_place, LimbBlockMachine(self)
        self.named = NamedElements(self, blocks.elements)
        self.size, self.count = blocks.field.element_bytes, len(blocks.ranges)
        self.state_bytes, self.written = len(areas["state"]) * self.size, set[int]()
        self.memory: dict[tuple[str, int], Lane] = {}
        for area, values in areas.items():
            for i, value in ((i, x) for i, x in enumerate(values) if x is not None):
                source = Input(self.named.number(f"element {i} of the {area}"), 0)
                self.named.known[source] = blocks.elements.in_limbs(value, blocks.ranges)
                for limb, at in enumerate(self._offsets(i)):
                    self.memory[area, at] = (
                        Half(self.limb(source, limb)) if limb < self.count else None
                    )

    def _offsets(self, element: int) -> range:
        return range(element * self.size, (element + 1) * self.size, LANE_BYTES)

    def computed(self, code: str, *words: int) -> int:
        """A limb that has a name is known to fit its lane."""
        if code == "extend" and self.steps[words[0]][0] == "limb":
            return words[0]
        return self._step(code, words)

    def read(self, area: str, offset: int) -> Lane:
        require((area, offset) in self.memory, f"it reads a part of the {area} that is not set")
        is_replaced = self.in_place and area == "argument" and offset in self.written
        require(not is_replaced, "it reads a limb that its result may have replaced")
        return self.memory[area, offset]

    def write(self, area: str, offset: int, lane: Lane) -> None:
        """The frame is checked to have room for each place of the stack that a block names."""
        if area != "stack":
            require(area == "state" and offset < self.state_bytes, "it writes outside the state")
            self.written.add(offset)
        self.memory[area, offset] = lane

    def _signed(self, lane: Lane) -> int:
        if (word := self.machine.narrow(lane)) is None:
            raise NotProved("a limb is not known")
        return self.computed("extend", word)

    def name(self, instruction: Decoded, naming: Naming) -> None:
        """From here on, those lanes of the instruction's result are known only as those limbs."""
        if not (target := instruction.target):
            raise NotProved("a name is given to no result")
        lanes = list(self.machine.registers[target])
        limbs = [(name, index) for index in naming.limbs for name in naming.elements]
        for i, (name, index) in enumerate(limbs):
            lanes[i] = Half(self.named.add_limb(name, 0, index, self._signed(lanes[i])))
        self.machine.registers[target] = tuple(lanes)

    def result(self, index: int, *, reduces: bool) -> Polynomial:
        """That element of the state. Whatever pads a reduced one must be 0."""
        elements, lanes = (
            self.blocks.elements,
            [self.read("state", at) for at in self._offsets(index)],
        )
        words = list(map(self._signed, lanes[: self.count]))
        if not reduces:
            made = self.named.made("a result", words, packs=False)
            return elements.from_limbs(made, self.blocks.ranges)
        require(not any(lane != 0 for lane in lanes[self.count :]), "its padding is not 0")
        return elements.from_reduced_limbs(*self.named.sliced("a result", words))
