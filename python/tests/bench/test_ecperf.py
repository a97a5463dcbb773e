# SPDX-License-Identifier: MPL-2.0
"""ecperf's command line and output."""

import ctypes
import itertools
import re
import subprocess
from pathlib import Path

import pytest

from bench.helpers import MEASURE, OPERATIONS, compile_shared, document, output, run
from ecfast import nss
from ecfast._base.sources import source_dir
from this_cpu import SWITCHES, WORK_OF, best_backend

SECG = ["secp256r1", "secp384r1", "secp521r1"]
OPERATIONS_OF_25519 = {"curve25519": ["keygen", "derive"], "ed25519": ["keygen", "sign", "verify"]}
NIST = [*SECG, *OPERATIONS_OF_25519]
ADDED = [curve for curve in nss.CURVES if curve not in SECG]
BOTH = ["freebl", "pkcs11"]


def distinct(results, key):
    return list(dict.fromkeys(result[key] for result in results))


@pytest.mark.parametrize(
    ("flags", "curves", "apis"),
    [
        ([], NIST, ["freebl"]),
        (["-n", "-f"], NIST, ["freebl"]),
        (["-s"], SECG, ["freebl"]),
        (["-S", "-P"], SECG, ["pkcs11"]),
        (["-sfp"], SECG, BOTH),
        (["-A"], NIST, BOTH),
        (["-a"], NIST, BOTH),
        (["-c", "p-384,NIST P-256", "-c", "SECP384R1"], ["secp384r1", "secp256r1"], ["freebl"]),
        (["-c", "Curve25519", "-s"], ["curve25519", *SECG], ["freebl"]),
        (["-c", "Ed25519,X25519", "-fp"], ["ed25519", "curve25519"], BOTH),
    ],
)
def test_flags_select_curves_and_apis(stock, flags, curves, apis):
    results = document(stock, "-i", "1", *flags)["results"]
    assert [(r["curve"], r["api"], r["operation"]) for r in results] == [
        (curve, api, operation)
        for curve in curves
        for api in apis
        for operation in OPERATIONS_OF_25519.get(curve, OPERATIONS)
    ]


def test_patched_nss_is_timed_on_every_curve_through_both_apis(patched):
    results = document(patched, "-A", "-i", "2", "-t", "2")["results"]
    timed = [(r["curve"], r["api"], r["operation"]) for r in results if "25519" not in r["curve"]]
    assert sorted(timed) == sorted(itertools.product(nss.CURVES, BOTH, OPERATIONS))


def test_a_group_skips_what_the_library_lacks_and_says_so(stock):
    finished = run(stock, "-i", "1", "-o", "keygen")
    assert finished.returncode == 0
    assert finished.stderr == "Skipping 12 curves that this NSS does not have\n"


@pytest.mark.parametrize("curve", ADDED)
def test_a_named_curve_that_the_library_lacks_is_an_error(stock, curve):
    finished = run(stock, "-c", f"P-256,{curve}", "-s")
    assert (finished.returncode, finished.stdout) == (3, "")
    assert finished.stderr.startswith("Error: this NSS does not have ")


def test_operations_can_be_selected(stock):
    results = document(stock, "-i", "1", "-c", "P-256", "-o", "verify,keygen")["results"]
    assert distinct(results, "operation") == ["keygen", "verify"]


def test_the_lines_of_the_original_ecperf_are_kept(stock):
    text = output(stock, "-i", "3", "-t", "2", "-f", "-p", "-c", "P-256,Curve25519")
    added = ("Library:", "Version:", "Path:", "Compiler:", "Counter:")
    added += ("back end:", "EC_NewKey", "median")
    kept = [line for line in text.splitlines() if not line.strip().startswith(added)]
    derive, sign, verify = (
        f"    {name:15} count:   6 sec: # op/sec: #"
        for name in ("ECDH_Derive", "ECDSA_Sign", "ECDSA_Verify")
    )
    expected = []
    for curve, lines in [
        ("NIST-P256", [derive, sign, "        ECDHE max rate = #", verify]),
        ("Curve25519", [derive]),
    ]:
        for api in BOTH:
            expected += [f"Testing {curve} using {api} implementation...", *lines, "... okay."]
    assert [re.sub(r" +\d+\.\d\d\b", " #", line) for line in kept] == expected


def test_text_names_the_counter_and_gives_each_median(stock):
    text = output(stock, "-i", "2", "-c", "P-256")
    counter = document(stock, "-i", "1", "-c", "Curve25519")["counter"]
    assert f"\nCounter: {counter['name']}\n" in text
    assert "\n    back end: stock\n" in text
    median = rf"count:.*\n +median {counter['unit']}: \d+ q1: \d+ q3: \d+ min: \d+\n"
    timed = re.findall(rf"(\w+) +{median}", text)
    assert timed == ["EC_NewKey", "ECDH_Derive", "ECDSA_Sign", "ECDSA_Verify"]


def test_text_names_the_calls_of_ed25519(stock):
    timed = re.findall(r"(\w+) +count:", output(stock, "-i", "1", "-c", "Ed25519"))
    assert timed == ["EC_NewKey", "ED_Sign", "ED_Verify"]


def test_a_good_run_passes_the_check_in_nss_own_suite(ecperfs):
    for library in ecperfs:
        finished = run(library, "-i", "1")
        assert finished.returncode == 0
        assert "failed" not in (finished.stdout + finished.stderr).lower()


def test_json(stock):
    report = document(stock, "-i", "5", "-t", "3", "-c", "P-256")
    library, counter, results = (report.pop(key) for key in ("library", "counter", "results"))
    assert report.pop("cold") is False
    assert report == {"format": "ecperf", "version": 1, "inputs": 32, "iterations": 5, "threads": 3}
    assert re.fullmatch(r"(GCC|Clang) \d.*", library.pop("compiler"))
    assert Path(library.pop("path")).samefile(stock.home / "dist/Release/lib/libfreeblpriv3.so")
    assert library == {"name": "NSS", "version": "3.110"}
    assert counter.keys() == {"name", "unit"}
    for result, operation in zip(results, OPERATIONS, strict=True):
        spread = [result.pop(key) for key in ("min", "q1", "median", "q3")]
        assert spread == sorted(spread)
        assert isinstance(result.pop("seconds"), float)
        assert result == {
            "curve": "secp256r1",
            "api": "freebl",
            "backend": "stock",
            "operation": operation,
            "count": 15,
        }


def test_json_holds_any_path(spied):
    path = document(spied, "-i", "1", "-c", "Curve25519")["library"]["path"]
    assert Path(path) == spied.program.with_name("libfreeblpriv3.so")


def test_the_back_end_follows_the_cpu_and_nss_switches(patched):
    for switch in (None, *SWITCHES):
        switches = {switch: "1"} if switch else {}
        results = document(patched, "-A", "-i", "1", **switches)["results"]
        assert {result["curve"] for result in results} == {*nss.CURVES, *OPERATIONS_OF_25519}
        for result in results:
            curve = "Curve25519" if result["curve"] in OPERATIONS_OF_25519 else result["curve"]
            assert result["backend"] == best_backend(curve, switch, WORK_OF[result["operation"]])


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        (["-i"], 2, "-i needs a value"),
        (["-f", "-t"], 2, "-t needs a value"),
        (["-c"], 2, "-c needs a value"),
        (["-x"], 2, "unknown option '-x'"),
        (["-fx"], 2, "unknown option '-fx'"),
        (["--jsn"], 2, "unknown option '--jsn'"),
        (["P-256"], 2, "unknown option 'P-256'"),
        (["-"], 2, "unknown option '-'"),
        ([""], 2, "unknown option ''"),
        *((["-i", n], 2, "-i takes a whole number") for n in ("0", "-1", "", "1e3", "9" * 30)),
        (["-t", "4097"], 2, "-t takes a whole number from 1 to 4096"),
        (["-t", "4096", "-i", "100000"], 2, "at most 100000000"),
        (["-o", "sign,hash"], 2, "not 'hash'"),
        (["-c", "P-256,P-25"], 3, "unknown curve 'P-25'. The curves are: secp256r1"),
        (["-c", ""], 3, "unknown curve ''"),
    ],
)
def test_a_bad_command_line_is_explained(stock, flags, status, message):
    finished = run(stock, *flags)
    assert (finished.returncode, finished.stdout) == (status, "")
    assert message in finished.stderr


@pytest.mark.parametrize("flag", ["-h", "--help"])
def test_help(stock, flag):
    assert output(stock, flag).startswith("Usage: ecperf")


def test_a_full_disk_is_a_failure(stock):
    command = [stock.program, "--json", "-i", "1", "-c", "Curve25519"]
    with Path("/dev/full").open("wb") as full:
        finished = subprocess.run(
            command, env=stock.environment, stdout=full, stderr=subprocess.PIPE, check=False
        )
    assert (finished.returncode, finished.stderr) == (1, b"Error: writing the results failed\n")


def test_quartiles(tmp_path):
    class Stats(ctypes.Structure):
        _fields_ = tuple((name, ctypes.c_uint64) for name in ("min", "q1", "median", "q3"))

    library = compile_shared(tmp_path / "stats.so", MEASURE / "ecperf_stats.c")
    summarize = ctypes.CDLL(str(library)).ecperf_summarize
    summarize.restype = Stats
    for samples, expected in [
        ([7], (7, 7, 7, 7)),
        ([9, 3], (3, 3, 3, 9)),
        ([5, 1, 4, 2, 3], (1, 2, 3, 4)),
        (range(100, 0, -1), (1, 25, 50, 75)),
        ([2**64 - 1, 2**32, 1, 2**63], (1, 1, 2**32, 2**63)),
    ]:
        array = (ctypes.c_uint64 * len(samples))(*samples)
        stats = summarize(array, ctypes.c_size_t(len(samples)))
        assert (stats.min, stats.q1, stats.median, stats.q3) == expected


@pytest.mark.parametrize("rules", ["ecperf_sources.gypi", "ecperf_sources.mn"])
def test_both_builds_list_every_source(rules):
    folder = source_dir("cmd_ecperf")
    listed = re.findall(r"\w+\.c\b", (folder / rules).read_text())
    assert listed == sorted(path.name for path in folder.rglob("*.c"))
