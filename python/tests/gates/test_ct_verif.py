# SPDX-License-Identifier: MPL-2.0
"""Under Memcheck, freebl branches on no secret when built as `build.sh --ct-verif` builds it."""

import pytest

from ecfast import _catalogue, nss
from ecfast.nss._host import NSS
from gates.freebl_probe import Probe
from scope import sampled

pytestmark = pytest.mark.over(release=["3.110"])

OPERATIONS = {
    **dict.fromkeys(
        sampled(nss.CURVES), ("keygen", "keygen-seed", "derive", "sign-key", "sign-nonce")
    ),
    "X25519": ("keygen", "keygen-seed", "derive"),
    "Ed25519": ("keygen", "keygen-seed", "sign-key"),
}


@pytest.fixture(scope="module")
def reports(release, tmp_path_factory):
    """Gives the count of Memcheck's reports on one call, and its log."""
    build, folder = nss.build(release, targets=(), ct_verif=True), tmp_path_factory.mktemp("probe")
    # Valgrind hides ADX and dies on some AVX encodings. The tests cover those back ends.
    wrapper = ["env", "NSS_DISABLE_AVX2=1", "NSS_DISABLE_ARM_NEON=1"]
    wrapper += ["valgrind", "--error-limit=no", f"--log-file={folder / 'log'}"]
    probe = Probe(build, folder, wrapper)

    def of_one_call(curve, operation, planted):
        secret = (_catalogue.require(curve).order if curve in nss.CURVES else 2**256) // 3
        return probe.run(curve, operation, [secret], planted).reports, (folder / "log").read_text()

    return of_one_call


def cases(release, curves):
    lacking = "Ed25519" if NSS.release(release).generation == "ecgroup" else None
    return [(curve, each) for curve in curves if curve != lacking for each in OPERATIONS[curve]]


def test_freebl_is_clean(reports, release):
    for curve, operation in cases(release, OPERATIONS):
        count, log = reports(curve, operation, planted=False)
        assert count == 0, f"{curve} {operation}\n{log}"


def test_each_planted_leak_shows(reports, release):
    for curve, operation in cases(release, ["secp256r1", "X25519", "Ed25519"]):
        assert reports(curve, operation, planted=True)[0] > 0, (curve, operation)
