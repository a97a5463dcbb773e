# SPDX-License-Identifier: MPL-2.0
"""The peers that are built from source. Each comes inside a Rust crate; no Rust is compiled."""

import json
import os
import platform
import shutil
from dataclasses import dataclass
from pathlib import Path

from ecfast._base.errors import ToolError
from ecfast._toolbox import files
from ecfast._toolbox.cache import cache_dir, made_once
from ecfast._toolbox.steps import run_step
from ecfast._toolbox.toolchain import Toolchain
from ecfast.bench._timer import log_file

_MANIFEST = """\
[package]
name = "fetch"
version = "0.0.0"
edition = "2021"

[lib]
path = "unused.rs"

[dependencies]
{crate.name} = "={crate.version}"

[workspace]
"""


@dataclass(frozen=True)
class Crate:
    """A crate whose folder `source` is a CMake project with a static library called `target`."""

    name: str
    version: str
    sha256: str
    source: str
    target: str
    options: tuple[str, ...]

    def build(self) -> list[str]:
        """Build the library unless the cache has it. Return the compiler arguments that use it."""
        toolchain = Toolchain.detect()
        folder = cache_dir("peers") / f"{self.name}-{self.version}-{toolchain.fingerprint}"
        made_once(folder, lambda partial: self._fill(partial, toolchain))
        return [f"-I{folder / 'include'}", str(folder / self._archive), "-pthread"]

    def parts(self, *paths: str) -> Path:
        """Return a folder in the cache with these folders of the source, by their last names."""

        def fill(folder: Path) -> None:
            with files.scratch_folder(folder / "work") as work:
                source = self._fetch(work)
                for path in paths:
                    (source / path).rename(folder / Path(path).name)

        return made_once(cache_dir("peers") / f"{self.name}-{self.version}-parts", fill)

    @property
    def _archive(self) -> str:
        return f"lib{self.target}.a"

    def _fill(self, folder: Path, toolchain: Toolchain) -> None:
        if missing := [tool for tool in ("cargo", "cmake") if not shutil.which(tool)]:
            raise ToolError(
                f"--peers needs {' and '.join(missing)} on PATH: "
                "cargo fetches the peers' source, and cmake builds it"
            )
        work = folder / "work"
        work.mkdir()
        source = self._fetch(work)
        configure = ["-S", str(source), "-B", "build", "-DCMAKE_BUILD_TYPE=Release"]
        configure += ["-DBUILD_SHARED_LIBS=OFF", *self.options]
        build = ["--build", "build", "--target", self.target, f"-j{os.cpu_count() or 1}"]
        for verb, arguments in (("Configuring", configure), ("Building", build)):
            run_step(
                f"{verb} {self.name}",
                ["cmake", *arguments],
                cwd=work,
                log=log_file(f"{self.name}-{verb.lower()}"),
                env=toolchain.environment(),
            )
        next((work / "build").rglob(self._archive)).rename(folder / self._archive)
        (source / "include").rename(folder / "include")
        shutil.rmtree(work)

    def _fetch(self, work: Path) -> Path:
        """Have cargo get the crate from whichever registry it is set to."""
        files.write(work / "Cargo.toml", _MANIFEST.format(crate=self).encode())
        command = ["cargo", "vendor", "--respect-source-config", "crates"]
        run_step(f"Fetching {self.name}", command, cwd=work, log=log_file(f"{self.name}-fetching"))
        crate = work / "crates" / self.name
        # cargo has checked the archive against this value, which came from the registry.
        if json.loads((crate / ".cargo-checksum.json").read_bytes())["package"] != self.sha256:
            raise ToolError(f"the {self.name} {self.version} that cargo got has the wrong SHA-256")
        return crate / self.source


AWS_LC = Crate(
    name="aws-lc-sys",
    version="0.48.0",
    sha256="82ec955e13eec806cd038e664fd67b891ed5df90d973b525ce6b61464f0e2563",
    source="aws-lc",
    target="crypto",
    # The crate holds the assembly that Go and Perl would generate.
    options=(
        "-DBUILD_LIBSSL=OFF",
        "-DBUILD_TESTING=OFF",
        "-DBUILD_TOOL=OFF",
        "-DDISABLE_GO=ON",
        "-DDISABLE_PERL=ON",
    ),
)

# The other libraries pick code for this CPU at run time; libsecp256k1 has to be compiled for it.
# With AVX-512 on, GCC 12 has too few registers left for its inline assembly.
_THIS_CPU = "-march=native -mno-avx512f" if platform.machine() == "x86_64" else ""

# peers/libsecp256k1.c names the release inside this crate, and the prefix of its symbols.
LIBSECP256K1 = Crate(
    name="secp256k1-sys",
    version="0.14.1",
    sha256="f6b2992d4a3cd244539a7d5d0966aadbe5ca7fb868a5d7e38c29499b9e709bbd",
    source="depend/secp256k1",
    target="secp256k1",
    options=(
        f"-DSECP256K1_APPEND_CFLAGS={_THIS_CPU}",
        "-DSECP256K1_BUILD_BENCHMARK=OFF",
        "-DSECP256K1_BUILD_EXHAUSTIVE_TESTS=OFF",
        "-DSECP256K1_BUILD_TESTS=OFF",
        "-DSECP256K1_INSTALL=OFF",
        "-DSECP256K1_VALGRIND=OFF",
    ),
)
