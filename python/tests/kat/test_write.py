# SPDX-License-Identifier: MPL-2.0
"""JSON, the gtests' header, and what the TAP script makes of a harness that misbehaves."""

import dataclasses

import pytest

import ecfast
from ecfast import kat, nss
from ecfast._base.sources import source_dir
from kat.libraries import ECFAST, made, prove, run_evp_test
from kat.published import RFC_6979, published


def test_json_reads_back(tmp_path):
    own = dataclasses.replace(made("secp112r2").curve, name="my curve", oid=None)
    suites = [made("SM2"), made("sect163k1"), kat.Suite(own, made("secp112r2").cases)]
    (tmp_path / "vectors.json").write_text(kat.write(suites))
    assert kat.read(tmp_path / "vectors.json") == suites


@pytest.mark.long
def test_the_gtests_header_is_what_sage_gives():
    """To write it again: ecfast kat --format gtest > gtests/freebl_gtest/ecfast_vectors.h"""
    committed = source_dir("gtests") / "freebl_gtest" / "ecfast_vectors.h"
    assert committed.read_text() == kat.write(map(made, nss.CURVES), "gtest")


def test_a_format_that_cannot_hold_the_cases_says_so():
    with pytest.raises(ecfast.Error, match="the gtests need the cases that"):
        kat.write(kat.read(published(RFC_6979)), "gtest")
    with pytest.raises(ecfast.Error, match="can express none"):
        kat.write([kat.Suite(made("SM2").curve, ())], "evp")
    with pytest.raises(ecfast.Error, match="unknown format 'xml'"):
        kat.write([], "xml")


def test_a_name_stays_a_name(tmp_path):
    suite = made("secp160r1")
    right = dataclasses.replace(suite.cases[0], name="a\n\nResult = X\tb é # TODO")
    wrong = dataclasses.replace(right, output="00")
    result = prove(tmp_path, [kat.Suite(suite.curve, (right, wrong))], ECFAST)
    assert (result.passed, len(result.ran), len(result.failed)) == (False, 2, 1)
    text = kat.write([kat.Suite(suite.curve, (right,))], "evp")
    assert run_evp_test(tmp_path, text) == (True, 1, 0, 0)


def replying(reply, status=0):
    """A harness that takes every curve, and has one reply to all else."""
    loop = f'while read -r op rest; do [ "$op" = curve ] && echo ok || echo {reply}; done'
    return "sh", "-c", f"{loop}; exit {status}"


@pytest.mark.parametrize(
    ("harness", "complaint"),
    [
        (replying("skip"), "the harness skipped them all"),
        (replying("refuse"), "failed: secp160r1 public-key: key 1\n"),
        (replying("ok"), "failed: secp160r1 validate: the identity\n"),
        (replying("error"), "failed: secp160r1 validate: the identity\n"),
        (replying("skip", 3), "failed: the harness ended well"),
        (["true"], "ended without a reply"),
        (["./absent harness"], "cannot run ./absent harness"),
        ([], "name the harness"),
    ],
)
def test_a_bad_harness_fails(tmp_path, harness, complaint):
    result = prove(tmp_path, [made("secp160r1")], harness)
    assert not result.passed
    assert complaint in result.output
