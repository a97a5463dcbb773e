# SPDX-License-Identifier: MPL-2.0
"""The header of our gtests, which make their own edge cases from a few known answers."""

import json
import textwrap
from collections.abc import Iterator, Sequence

from ecfast._base.errors import Error
from ecfast.kat._cases import OPERATIONS, RANDOM_VALUES, Case, Suite, one_line, one_word

_HEAD = """\
// SPDX-License-Identifier: MPL-2.0

// Known answers, computed with SageMath by `ecfast kat --format gtest`.

#ifndef ECFAST_VECTORS_H
#define ECFAST_VECTORS_H

namespace ecfast_test
{

struct Vector {
    const char *curve, *key, *public_key, *peer, *secret, *cofactor_secret;
    const char *digest, *nonce, *signature;
};

// A point of the curve whose order is 2, 4, 2n or 4n.
struct Outsider {
    const char *curve, *point;
};

// clang-format off
constexpr Vector kVectors[] = {
"""

_MIDDLE = """\
};

constexpr Outsider kOutsiders[] = {
"""

_MONTGOMERY = """\
};

// A case of XDH or EdDSA, with its inputs in the order of `ecfast kat`'s protocol, and then nulls.
// A case with no output must be refused.
struct MontgomeryCase {
    const char *curve, *operation, *name, *output, *inputs[4];
};

constexpr MontgomeryCase kMontgomeryCases[] = {
"""

_TAIL = """\
};
// clang-format on

} // namespace ecfast_test

#endif
"""


def write(suites: Sequence[Suite]) -> str:
    weierstrass = [suite for suite in suites if suite.curve.form == "weierstrass"]
    answers = [row for suite in weierstrass for row in _answers(suite)]
    outsiders = [row for suite in weierstrass for row in _outsiders(suite)]
    others = [row for suite in suites if suite not in weierstrass for row in _montgomery(suite)]
    # C++ has no empty array.
    parts = [_HEAD, *(answers or ["    {},\n"]), _MIDDLE, *(outsiders or ['    { "", "" },\n'])]
    return "".join([*parts, *([_MONTGOMERY, *others] if others else []), _TAIL])


def _literal(digits: str | None) -> str:
    if digits is None:
        return "      nullptr"
    return "\n".join(f'      "{part}"' for part in textwrap.wrap(digits, 88) or [""])


def _montgomery(suite: Suite) -> Iterator[str]:
    for case in suite.cases:
        # Two question marks could start a trigraph.
        name = json.dumps(one_line(case.name)).replace("?", r"\?")
        inputs = ",\n".join(_literal(case.inputs[each]) for each in OPERATIONS[case.operation])
        yield f'    {{ "{one_word(suite.curve.name)}", "{case.operation}", {name},\n'
        yield f"{_literal(case.output)}, {{\n{inputs} }} }},\n"


def _row(suite: Suite, *fields: str) -> str:
    strings = map(_literal, fields)
    return f'    {{ "{one_word(suite.curve.name)}",\n' + ",\n".join(strings) + " },\n"


def _answers(suite: Suite) -> Iterator[str]:
    groups: dict[str, dict[str, Case]] = {}
    for case in suite.cases:
        if case.name.startswith(RANDOM_VALUES):
            groups.setdefault(case.name, {})[case.operation] = case
    needed = ("public-key", "ecdh", "ecdh-cofactor", "ecdsa-sign")
    if not groups or not all(each in group for group in groups.values() for each in needed):
        raise Error(f"the gtests need the cases that `ecfast kat` makes for {suite.curve.name}")
    for group in groups.values():
        public, secret, cofactor_secret, signature = (group[each].output or "" for each in needed)
        signing, peer = group["ecdsa-sign"].inputs, group["ecdh"].inputs["point"]
        keys = signing["key"], public[2:], peer[2:]
        rest = secret, cofactor_secret, signing["digest"], signing["nonce"], signature
        yield _row(suite, *keys, *rest)


def _outsiders(suite: Suite) -> Iterator[str]:
    for case in suite.cases:
        outside = (case.operation, case.flaw) == ("validate", "subgroup")
        if outside and case.inputs["point"].startswith("04"):
            yield _row(suite, case.inputs["point"][2:])
