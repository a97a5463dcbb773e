# SPDX-License-Identifier: MPL-2.0
"""OpenSSL's own tests give the same results with the provider as without it.

It downloads their source, and links them with the system's OpenSSL, and with conda-forge's 3.5 and
4. Our code must run. A case may fail on both sides, as when the source is of a later patch than the
library.
"""

import os
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pytest

from ecfast import openssl
from ecfast._hosts.sources import Tarball
from ecfast._toolbox.cache import cache_dir, made_once
from ecfast._toolbox.inventory import digest
from hosts.programs import environment, flags_for, traced
from kat.libraries import compile_c, system_openssl_source
from outside_tools import installed

SHA256 = {
    "3.5.9": "603f5602e2eef00d77fbd429d34dcd5822bb301757a1bc9cdb24c670f1eb859a",
    "4.0.2": "736b467530f916737b7031310ccb21d8218c6229e61e8e160cd1d3458cd543a8",
}
INTERNALS = Path(__file__).with_name("openssl_internals.c")
SITE = "https://github.com/openssl/openssl/releases/download"
INCLUDES = (
    ".",
    "apps/include",
    "test",
    "providers/common/include",
    "providers/implementations/include",
)
# What each program needs besides its own file. A release may lack some of these.
PARTS = {
    "evp_test": (),
    "evp_extra_test": (
        "test/fake_rsaprov.c",
        "test/fake_pipelineprov.c",
        "test/helpers/predefined_d*.c",
    ),
    "evp_pkey_provided_test": ("crypto/bn/bn_dh.c",),
    "ecdsatest": (),
    "ssl_test": ("test/helpers/ssl_test_ctx.c", "test/helpers/handshake*.c"),
}
# On OpenSSL 4 the provider leaves EC alone in a program that can make an EC_KEY_METHOD. So only
# this copy of the program can, and it alone need not run our code.
WITH_METHODS = "evp_extra_test_with_methods"
# docs/openssl.md lists this one. The call fails with an error either way, but returns 0 and not -2.
UNAVOIDABLE = {("evp_extra_test", "test_EVP_PKEY_sign_init_mismatched_key_alg")}
SETTINGS = """\
openssl_conf = start
start::providers = providers
providers::default = on
providers::legacy = on
on::activate = 1
"""


def programs_from(source, prefix, version):
    """A folder with the programs, and with the source that has their data."""

    def build(folder):
        source.unpack(folder)
        tree = folder / source.project
        for command in (["perl", "Configure"], ["make", "build_generated"]):
            subprocess.run(command, cwd=tree, check=True, capture_output=True)
        listed = (tree / "test/build.info").read_text().partition("SOURCE[libtestutil.a]=")[2]
        support = [f"test/{x}" for x in re.findall(r"testutil/\w+\.c", listed.partition("$")[0])]
        # The library's own public headers come first, since they say what it was built with.
        flags = ["-w", *flags_for(prefix), *(f"-I{x}" for x in INCLUDES), "-idirafter", "include"]
        shared = [*support, "apps/lib/opt.c", INTERNALS]
        objects = [
            compile_c(folder / f"{Path(each).stem}.o", *flags, "-c", each, cwd=tree)
            for each in shared
        ]
        subprocess.run(["ar", "rcs", folder / "support.a", *objects], check=True)
        for name, patterns in PARTS.items():
            parts = [path for pattern in patterns for path in tree.glob(pattern)]
            parts += [f"test/{name}.c", folder / "support.a", "-lssl", "-lcrypto"]
            compile_c(folder / name, *flags, "-DEC_KEY_METHOD_new=no_method", *parts, cwd=tree)
            if name == "evp_extra_test":
                compile_c(folder / WITH_METHODS, *flags, *parts, cwd=tree)

    recipe = digest(Path(__file__).read_bytes() + INTERNALS.read_bytes())[:8]
    return made_once(cache_dir("peers") / f"openssl-{source.version}-on-{version}-{recipe}", build)


def runs_of(folder, tree):
    """Each program's lists of arguments. SETTINGS stands for the file of settings."""
    data = tree / "test/recipes/30-test_evp_data"
    kinds = ("evppkey_ec*.txt", "evppkey_sm2*.txt", "evppkey_mismatch*.txt", "evppkey_mlx*.txt")
    # A test of a fault that the library still has may crash, so each of these runs alone.
    listed = subprocess.run([folder / "evp_extra_test", "-list"], capture_output=True, text=True)
    extras = re.findall(r"\d+ - (\w+)", listed.stdout + listed.stderr)
    return {
        "evp_test": [["-config", "SETTINGS", x] for kind in kinds for x in sorted(data.glob(kind))],
        "evp_extra_test": [["-test", name] for name in extras],
        WITH_METHODS: [["-test", name] for name in extras],
        "evp_pkey_provided_test": [[tree / "test/recipes/30-test_evp_pkey_provided"]],
        "ecdsatest": [[]],
        "ssl_test": [[path, "none"] for path in sorted(tree.glob("test/ssl-tests/*.cnf"))],
    }


def results_of(command, tree, settings):
    """The result of each case, and the operations that our code did."""
    env = environment(None) | {
        "OPENSSL_CONF": str(settings),
        "ECFAST_TRACE": "1",
        "EVP_TEST_EXTENDED": "1",
        "TEST_CERTS_DIR": str(tree / "test/certs"),
        "CTLOG_FILE": str(tree / "test/ct/log_list.cnf"),
    }
    words = [settings if word == "SETTINGS" else word for word in command]
    with tempfile.TemporaryDirectory() as scratch:
        done = subprocess.run(
            words, env=env, cwd=scratch, capture_output=True, text=True, errors="replace"
        )
    cases = re.findall(r"^ *((?:not )?ok \d+ - .*)", done.stdout, re.MULTILINE)
    # One case of evp_test is a whole file, whose own counts and failures come as comments.
    comments = r"Completed \d+ tests with .*|\S+\.txt:\d+: .*"
    cases += re.findall(comments, done.stdout + done.stderr)
    return [*cases, f"status {done.returncode}"], traced(done.stderr)


class Setting(NamedTuple):
    folder: Path
    tree: Path
    stock: Path  # a file of settings
    ours: Path


@pytest.fixture(scope="module")
def setting(release, tmp_path_factory):
    if release == "system":
        source, prefix = system_openssl_source(), None
    else:
        source = Tarball("openssl", release, SHA256[release], f"{SITE}/openssl-{release}")
        prefix = installed(f"openssl {release.rpartition('.')[0]}.*")
    (stock := tmp_path_factory.mktemp("settings") / "stock.cnf").write_text(SETTINGS)
    ours = openssl.build(prefix=prefix, config=stock) / "openssl.cnf"
    version = openssl.status(prefix=prefix, config=ours).openssl.split()[1]
    folder = programs_from(source, prefix, version)
    return Setting(folder, folder / source.project, stock, ours)


@pytest.mark.parametrize("program", [*PARTS, WITH_METHODS])
@pytest.mark.over(release=["system", *SHA256], sample=["4.0.2"])
def test_each_case_has_the_same_result(setting, program, note):
    cases, failing, differences, operations = 0, 0, [], set()
    for arguments in runs_of(setting.folder, setting.tree)[program]:
        run = partial(results_of, [setting.folder / program, *arguments], setting.tree)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            (before, _), (after, ran) = pool.map(run, (setting.stock, setting.ours))
        counted = re.findall(r"Completed (\d+) tests with (\d+) errors", "\n".join(before))
        lines = [(1, line.startswith("not ok")) for line in before if " - " in line]
        cases += sum(int(each[0]) for each in counted or lines)
        failing += sum(int(each[1]) for each in counted or lines)
        operations |= ran
        if before != after and (program, *arguments[-1:]) not in UNAVOIDABLE:
            changed = [line for line in after if line not in before] or ["some cases are gone"]
            differences += [f"{Path(*arguments[-1:]).name}: {line}" for line in changed]
    note(f"{setting.folder.name}, {program}: {cases} cases, of which {failing} fail without us")
    assert differences == []
    assert operations or program == WITH_METHODS
    assert failing < cases / 4
