# SPDX-License-Identifier: MPL-2.0
"""The added curves stay out of TLS until policy allows them, one use and one curve at a time."""

from functools import partial
from pathlib import Path

import pytest

from ecfast import nss
from nss import tls_mock
from nss.tls_mock import ACCEPTED, GROUPS
from nss.tools import RELEASE, Database, issue, s_client, s_server
from scope import sampled

P256 = "secp256r1"
each_added_curve = pytest.mark.parametrize("curve", sampled(nss.ADDED_CURVES))


def meet(database, *, exchange=P256, leaf=P256, options=""):
    """With -o, the client overrides every certificate error that an application can."""
    issue("server", leaf)
    return tls_mock.meet(partial(database.connect, options=f"-o {options}"), exchange)


@pytest.mark.parametrize("versions", ["tls1.2:tls1.2", "tls1.2:tls1.3"])
def test_the_hello_offers_the_groups_that_stock_does(database, stock, versions):
    ours = meet(database, options=f"-V {versions}")
    database.folder = stock
    assert meet(database, options=f"-V {versions}") == ours
    assert ours.answer == ACCEPTED
    assert GROUPS[P256] in ours.groups


@each_added_curve
def test_a_client_refuses_the_key_exchange_until_it_is_allowed(database, curve):
    database.set_policy(f"allow={curve}/cert-signature:ECC-MIN=160")
    before = meet(database, exchange=curve)
    assert before.answer == tls_mock.HANDSHAKE_FAILURE

    allowed = Database(database.folder, "allowed")
    allowed.set_policy(f"allow={curve}/ssl-key-exchange")
    assert meet(allowed, exchange=curve) == ([*before.groups, GROUPS[curve]], ACCEPTED)


@each_added_curve
def test_a_client_refuses_the_certificate_until_it_is_allowed(database, curve):
    database.set_policy(f"allow={curve}/ssl-key-exchange:ECC-MIN=160")
    assert meet(database, leaf=curve).answer == tls_mock.UNSUPPORTED_CERTIFICATE

    allowed = Database(database.folder, "allowed")
    allowed.set_policy(f"allow={curve}/cert-signature:ECC-MIN=160")
    assert meet(allowed, leaf=curve).answer == ACCEPTED


@each_added_curve
def test_a_client_with_no_policy_refuses_both(database, curve):
    assert meet(database, exchange=curve).answer == tls_mock.HANDSHAKE_FAILURE
    assert meet(database, leaf=curve).answer == tls_mock.UNSUPPORTED_CERTIFICATE


def test_a_client_refuses_an_allowed_group_that_it_did_not_offer(database):
    database.set_policy("allow=secp256k1")
    exchange = meet(database, exchange="secp256k1", options="-I P256")
    assert exchange == ([GROUPS[P256]], tls_mock.HANDSHAKE_FAILURE)


def test_a_small_curve_also_needs_a_lower_minimum_size(database):
    database.set_policy("allow=secp224r1")
    expected = ACCEPTED if RELEASE == "3.87.1" else tls_mock.INSUFFICIENT_SECURITY  # it has none
    assert meet(database, leaf="secp224r1").answer == expected


def test_a_server_picks_no_added_curve(database):
    issue("server", P256)
    database.adopt("server")
    with database.selfserv("-e server") as (port, _):
        session = s_client(port, "-tls1_2 -groups secp256k1:P-224:P-256 -CAfile server.pem")
    assert "Temp Key: ECDH, prime256v1," in session


def test_a_server_does_not_start_with_a_certificate_on_an_added_curve(database):
    issue("server", "secp256k1")
    database.adopt("server")
    with (
        pytest.raises(AssertionError, match="SSL_ConfigServerCert"),
        database.selfserv("-e server"),
    ):
        pass


@pytest.mark.parametrize(("curve", "welcome"), [(P256, True), ("secp256k1", False)])
def test_a_server_refuses_a_client_certificate_on_an_added_curve(database, curve, welcome):
    issue("server", P256)
    issue("client", curve, "server")
    database.adopt("server")
    database.trust("server")
    with database.selfserv("-e server -r -r") as (port, _):
        options = "-tls1_2 -groups P-256:secp256k1 -CAfile server.pem"
        session = s_client(port, f"{options} -cert client.pem -key client.key")
    assert ("HTTP/1.0 200 OK" in session) == welcome
    assert ("alert unsupported certificate" in session) != welcome


def test_a_client_does_not_send_a_certificate_on_an_added_curve(database):
    issue("server", P256)
    issue("client", "secp256k1", "server")
    database.trust("server")
    database.adopt("client")
    options = "-tls1_2 -groups P-256:secp256k1 -cert server.pem -key server.key -verify 1"
    with s_server(options) as (port, _):
        assert "no client certificate available" in database.connect(port, "-n client")
    assert "CN = client" not in Path("server.log").read_text()
