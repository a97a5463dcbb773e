# SPDX-License-Identifier: MPL-2.0
"""The curves that can be timed, and their names."""

import re
from collections.abc import Sequence

from ecfast import _catalogue, nss
from ecfast._errors import ToolError


def select_curves(arguments: Sequence[str] | None) -> list[str]:
    """Turn the words after --curves into catalogue names, each once. None selects all."""
    if arguments is None:
        return list(nss.CURVES)
    names = [name for argument in arguments for name in argument.split(",") if name.strip()]
    if not names:
        raise ToolError(f"--curves names no curve; {_choices()}")
    return list(dict.fromkeys(map(_resolve, names)))


def label(curve: str) -> str:
    """Return the name to show for a catalogue curve: NIST's, if it has one."""
    params = _catalogue.find(curve)
    aliases = params.aliases if params else ()
    return next((alias for alias in aliases if re.fullmatch(r"[PKB]-\d+", alias)), curve)


def _resolve(name: str) -> str:
    params = _catalogue.find(name)
    if params is None:
        raise ToolError(f"unknown curve {name!r}; {_choices()}")
    if params.name not in nss.CURVES:
        raise ToolError(f"the NSS patches do not cover {params.name}; {_choices()}")
    return params.name


def _choices() -> str:
    return f"choose from {', '.join(map(label, nss.CURVES))}"
