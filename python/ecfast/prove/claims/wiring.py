# SPDX-License-Identifier: MPL-2.0
"""Checks that a curve lists the right back ends and multipliers, each with the right functions."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from ecfast.prove.backends import BACKENDS, LANE_BACKENDS, PORTABLE, Backend
from ecfast.prove.claims.lane_wiring import WiredLanes, WiredLoop, take_lanes, take_loop
from ecfast.prove.claims.layout import method_of
from ecfast.prove.claims.multipliers import PointByCollinearLadder, kind_of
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
    further: tuple[UnitName, ...]  # any other files of routines in the field
    order: UnitName
    lanes: tuple[WiredLanes | WiredLoop, ...]  # that its multipliers use
    headers: frozenset[str]  # that declare those
    tables_stem: str
    tables_condition: str
    constants: frozenset[tuple[str, Value]]  # every member that is not wiring
    prefix: str  # of those of the ecfast_curve

    def struct(self) -> Struct:
        """The curve's members, with the back end's under `backend`, and its `multipliers`."""
        return Struct(dict(self.constants), self.backend.word_bits)


def read_wiring(text: str, symbol: str, types: Mapping[str, str]) -> tuple[str, list[Wired]]:
    """The curve's name, and its back ends. `types` has each curve of the core, by its symbol."""
    headers, descriptions = read_descriptions(text, types[symbol], symbol)
    first = Struct(descriptions[0].curve, 64)
    require(descriptions[0].backends, "it has no back end")
    method = method_of(descriptions[0].backends[0].get("of_method"))
    if types[symbol] == "ecfast_curve":
        (family,) = parts("&ecfast_(jacobian|edwards|binary)_family", first.text("family"))
        prefix, fixed, needed = "", ["name", "family"], {f"ecfast_{family}.h"}
        if method == "glv":
            needed.add("ecfast_multiply_glv.h")
        if first.text("has_order_n") == "ecfast_subgroup_by_multiplying":
            needed.add("ecfast_subgroup.h")
    else:
        require(method == "windows", "of_method is wrong")
        family, prefix, fixed, needed = "extended", "group.", ["group.name"], {"ecfast_extended.h"}
    (name,) = parts(r'"([\w .+-]+)"', first.text(fixed[0]))
    require(symbol == "ecfast_" + re.sub(r"\W", "_", name), "the name does not fit the symbol")

    curve = _Curve(symbol, family, method, prefix, types)
    wired: list[Wired] = []
    for description in descriptions:
        for member in fixed:
            require(description.curve.get(member) == first.text(member), f"{member} varies")
        wired += curve.backends(description)
    needed = needed.union(*(each.headers for each in wired))
    require(headers == sorted(needed), "it includes other headers than it needs")
    return name, list(dict.fromkeys(wired))


def _take_needs(members: dict[str, Value], features: Iterable[str]) -> None:
    needs = members.pop("needs", None)
    asked = set() if needs == 0 else set(str(needs).split(" | "))
    wanted = {f"ECFAST_CPU_{feature}" for feature in features}
    require(asked == wanted, f"needs must be {' | '.join(sorted(wanted)) or 0}")


def _by_backend(listed: Sequence[Members], backends: Sequence[Backend]) -> list[Sequence[Members]]:
    """For each back end, the multipliers that the core can choose with it.

    The core takes the first back end that the CPU runs, and the first multiplier. Those of an
    earlier back end need all that it needs, so they are passed over. A back end's own multiplier
    ends the search. If it has none, only the portable one may come after its lanes.
    """
    names = [each.get("name") for each in listed]
    require(names[-1:] == [f'"{backends[-1].name}"'], "the portable multiplier must come last")
    groups, start = [], 0
    for backend in backends:
        lanes = [f'"{each.name}"' for each in LANE_BACKENDS if each.beside == backend.name]
        end = next(i for i in range(start, len(names)) if names[i] not in lanes)
        is_last = end == len(names) - 1
        has_own = names[end] == f'"{backend.name}"'
        require(is_last or has_own, f"{names[end]} is not a multiplier in its place")
        require(is_last or backend is not backends[-1], "a multiplier follows the portable one")
        groups.append(listed[start : end + 1])
        start = end if is_last else end + 1
    return groups


@dataclass(frozen=True)
class _Curve:
    symbol: str
    family: str
    method: str
    prefix: str  # of the members of its ecfast_curve
    symbols: Collection[str]

    def backends(self, description: Description) -> list[Wired]:
        names = [members.get("name") for members in description.backends]
        expected = [
            each
            for each in BACKENDS
            if each.condition in description.build
            and (each.binary if self.family == "binary" else each.prime)
            and (not each.in_limbs or f'"{each.name}"' in names)
        ]
        require(
            names == [f'"{each.name}"' for each in expected],
            f"the back ends must be {', '.join(each.name for each in expected)}, in that order",
        )
        curve = dict(description.curve)
        static_name = f"curve_{self.symbol.removeprefix('ecfast_')}_backends"
        for member, value in (("backends", static_name), ("place", f"&{self.symbol}_place")):
            require(curve.pop(self.prefix + member, None) == value, f"{member} is wrong")
        taken = any(re.search(r"backend\.|multipliers\.", key) for key in curve)
        require(not taken, "the curve has a member that the prover does not know")

        groups = {work: _by_backend(x, expected) for work, x in description.multipliers.items()}
        wired = []
        for i, backend in enumerate(expected):
            listed = [(work, each) for work in groups for each in groups[work][i]]
            with within(backend.name):
                wired.append(self.backend(backend, curve, dict(description.backends[i]), listed))
        return wired

    def backend(
        self,
        backend: Backend,
        curve: Members,
        members: dict[str, Value],
        listed: Sequence[tuple[str, Members]],
    ) -> Wired:
        """`listed` has its multipliers, each after its kind of work."""
        del members["name"]
        _take_needs(members, backend.needs)
        require(method_of(members.get("of_method")) == self.method, "of_method varies")

        roles = {role: role for role in _FIELD_ROLES}
        roles["point_add_chained"] = "point_add" + "_chained" * (self.family == "jacobian")
        roles |= {f"of_family->{x}": x.removeprefix("prime.") for x in _FAMILY_ROLES[self.family]}
        roles |= {f"of_method->{role}": role for role in _METHOD_ROLES[self.method]}
        if any(kind_of(Struct(each, 64)) is PointByCollinearLadder for _, each in listed):
            roles["of_family->ladder_step"] = "ladder_step"
        field, *further = self.units("field", backend, roles, members)
        for_order = backend if backend.prime else PORTABLE[backend.word_bits]
        if backend.in_limbs:
            for_order = BACKENDS[BACKENDS.index(backend) + 1]
        (order,) = self.units("order", for_order, {role: role for role in _ORDER_ROLES}, members)
        has_limbs = "layout->limb_widths" in members
        require(has_limbs == backend.in_limbs, "its layout is of another kind")

        own = {f"backend.{key}": value for key, value in members.items()}

        own["multipliers.count"] = len(listed)
        lanes: list[WiredLanes | WiredLoop] = []
        headers = set()
        for i, (work, multiplier) in enumerate(listed):
            with within(f"{work} work"):
                rest = dict(multiplier)
                lanes += self.multiplier(backend, work, rest)
            headers.add(kind_of(Struct(rest, 64)).header)
            own |= {f"multipliers.{i}.{key}": value for key, value in rest.items()}

        # Tables are the portable back end's, or else this one's alone.
        owner, tables = backend, f"{self.symbol}_tables_{backend.identifier}"
        if not any(isinstance(x, Declared) and x.symbol.startswith(tables) for x in own.values()):
            owner, tables = PORTABLE[backend.word_bits], f"{self.symbol}_tables{backend.word_bits}"
        constants = {**curve, **{self.prefix + key: value for key, value in own.items()}}
        return Wired(
            backend,
            field,
            tuple(further),
            order,
            tuple(dict.fromkeys(lanes)),
            frozenset(headers),
            tables,
            owner.condition,
            frozenset(constants.items()),
            self.prefix,
        )

    def multiplier(
        self, backend: Backend, work: str, members: dict[str, Value]
    ) -> list[WiredLanes | WiredLoop]:
        """Takes away its name, its needs and its functions. Returns its lanes, if it has any."""
        kind, name = kind_of(Struct(dict(members), 64)), members.pop("name", None)
        require(kind.work == work, f"{kind.run} does other work")
        for owner in (backend, PORTABLE[backend.word_bits]):
            if name == f'"{owner.name}"':
                require(not kind.routines_type, f"{kind.run} needs lanes")
                _take_needs(members, owner.needs)
                return []
        found = [x for x in LANE_BACKENDS if (x.beside, f'"{x.name}"') == (backend.name, name)]
        require(
            found and kind.routines_type, f"{name} is not a multiplier in this back end's lanes"
        )
        with within(found[0].name):
            needs = backend.needs | found[0].needs
            if kind.routines_type == "ecfast_loop":
                is_wide = "ECFAST_CPU_WIDE" in str(members.get("needs"))
                name = f"{self.symbol}_xdh{'_wide' * is_wide}"
                needs |= {"WIDE"} if is_wide else set()
                _take_needs(members, needs)
                return [take_loop(found[0], members, name, needs)]
            _take_needs(members, needs)
            return [take_lanes(found[0], self.family, members, self.symbols)]

    def units(
        self, modulus: str, backend: Backend, roles: dict[str, str], members: dict[str, Value]
    ) -> list[UnitName]:
        """Takes these members away. Each must be the function for its role.

        All are in one file, but those of a back end in limbs may be in several, with numbers.
        """
        stems: dict[str, set[str]] = defaultdict(set)
        ending = rf"_{modulus}{'[2-9]?' * backend.in_limbs}_{backend.identifier}"
        for member, role in roles.items():
            found = members.pop(member, None)
            kind = role if role in ("lookup", "linear_map") else "routine"
            symbol = found.symbol if isinstance(found, Declared) and found.kind == kind else ""
            match = re.fullmatch(rf"(\w+){ending}_{role}", symbol)
            require(match and match[1] in self.symbols, f"{member} is not this {role}")
            stems[symbol.removesuffix(f"_{role}")].add(role)
        require(len(stems) == 1 or backend.in_limbs, f"the {modulus} routines are not in one file")
        return [UnitName(stem, backend, frozenset(own)) for stem, own in stems.items()]
