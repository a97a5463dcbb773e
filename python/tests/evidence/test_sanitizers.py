# SPDX-License-Identifier: MPL-2.0
"""ASan and UBSan find nothing, on good input to every function or on the fuzz targets' seeds."""

import subprocess

import pytest

from evidence import fuzzing
from evidence.build import FUNCTIONS, HERE, SANITIZERS, curves_of
from evidence.driver import ALL_SAMPLES, drive


@pytest.fixture
def driver(build, backend):
    """Its scratches have just the size that is declared for them."""
    wrapping = ["-Wl,--wrap=ecfast_with_scratch"]
    return build.driver(backend, SANITIZERS, wrapping, [HERE / "exact_scratch.c"])


def test_every_function_is_clean(driver, backend):
    results = drive([driver], "calls", backend, curves_of(backend), FUNCTIONS)
    assert all(calls == ALL_SAMPLES for (calls,) in results.values())


@pytest.mark.parametrize("backend", ["portable32"])
def test_a_scratch_that_is_too_small_is_flagged(driver, backend, capfd, monkeypatch):
    monkeypatch.setenv("TEST_SHORTFALL", "4")
    with pytest.raises(subprocess.CalledProcessError):
        drive([driver], "calls", backend, ["secp256r1"], ["ecdsa_verify_vartime"])
    assert "heap-buffer-overflow" in capfd.readouterr().err


def test_planted_overrun_of_one_byte_is_flagged(driver, backend, capfd):
    with pytest.raises(subprocess.CalledProcessError):
        drive([driver], "calls", backend, curves_of(backend)[:1], ["ecdh"], "overrun")
    assert "heap-buffer-overflow" in capfd.readouterr().err


@pytest.fixture(params=fuzzing.TARGETS)
def replay(request, build, tmp_path):
    seeds = 40 if request.param == "montgomery" else 400  # each of those makes a dozen calls

    def run(*link_flags):
        program = fuzzing.program(build, SANITIZERS, link_flags, [HERE / "fuzz_replay.c"])
        return subprocess.run(
            [program, *fuzzing.write_seeds(tmp_path, seeds)],
            env=fuzzing.environment(build, request.param, SANITIZERS),
            capture_output=True,
            text=True,
        )

    return run


def test_fuzz_target_passes_its_seeds(replay):
    result = replay()
    assert (result.returncode, result.stderr) == (0, "")


def test_fuzz_target_flags_a_core_that_accepts_everything(replay):
    assert "fuzz.c" in replay("-Wl,--wrap=ecfast_field_equal").stderr.partition("failed:")[0]
