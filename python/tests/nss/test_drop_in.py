# SPDX-License-Identifier: MPL-2.0
"""Stock and patched freebl give the same status, error code and output for the same call."""

import pytest

from ecfast import nss
from ecfast.nss._suites import MODES
from nss.drivers import der_of_curve
from nss.odd_inputs import FAMILIES, OddInputs
from nss.reference import Reference
from this_cpu import SWITCHES, best_backend


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.__name__)
@pytest.mark.parametrize("curve", nss.NIST_CURVES)
def test_same_answers_to_odd_inputs(freebl, stock, patched, curve, family):
    cases = list(family(OddInputs(Reference(curve))))
    oid = der_of_curve(curve)
    calls = [(operation, oid, *items) for _, operation, *items in cases]
    assert freebl.ask(stock, [("backend", oid)])[0].text == "stock"
    expected = freebl.ask(stock, calls)

    assert {answer.status for answer in expected} == {0, -1}, "both sides of the family's edge"
    for case, answer in zip(cases, expected, strict=True):
        assert case[0] in (None, answer.status == 0), case

    for switches in MODES.values():
        answers = freebl.ask(patched, calls, switches)
        for case, answer, wanted in zip(cases, answers, expected, strict=True):
            assert answer == wanted, case


@pytest.mark.parametrize("curve", nss.CURVES)
def test_the_cpu_and_nss_switches_choose_the_back_end(freebl, patched, curve):
    def backend(*names):
        [answer] = freebl.ask(
            patched, [("backend", der_of_curve(curve))], dict.fromkeys(names, "1")
        )
        return answer.text

    assert backend() == best_backend(curve)
    for switch in SWITCHES:
        assert backend(switch) == best_backend(curve, switch)
    assert backend(*MODES["portable"]).startswith("portable")


def test_patched_freebl_holds_none_of_the_code_that_it_replaces(stock, patched):
    for folder, present in ((stock, True), (patched, False)):
        library = (folder / "dist/Release/lib/libfreeblpriv3.so").read_bytes()
        for bits in (256, 384, 521):
            assert (b"Hacl_P%d_dh_responder" % bits in library) == present
