# SPDX-License-Identifier: MPL-2.0
"""The prover. It reads the generated files as text, and shares no arithmetic with the generator.

It starts from each curve's table of back ends, so it reaches every routine that the core can call,
and then every kernel in the files that define them.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from ..._catalogue import CurveParams
from ..text import identifier
from .constants import check_constants
from .description import Description, read_descriptions
from .failure import NotProved, require, within
from .kernels import prove_kernel
from .model import Module, Representation
from .read_c import read_c
from .read_x86 import read_x86
from .routines import ROUTINES, RoutineChecker

__all__ = ["NotProved", "Task", "listed_curves", "tasks"]

_READERS = {"c": read_c, "S": read_x86}


@dataclass(frozen=True)
class Task:
    """A check that stands alone, and can run in another process."""

    file_name: str
    check: Callable[[], str]

    def run(self) -> str:
        """Says what was shown, or raises NotProved."""
        with within(self.file_name):
            return self.check()


def listed_curves(files: Mapping[str, str]) -> list[str]:
    """The names of the curves that a core with these generated files has."""
    stems = re.findall(r"&(ecfast_\w+),", _text(files, "ecfast_curves.c"))
    names = [re.findall(r'^    \.name = "(.+)",$', _text(files, f"{s}.c"), re.M) for s in stems]
    require(names and all(names), "the list of curves is empty, or a curve has no name")
    return [found[0] for found in names]


def tasks(curves: Sequence[CurveParams], files: Mapping[str, str]) -> list[Task]:
    """The checks for these curves, given the text of each generated file by name."""
    defined_in = {
        symbol: name
        for name, text in files.items()
        for symbol in re.findall(r"^(ecfast_\w+)[(:]", text, re.MULTILINE)
    }
    found = []
    roles: dict[tuple[str, Representation, int], dict[str, str]] = {}
    for params in curves:
        stem = f"ecfast_{identifier(params.name)}"
        with within(f"{stem}.c"):
            for description in read_descriptions(_text(files, f"{stem}.c")):
                name = f"{stem}_tables{description.word_bits}.c"
                found.append(
                    Task(name, partial(_constants, params, description, _text(files, name)))
                )
                for modulus, symbols in _routine_groups(description):
                    homes = {defined_in.get(symbol, "") for symbol in symbols.values()}
                    require(
                        len(homes) == 1 and all(homes),
                        f"the {modulus} routines are not in one file",
                    )
                    a = params.a if modulus == "field" else 0
                    key = homes.pop(), description.representation(modulus), a
                    require(roles.setdefault(key, symbols) == symbols, "a routine has two roles")
    for (name, representation, a), symbols in roles.items():
        found.append(
            Task(name, partial(_arithmetic, name, files[name], representation, a, symbols))
        )
    return found


def _text(files: Mapping[str, str], name: str) -> str:
    require(name in files, f"{name} is missing")
    return files[name]


def _routine_groups(description: Description) -> Iterator[tuple[str, dict[str, str]]]:
    for backend in description.backends:
        require(
            backend.keys() == {"name", "needs", "lookup", *ROUTINES},
            "a back end has other members than expected",
        )
        yield "field", {role: backend[role] for role in ROUTINES if not role.startswith("order_")}
        yield "order", {role: backend[role] for role in ROUTINES if role.startswith("order_")}


def _constants(params: CurveParams, description: Description, tables: str) -> str:
    return f"constants, {check_constants(params, description, tables)} table points"


def _arithmetic(
    file_name: str, text: str, representation: Representation, a: int, symbols: dict[str, str]
) -> str:
    module = _READERS[file_name.rpartition(".")[2]](text, representation)
    for name, kernel in module.kernels.items():
        with within(name):
            prove_kernel(kernel, representation)
    require(module.routines.keys() >= {*symbols.values()}, "a routine is missing")
    checker = RoutineChecker(
        module, representation, _element_bound(module, symbols, representation), a
    )
    for role, symbol in symbols.items():
        with within(symbol):
            checker.check(role, module.routines[symbol])
    return f"{len(module.kernels)} kernels, {len(symbols)} routines"


def _element_bound(module: Module, symbols: dict[str, str], representation: Representation) -> int:
    """A bound that every routine must accept and keep. Constants and scalars are fully reduced."""
    if "mul" not in symbols:
        return representation.modulus
    return max(
        representation.modulus, *(each.claim.output_bound for each in module.kernels.values())
    )
