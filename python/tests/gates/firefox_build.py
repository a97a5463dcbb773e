# SPDX-License-Identifier: MPL-2.0
"""Builds patched NSS inside Firefox ESR's source, by Firefox's own `mach` and makefiles.

It needs what Firefox's configure wants: Clang 19 with its libclang and lld, Rust, cbindgen,
Node.js, NASM, m4, and the headers of GTK 3, X11-xcb, ALSA and PulseAudio. Nothing but NSS, NSPR and
SQLite is compiled.
"""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ecfast._hosts.tree import Tree
from ecfast._toolbox.cache import cache_dir, locked
from ecfast._toolbox.steps import run_step
from ecfast.nss._host import NSS
from ecfast.nss._releases import FIREFOX
from gates.nss_builds import JOBS

CLANG = "clang-19"
NEEDS = (CLANG, "clang++-19", "lld-19", "cargo", "cbindgen", "node", "nasm", "m4")
NOT_UNPACKED = ("testing/web-platform/tests", "js/src/tests/test262", "js/src/jit-test/tests")
OPTIONS = (
    *("--disable-bootstrap", "--without-wasm-sandboxed-libraries", "--disable-tests"),
    *("--disable-crashreporter", "--disable-updater", "--disable-webrtc", "--disable-dbus"),
    *("--disable-necko-wifi", "--disable-debug-symbols", "--enable-linker=lld-19"),
)

# Firefox folds by the target's system alone. This lets a Linux build do as the others do.
FOLDS_BY_SYSTEM = 'set_config("MOZ_FOLD_LIBS", fold_libs)'
FOLDS_BY_OPTION = """option("--enable-folding", help="Fold the libraries of NSS into one")
set_config("MOZ_FOLD_LIBS", True, when="--enable-folding")"""


@contextmanager
def patched_source() -> Iterator[Path]:
    """Yield the top of the source, which stays in the cache. Builds go beside it."""
    firefox = cache_dir("firefox", FIREFOX.version) / "firefox"
    with locked(firefox):
        if not firefox.exists():
            draft = firefox.with_name("unpacking")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir(parents=True)
            command = ["tar", "--extract", f"--file={FIREFOX.fetch()}", "--strip-components=1"]
            command += [f"--exclude=*/{path}" for path in NOT_UNPACKED]
            run_step("Unpacking Firefox", command, cwd=draft, log=draft.with_suffix(".log"))
            draft.rename(firefox)
        configure = firefox / "toolkit/moz.configure"
        if FOLDS_BY_SYSTEM in (text := configure.read_text()):
            configure.write_text(text.replace(FOLDS_BY_SYSTEM, FOLDS_BY_OPTION))
        Tree(NSS, firefox).apply("patched")
        yield firefox


def build(firefox: Path, *, folded: bool) -> Path:
    """Compile and link every library and program under security/nss. Return the object folder."""
    objects = firefox.with_name("folded" if folded else "separate")
    objects.mkdir(exist_ok=True)
    lines = [f"ac_add_options {option}" for option in (*OPTIONS, *["--enable-folding"] * folded)]
    lines += [f"mk_add_options MOZ_OBJDIR={objects}", f"CC={CLANG}", "CXX=clang++-19", ""]
    env = os.environ | {"MOZCONFIG": str(objects / "mozconfig"), "DISABLE_TELEMETRY": "1"}
    env |= {"MOZBUILD_STATE_PATH": str(firefox.with_name("state"))}
    env |= {"MACH_BUILD_PYTHON_NATIVE_PACKAGE_SOURCE": "none"}

    def run(title: str, *command: str | Path) -> None:
        log = objects / f"{title.split()[0].lower()}.log"
        run_step(f"{title} ({objects.name})", command, cwd=firefox, log=log, env=env)

    if not (objects / "root-deps.mk").exists():
        (objects / "mozconfig").write_text("\n".join(lines))
        run("Configuring Firefox", sys.executable, "mach", "configure")
    else:  # the series may have other files than when this folder was last used
        run("Updating the makefiles", sys.executable, "mach", "build-backend")
    make = ("make", JOBS, "-s", "-C", objects)
    run(
        "Exporting headers",
        *make,
        "mozilla-config.h",
        "install-dist_include",
        "install-dist_private",
    )
    run("Wrapping system headers", *make, "config/export", "build/export")
    listed = (objects / "root.mk").read_text()
    targets = set(re.findall(r"\bsecurity/(?:nss/\S+/)?target(?!\S)", listed))
    run("Building NSS", *make, *sorted(targets))
    return objects
