# SPDX-License-Identifier: MPL-2.0
"""The programs and headers that the tests use. Those that this machine lacks come from conda-forge.

They go to ecfast's cache, so this needs no root. So do the C library's symbols, from apt.
"""

import asyncio
import functools
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from ecfast import gost_engine
from ecfast._toolbox import apt, files
from ecfast._toolbox.cache import cache_dir, locked, made_once
from ecfast._toolbox.steps import step


class Package(NamedTuple):
    spec: str
    programs: tuple[str, ...]
    header: str | None = None
    libraries: tuple[str, ...] = ()


PACKAGES = (
    Package("bash", ("bash",)),
    Package("gzip", ("gzip",)),
    # The GOST engine needs OpenSSL 3, and the other tests expect what 3.0 answers.
    Package("openssl 3.0.*", ("openssl",), "openssl/core.h", ("libcrypto", "libssl")),
    Package("openssh", ("ssh-keygen",)),
    Package("patch", ("patch",)),
    Package("perl", ("perl", "prove")),
    Package("pkg-config", ("pkg-config",)),
    Package("tar", ("tar",)),
    Package("valgrind", ("valgrind",), "valgrind/memcheck.h"),
    Package("xz", ("xz",)),
)


def installed(spec, *constraints, platform=None):
    """Return the prefix of an environment with this one package and what it needs.

    `platform` is conda's name for another one than this machine's.
    """
    import rattler

    async def install():
        records = await rattler.solve(
            ["conda-forge"],
            [spec, *constraints],
            platforms=platform and [platform, "noarch"],
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        packages, target = cache_dir("tools", "packages"), platform and rattler.Platform(platform)
        await rattler.install(
            records, prefix, cache_dir=packages, platform=target, show_progress=False
        )

    prefix = cache_dir("tools") / re.sub(r"\W+", "-", f"{spec} {platform or ''}").strip("-")
    with locked(prefix):
        if not (prefix / "ready").exists():
            with step(f"Getting {spec} from conda-forge"):
                asyncio.run(install())
            (prefix / "ready").touch()
    return prefix


def _is_here(package):
    if not all(map(shutil.which, package.programs)):
        return False
    command = [*shlex.split(os.environ.get("CC") or "cc"), "-E", "-"]
    text = f"#include <{package.header}>".encode()
    return (
        not package.header
        or not subprocess.run(command, input=text, capture_output=True).returncode
    )


def _show(prefix, folder, names, *variables):
    """Put only these files on the search paths, so that the prefix hides nothing else."""
    shown = cache_dir("tools", prefix.name, f"{folder}-shown")
    with locked(shown):
        for name in names:
            if not (shown / name).is_symlink():
                (shown / name).symlink_to(prefix / folder / name)
    for variable in variables:
        os.environ[variable] = os.pathsep.join(filter(None, [str(shown), os.environ.get(variable)]))


def _provide_the_loaders_symbols():
    """Memcheck cannot start without those of the dynamic loader, which Debian ships apart."""
    if subprocess.run(["valgrind", "true"], capture_output=True).returncode == 0:
        return
    query = ["dpkg-query", "--show", "--showformat=${Version}\n", "libc6"]
    version = subprocess.check_output(query, text=True).split()[0]

    def fill(target):
        # Outside /usr/lib/debug, Valgrind looks under the loader's path, and not by build id.
        loaders = re.search(r" /(\S*)/ld-linux", Path("/proc/self/maps").read_text())[1]
        (target / loaders).mkdir(parents=True)
        with files.scratch_folder(target / "package") as work:
            apt.unpack_package(f"libc6-dbg={version}", work)
            for each in work.glob("files/usr/lib/debug/.build-id/*/*.debug"):
                each.rename(target / loaders / each.name)

    folder = made_once(cache_dir("tools") / f"libc6-dbg-{version}", fill)
    os.environ["VALGRIND_OPTS"] = f"--extra-debuginfo-path={folder}"


def provide():
    """Change this process's environment, so that it and its children find every package."""
    for package in (each for each in PACKAGES if not _is_here(each)):
        prefix = installed(package.spec)
        _show(prefix, "bin", package.programs, "PATH")
        if package.header:
            _show(
                prefix,
                "include",
                [Path(package.header).parent],
                "C_INCLUDE_PATH",
                "CPLUS_INCLUDE_PATH",
            )
        if package.libraries:
            names = [
                each.name for name in package.libraries for each in prefix.glob(f"lib/{name}.so*")
            ]
            _show(prefix, "lib", names, "LIBRARY_PATH", "LD_RUN_PATH")
            os.environ["OPENSSL_ROOT_DIR"] = str(prefix)  # for CMake
    _provide_the_loaders_symbols()


@functools.cache
def stock_engine():
    """The GOST engine as its makers release it, for `openssl -engine`."""
    return gost_engine.build(stock=True) / "gost.so"
