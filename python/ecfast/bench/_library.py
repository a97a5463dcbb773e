# SPDX-License-Identifier: MPL-2.0
"""A library under test: a program that takes ecperf's options and prints ecperf's JSON."""

import json
import os
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ecfast import nss
from ecfast._base.errors import ToolError
from ecfast.bench._curves import IN_NSS, MONTGOMERY_IN_NSS, parameters, scheme

STOCK = "stock"
PATCHED = "patched"
CORE = "core"
GLV_ON = "glv-on"
GLV_OFF = "glv-off"

OPERATIONS = ("keygen", "derive", "sign", "verify")

_ECPERF_FORMAT = ("ecperf", 1)
_NO_SUCH_CURVE = 3

Json = dict[str, Any]


@dataclass(frozen=True)
class Library:
    """`id` names it in reports. If `home` is given, the code timed must be loaded from there.

    If `curves` is given, the library is timed on no other. It must have each of those, except for
    Ed25519, which older releases of NSS lack.
    """

    id: str
    program: Path
    environment: Mapping[str, str] | None = None
    home: Path | None = None
    operations: tuple[str, ...] = OPERATIONS
    curves: Sequence[str] | None = None

    def time(self, curve: str, iterations: int, *, cold: bool = False) -> Json | None:
        """Time the operations on one curve. Return None if the library lacks the curve."""
        if self.curves is not None and curve not in self.curves:
            return None
        finished = subprocess.run(
            self.command(curve, iterations, cold=cold),
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
        return self.read(curve, finished)

    def command(self, curve: str, iterations: int, *, cold: bool = False) -> list[str | Path]:
        options = ["-c", curve, "-i", str(iterations), "-o", ",".join(self.operations)]
        options += ["--cold"] * cold
        if self.id not in (STOCK, PATCHED):
            options += _peer_options(curve)
        return [self.program, "--json", *options]

    def read(self, curve: str, finished: "subprocess.CompletedProcess[bytes]") -> Json | None:
        """What that command found, or None if the library lacks the curve."""
        if finished.returncode == _NO_SUCH_CURVE and self._may_lack(curve):
            return None
        self.check_exit(curve, finished)
        run: Json = json.loads(os.fsdecode(finished.stdout))
        self._check_what_ran(curve, run)
        for result in run["results"]:
            result["curve"] = curve  # to ecperf, X25519 is curve25519
        return run

    def check_exit(self, subject: str, finished: "subprocess.CompletedProcess[bytes]") -> None:
        """Pass on what a program that failed said."""
        if finished.returncode != 0:
            reason = " ".join(os.fsdecode(finished.stderr).split())
            raise ToolError(
                f"timing {self.id} on {subject} failed: {reason or f'status {finished.returncode}'}"
            )

    def check_loaded(self, loaded: str | None) -> None:
        """Refuse a library that came from outside `home`."""
        if self.home and not (loaded and self.home.resolve() in Path(loaded).resolve().parents):
            raise ToolError(f"{self.id} NSS loaded {loaded}, which is not in {self.home}")

    def _may_lack(self, curve: str) -> bool:
        return self.curves is None or (self.id, curve) == (PATCHED, "Ed25519")

    def _check_what_ran(self, curve: str, run: Json) -> None:
        if (run["format"], run["version"]) != _ECPERF_FORMAT:
            raise ToolError(f"{self.program} writes a format that this ecfast cannot read")
        self.check_loaded(run["library"]["path"])
        # A series may leave X25519 and Ed25519 to NSS. The report then says so.
        must_be_ours = self.id == PATCHED and curve not in MONTGOMERY_IN_NSS
        if must_be_ours and any(result["backend"] == STOCK for result in run["results"]):
            raise ToolError(f"patched NSS ran NSS's own code for {curve}")


def _peer_options(curve: str) -> list[str]:
    """What peers/peer_main.c takes beyond ecperf's options."""
    c, options = parameters(curve), ["--scheme", scheme(curve)]
    if c.form == "weierstrass":
        numbers = (c.modulus, c.a, c.b, c.gx, c.gy, c.order, c.cofactor)
        options += ["--binary"] * (c.family == "binary")
        options += ["--numbers", ",".join(f"{number:x}" for number in numbers)]
    return options


def build_nss(release: str = "3.110", *, tls: bool = False) -> list[Library]:
    """Build ecperf on that release of NSS, stock and patched. `tls` adds libssl."""
    targets = ("ecperf", "ssl3") if tls else ("ecperf",)
    libraries = []
    for variant in (STOCK, PATCHED):
        folder = nss.build(release, stock=variant == STOCK, targets=targets)
        program = nss.program(folder, "ecperf")
        curves = IN_NSS if variant == PATCHED else None
        libraries.append(Library(variant, program, nss.environment(folder), folder, curves=curves))
    return libraries
