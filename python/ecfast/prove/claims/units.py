# SPDX-License-Identifier: MPL-2.0
"""Proves one file of arithmetic: its kernels, its routines, its lookup and what it needs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ecfast._base.sources import core_limit
from ecfast.prove.backends import check_features
from ecfast.prove.claims.binary_kernels import prove_vector_kernel
from ecfast.prove.claims.binary_routines import BinaryChecker
from ecfast.prove.claims.edwards_routines import EdwardsChecker
from ecfast.prove.claims.extended_constants import model_of
from ecfast.prove.claims.extended_routines import ExtendedChecker
from ecfast.prove.claims.jacobian_routines import JacobianChecker
from ecfast.prove.claims.kernels import prove_kernel
from ecfast.prove.claims.layout import Constants, entry_elements
from ecfast.prove.claims.limb_blocks import read_limb_module
from ecfast.prove.claims.lookups import Lookup
from ecfast.prove.claims.multipliers import check_window, tables_of
from ecfast.prove.claims.routines import RoutineChecker
from ecfast.prove.claims.wiring import UnitName, Wired
from ecfast.prove.failure import require, within
from ecfast.prove.machines.assembled import read_assembled
from ecfast.prove.model import Kernel, Module, Representation, VectorKernel
from ecfast.prove.readers.c_unit import read_c
from ecfast.prove.readers.limb_assembly import read_claim

_PAGE_BYTES = 4096  # a larger frame would have to touch each page in turn


@dataclass(frozen=True)
class Demand:
    """What a file must do for one curve. Curves that ask the same of it share the check."""

    unit: UnitName
    representation: Representation
    family: str = "order"
    a: int = 0
    b_is_one: bool = False
    squarings: int = 0
    frobenius_window: int = 0
    ladder_constant: int = 0
    lookup_window: int = 0  # the widest of the tables that are read in constant time
    with_lanes: bool = False  # whether a multiplier in lanes calls its routines
    first_file: str = ""  # of those that have the back end's routines in this field


def demands(wired: Wired, constants: Constants) -> tuple[Demand, Demand]:
    """In the field, and modulo the order."""
    params, window = constants.params, constants.curve.count("window")
    check_window(constants, window, "MAX_WINDOW")  # before a wrong one makes a proof long
    widest = max([window, *(each.window for each in tables_of(constants) if each.is_secret)])
    field = Demand(wired.field, constants.field, constants.family, lookup_window=widest)
    field = replace(field, with_lanes=bool(wired.lanes), first_file=wired.field.file_name)
    if params.p:
        field = replace(field, a=model_of(constants).coefficient)
        if constants.family == "extended":
            field = replace(field, ladder_constant=model_of(constants).element("ladder_constant"))
    else:
        squarings = constants.of_family.count("squarings")
        field = replace(field, a=params.a, b_is_one=params.b == 1, squarings=squarings)
        field = replace(field, frobenius_window=window * (constants.method == "frobenius"))
    return field, Demand(wired.order, constants.scalars)


def read_module(unit: UnitName, representation: Representation, text: str, macros: str) -> Module:
    """`macros` is the text of the header that assembly includes."""
    if unit.backend.in_limbs:
        return read_limb_module(text, macros, unit.stem, unit.backend, representation)
    if unit.backend.cpu:
        return read_assembled(text, macros, unit.stem, unit.backend, representation)
    return read_c(text, unit.stem, unit.backend, representation)


def prove_any_kernel(kernel: Kernel | VectorKernel, representation: Representation) -> None:
    if isinstance(kernel, Kernel):
        prove_kernel(kernel, representation)
    else:
        prove_vector_kernel(kernel, representation)


def check_limb_unit(asked: Sequence[Demand], text: str, macros: str, firsts: Sequence[str]) -> str:
    """`firsts` are the texts of the other files whose routines pass elements to this one's."""
    claims = {read_claim(each, asked[0].unit.backend)[0] for each in (text, *firsts)}
    require(len(claims) == 1, "its limbs have other ranges than those of the back end's first file")
    return check_unit(asked, text, macros)


def check_unit(asked: Sequence[Demand], text: str, macros: str) -> str:
    unit, representation = asked[0].unit, asked[0].representation
    same = all((each.unit, each.representation) == (unit, representation) for each in asked)
    require(same, "two curves take it for different things")
    module = read_module(unit, representation, text, macros)

    others = ["lookup"] * bool(module.lookups) + ["linear_map"] * module.has_linear_map
    odd = unit.roles.symmetric_difference([*module.routines, *others])
    require(not odd, f"{min(odd, default='')} is missing, or is not used")
    check_features(module.features, unit.backend.needs)
    with_lanes = any(each.with_lanes for each in asked)
    for role, routine in module.routines.items():
        is_called_from_lanes = with_lanes and role != "ladder_step"  # they have their own ladder
        check_stack(role, routine.stack_bytes, representation, with_lanes=is_called_from_lanes)

    check_lookups(asked, module.lookups)
    for name, kernel in module.kernels.items():
        with within(name):
            prove_any_kernel(kernel, representation)
    for demand in dict.fromkeys(
        replace(each, lookup_window=0, with_lanes=False, first_file="") for each in asked
    ):
        checker = _checker(demand, module)
        for role, routine in module.routines.items():
            with within(role):
                checker.check(role, routine.calls)
    summary = (
        f"{len(module.kernels)} kernels, " * (not module.blocks)
        + f"{len(module.routines)} routines"
    )
    return summary + ", a lookup" * bool(module.lookups)


def check_lookups(asked: Sequence[Demand], runs: Sequence[Callable[[Lookup], None]]) -> None:
    """Each run is one target's lookup. It is tried on every size of table that a curve asks for."""
    sizes = {
        (1 << window, entry_elements(each.family) * each.representation.element_bytes)
        for each in asked
        for window in range(each.lookup_window)
    }
    with within("lookup"):
        for count, entry_bytes in sorted(sizes):
            for run in runs:
                lookup = Lookup(count, entry_bytes)
                run(lookup)
                lookup.check()


def check_stack(
    role: str, stack_bytes: int, representation: Representation, *, with_lanes: bool
) -> None:
    """The core's wipe reaches this far below the hand-written frames."""
    kind = "LANE_ROUTINE" if with_lanes else "ROUTINE"
    elements = core_limit(f"{kind}_STACK_ELEMENTS") * representation.element_bytes
    limit = min(core_limit(f"{kind}_STACK_BYTES") + elements, _PAGE_BYTES - 1)
    require(stack_bytes <= limit, f"{role} uses more stack than is wiped")


def _checker(demand: Demand, module: Module) -> RoutineChecker:
    # A bound that every routine must accept and keep. Scalars are fully reduced.
    field, bound = demand.representation, demand.representation.canonical_bound
    if demand.family != "order" and not module.blocks:
        last_calls = [call for each in module.routines.values() for call in each.calls[-1:]]
        bound = max([bound, *(module.kernels[x.kernel].claim.output_bound for x in last_calls)])
    if demand.family == "binary":
        bound = 1 << 8 * field.element_bytes  # blinding takes any words for an element
        extra = demand.b_is_one, demand.squarings, demand.frobenius_window
        return BinaryChecker(module, field, bound, demand.a, *extra)
    if demand.family == "extended":
        return ExtendedChecker(module, field, bound, demand.a, demand.ladder_constant)
    kind = EdwardsChecker if demand.family == "edwards" else JacobianChecker
    return kind(module, field, bound, demand.a)
