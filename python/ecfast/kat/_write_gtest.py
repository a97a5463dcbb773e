# SPDX-License-Identifier: MPL-2.0
"""The header of our gtests, which make their own edge cases from a few known answers."""

import textwrap
from collections.abc import Iterator, Sequence

from ecfast._errors import Error
from ecfast.kat._cases import RANDOM_VALUES, Case, Suite, one_word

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

_TAIL = """\
};
// clang-format on

} // namespace ecfast_test

#endif
"""


def write(suites: Sequence[Suite]) -> str:
    answers = [row for suite in suites for row in _answers(suite)]
    outsiders = [row for suite in suites for row in _outsiders(suite)]
    # C++ has no empty array.
    return "".join([_HEAD, *answers, _MIDDLE, *(outsiders or ['    { "", "" },\n']), _TAIL])


def _row(suite: Suite, *fields: str) -> str:
    strings = ("\n".join(f'      "{part}"' for part in textwrap.wrap(each, 88)) for each in fields)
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
