# SPDX-License-Identifier: MPL-2.0
"""Checks that a curve lists the right back ends, and that each points to the right functions."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from ecfast.prove.backends import BACKENDS, PORTABLE, Backend
from ecfast.prove.claims.lane_wiring import WiredLanes, take_lanes
from ecfast.prove.failure import require, within
from ecfast.prove.readers.description import Description, read_descriptions
from ecfast.prove.readers.lines import parts
from ecfast.prove.readers.structs import Declared, Members, Struct, Value

_FIELD_ROLES = ("mul", "square", "add", "sub", "reduce", "point_double", "point_add", "lookup")
_ORDER_ROLES = ("order_mul", "order_add")
_FAMILY_ROLES = {
    "jacobian": ("prime.negate", "point_add_co_z"),
    "edwards": ("prime.negate", "point_add_general"),
    "binary": ("point_add_general", "inversion_chain", "linear_map"),
    "extended": (
        *("prime.negate", "point_double_extended", "point_add_general"),
        *("to_addend", "negate_addend_if", "ladder_step"),
    ),
}
_METHOD_ROLES = {
    "windows": (),
    "glv": (),
    "ladder": ("ladder_step", "ladder_finish"),
    "frobenius": ("point_frobenius",),
}


@dataclass(frozen=True)
class UnitName:
    """A file of arithmetic, and the functions that a back end takes from it."""

    stem: str
    backend: Backend
    roles: frozenset[str]

    @property
    def file_name(self) -> str:
        return self.stem + self.backend.suffix


@dataclass(frozen=True)
class Wired:
    """One back end of one curve."""

    backend: Backend
    field: UnitName
    order: UnitName
    lanes: tuple[WiredLanes, ...]
    tables_stem: str
    tables_condition: str
    constants: frozenset[tuple[str, Value]]  # every member that is not wiring
    prefix: str  # of those of the ecfast_curve

    def struct(self) -> Struct:
        """The curve's members, with the back end's under `backend`."""
        return Struct(dict(self.constants), self.backend.word_bits)


def read_wiring(text: str, symbol: str, types: Mapping[str, str]) -> tuple[str, list[Wired]]:
    """The curve's name, and its back ends. `types` has each curve of the core, by its symbol."""
    headers, descriptions = read_descriptions(text, f"{types[symbol]} {symbol}")
    first = Struct(descriptions[0].curve, 64)
    if types[symbol] == "ecfast_curve":
        (family,) = parts("&ecfast_(jacobian|edwards|binary)_family", first.text("family"))
        (method,) = parts(f"&ecfast_({'|'.join(_METHOD_ROLES)})_method", first.text("method"))
        prefix, fixed = "", ["name", "family", "method"]
        needed = [family, "multiply" if method == "windows" else f"multiply_{method}"]
        needed += ["subgroup"] * (first.text("has_order_n") == "ecfast_subgroup_by_multiplying")
    else:
        family, method, prefix = "extended", "windows", "group."
        fixed, needed = ["group.name"], [family]
    (name,) = parts(r'"([\w .+-]+)"', first.text(fixed[0]))
    require(symbol == "ecfast_" + re.sub(r"\W", "_", name), "the name does not fit the symbol")
    require(headers == [f"ecfast_{x}.h" for x in needed], "it includes other headers than it needs")

    curve = _Curve(symbol, family, method, prefix, types)
    wired: list[Wired] = []
    for description in descriptions:
        for member in fixed:
            require(description.curve.get(member) == first.text(member), f"{member} varies")
        wired += curve.backends(description)
    return name, list(dict.fromkeys(wired))


@dataclass(frozen=True)
class _Curve:
    symbol: str
    family: str
    method: str
    prefix: str  # of the members of its ecfast_curve
    symbols: Collection[str]

    def backends(self, description: Description) -> list[Wired]:
        expected = [
            each
            for each in BACKENDS
            if each.condition in description.build
            and (each.binary if self.family == "binary" else each.prime)
        ]
        names = [members.get("name") for members in description.backends]
        require(
            names == [f'"{each.name}"' for each in expected],
            f"the back ends must be {', '.join(each.name for each in expected)}, in that order",
        )
        wired = []
        for backend, members in zip(expected, description.backends, strict=True):
            with within(backend.name):
                wired.append(self.backend(backend, description.curve, dict(members)))
        return wired

    def backend(self, backend: Backend, curve: Members, members: dict[str, Value]) -> Wired:
        del members["name"]
        needs = members.pop("needs", None)
        asked = set() if needs == 0 else set(str(needs).split(" | "))
        wanted = {f"ECFAST_CPU_{feature}" for feature in backend.needs}
        require(asked == wanted, f"needs must be {' | '.join(sorted(wanted)) or 0}")

        roles = {role: role for role in _FIELD_ROLES}
        roles["point_add_chained"] = "point_add" + "_chained" * (self.family == "jacobian")
        roles |= {f"of_family->{x}": x.removeprefix("prime.") for x in _FAMILY_ROLES[self.family]}
        roles |= {f"of_method->{role}": role for role in _METHOD_ROLES[self.method]}
        field = self.unit("field", backend, roles, members)
        for_order = backend if backend.prime else PORTABLE[backend.word_bits]
        order = self.unit("order", for_order, {role: role for role in _ORDER_ROLES}, members)
        lanes = take_lanes(backend, self.family, members, self.symbols)

        # Tables are the portable back end's, or else this one's alone.
        owner, tables = PORTABLE[backend.word_bits], f"{self.symbol}_tables{backend.word_bits}"
        if members.get("layout->base.points") != Declared("table", f"{tables}_base"):
            owner, tables = backend, f"{self.symbol}_tables_{backend.identifier}"
        require(not any("backend." in key for key in curve), "backend is not a member")
        own = {f"{self.prefix}backend.{key}": value for key, value in members.items()}
        return Wired(
            backend,
            field,
            order,
            lanes,
            tables,
            owner.condition,
            frozenset({**curve, **own}.items()),
            self.prefix,
        )

    def unit(
        self, modulus: str, backend: Backend, roles: dict[str, str], members: dict[str, Value]
    ) -> UnitName:
        """Takes these members away. Each must be the function for its role, all in one file."""
        stems = set()
        for member, role in roles.items():
            found = members.pop(member, None)
            kind = role if role in ("lookup", "linear_map") else "routine"
            symbol = found.symbol if isinstance(found, Declared) and found.kind == kind else ""
            owner = symbol.removesuffix(f"_{modulus}_{backend.identifier}_{role}")
            require(owner != symbol and owner in self.symbols, f"{member} is not this {role}")
            stems.add(symbol.removesuffix(f"_{role}"))
        require(len(stems) == 1, f"the {modulus} routines are not in one file")
        return UnitName(stems.pop(), backend, frozenset(roles.values()))
