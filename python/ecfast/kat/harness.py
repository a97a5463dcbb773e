# SPDX-License-Identifier: MPL-2.0
"""ecfast's own harness for the TAP tests: `python -m ecfast.kat.harness`."""

import sys

from ecfast import Curve, _catalogue, gen
from ecfast._base.errors import Error, ToolError
from ecfast._catalogue import CurveParams
from ecfast.kat._answers import answer
from ecfast.kat._cases import OPERATIONS


def _load(name: str, oid: str, family: str, *numbers: str) -> Curve | CurveParams | None:
    """A Weierstrass curve that is not built in is generated and compiled here."""
    if family in ("montgomery", "edwards"):
        return _catalogue.find_montgomery(name)
    modulus, a, b, point, order, cofactor = numbers
    middle = len(point) // 2 + 1
    digits = {"a": a, "b": b, "gx": point[2:middle], "gy": point[middle:]}
    digits |= {"order": order, "cofactor": cofactor}
    m = int(modulus, 16)
    exponents = [bit for bit in range(m.bit_length()) if m >> bit & 1]
    field = {"p": m} if family == "prime" else {"polynomial": exponents}
    values = {key: int(text, 16) for key, text in digits.items()}
    return gen.load({"name": name, "oid": oid or None, **field, **values})


def _serve() -> None:
    curve = None
    for line in sys.stdin:
        operation, *words = ("" if word == "-" else word for word in line.split())
        if operation == "curve":
            curve = _load(*words)
            reply = "ok" if curve else "skip"
        elif operation == "vko-hash":
            # `gost.exchange` leaves the hash to its caller.
            reply = f"ok {words[0]}"
        elif curve and operation in OPERATIONS:
            output = answer(curve, operation, dict(zip(OPERATIONS[operation], words, strict=True)))
            reply = "refuse" if output is None else f"ok {output}"
        else:
            reply = "skip"
        print(reply, flush=True)


if __name__ == "__main__":
    try:
        _serve()
    except (Error, ToolError) as error:
        sys.exit(f"ecfast: {error}")
