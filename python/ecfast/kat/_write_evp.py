# SPDX-License-Identifier: MPL-2.0
"""A data file for OpenSSL's evp_test.

evp_test must load every key, cannot be given a nonce, and has no GOST. So the cases with a flawed
key or point, and those of GOST and VKO, are left out, and a signing case becomes a check of its
signature under its private key. OpenSSL 3.0 also has no contexts and no prehashing for EdDSA.
"""

from collections.abc import Sequence

from ecfast._base.algorithms import Algorithm
from ecfast._base.errors import Error
from ecfast._catalogue import CurveParams
from ecfast._schemes import signature_forms
from ecfast.kat import _der
from ecfast.kat._cases import (
    SMALL_ORDER_PART,
    Case,
    Encoding,
    Suite,
    algorithm_of,
    is_montgomery,
    is_sm2,
    one_line,
)


class _File:
    """Stanzas, with each key ahead of its first use."""

    def __init__(self) -> None:
        self.stanzas: list[str] = []
        self._names: dict[str, str] = {}

    def private(self, curve: CurveParams, key: str) -> str:
        return self._name("PrivateKey", _der.write_private_key(curve, key))

    def public(self, curve: CurveParams, point: str) -> str:
        return self._name("PublicKey", _der.write_public_key(curve, point))

    def octet_private(self, algorithm: Algorithm, key: str) -> str:
        return self._name("PrivateKey", _der.write_octet_private_key(algorithm.oid, key))

    def octet_public(self, algorithm: Algorithm, point: str) -> str:
        return self._name("PublicKey", _der.write_octet_public_key(algorithm.oid, point))

    def _name(self, kind: str, pem: str) -> str:
        if pem not in self._names:
            self._names[pem] = f"KEY_{len(self._names) + 1}"
            self.stanzas.append(f"{kind} = {self._names[pem]}\n{pem}")
        return self._names[pem]


def write(suites: Sequence[Suite]) -> str:
    file, written = _File(), 0
    for suite in suites:
        file.stanzas.append(f"Title = {one_line(suite.curve.name)}\n")
        for case in suite.cases:
            if fields := _fields(file, suite.curve, case):
                lines = "".join(f"{name} = {value}\n" for name, value in fields.items() if value)
                file.stanzas.append(f"# {case.operation}: {one_line(case.name)}\n{lines}")
                written += 1
    if not written:
        raise Error("evp_test can express none of these cases")
    total = sum(len(suite.cases) for suite in suites)
    head = f"# From `ecfast kat`: the {written} of {total} cases that evp_test can express.\n"
    return "\n".join([head, *file.stanzas])


def _fields(file: _File, curve: CurveParams, case: Case) -> dict[str, str | None]:
    """One test's lines, where None is no line; or nothing."""
    scheme = case.operation.partition("-")[0]
    if case.flaw in ("key", "point"):
        return {}
    if is_montgomery(case.operation) or curve.form != "weierstrass":
        algorithm = algorithm_of(curve, case.operation)
        return _montgomery(file, algorithm, case) if algorithm else {}
    # OpenSSL 3.0 decompresses these with the default context's generator, which evp_test removes.
    if curve.family == "binary" and case.inputs.get("point", "").startswith(("02", "03")):
        return {}
    if case.operation == "public-key" and case.output:
        key, public = file.private(curve, case.inputs["key"]), file.public(curve, case.output)
        return {"PrivPubKeyPair": f"{key}:{public}"}
    # To OpenSSL, a key on the SM2 curve is for SM2 alone.
    if scheme in ("ecdh", "validate") and not is_sm2(curve):
        return _derive(file, curve, case)
    if scheme == ("sm2" if is_sm2(curve) else "ecdsa") and case.flaw != "subgroup":
        return _verify(file, curve, case)
    return {}


def _montgomery(file: _File, algorithm: Algorithm, case: Case) -> dict[str, str | None]:
    inputs = case.inputs
    keys = [inputs[each] for each in ("key", "point") if each in inputs]
    if inputs.get("context") or any(len(each) != 2 * algorithm.key_bytes for each in keys):
        return {}
    # OpenSSL's Ed448 ignores these parts, and refuses some points of small order.
    if algorithm.name == "Ed448" and case.name.startswith(SMALL_ORDER_PART):
        return {}
    if case.flaw and case.output is not None:  # evp_test cannot allow both answers
        return {}
    message = inputs.get("message") or '""'
    match case.operation:
        case "xdh-public-key" | "eddsa-public-key" if case.output:
            key = file.octet_private(algorithm, inputs["key"])
            return {"PrivPubKeyPair": f"{key}:{file.octet_public(algorithm, case.output)}"}
        case "xdh":
            return {
                "Derive": file.octet_private(algorithm, inputs["key"]),
                "PeerKey": file.octet_public(algorithm, inputs["point"]),
                "SharedSecret": case.output,
                "Result": None if case.output else "DERIVE_ERROR",
            }
        case "eddsa-sign":
            return {
                "OneShotDigestSign": "NULL",
                "Key": file.octet_private(algorithm, inputs["key"]),
                "Input": message,
                "Output": case.output,
            }
        case "eddsa-verify":
            return {
                "OneShotDigestVerify": "NULL",
                "Key": file.octet_public(algorithm, inputs["point"]),
                "Input": message,
                "Output": inputs["signature"] or '""',
                "Result": "VERIFY_ERROR" if case.flaw else None,
            }
    return {}


def _derive(file: _File, curve: CurveParams, case: Case) -> dict[str, str | None]:
    hex, point, secret = Encoding(curve), case.inputs["point"], case.output
    if case.operation == "validate" and secret is not None:
        # With the key 1, the secret is the peer's own x.
        secret = point[2 : 2 + 2 * hex.field_bytes]
    # Cofactor ECDH must be safe with no check of the peer's order.
    cofactor = case.operation == "ecdh-cofactor"
    refusal = "DERIVE_ERROR" if cofactor else "DERIVE_SET_PEER_ERROR"
    return {
        "Derive": file.private(curve, case.inputs.get("key", hex.scalars(1))),
        "PeerKey" if cofactor else "PeerKeyValidate": file.public(curve, point),
        "Ctrl": "ecdh_cofactor_mode:1" if cofactor else None,
        "SharedSecret": secret,
        "Result": refusal if secret is None else None,
    }


def _verify(file: _File, curve: CurveParams, case: Case) -> dict[str, str | None]:
    inputs = case.inputs
    if "key" in inputs:
        key, signature = file.private(curve, inputs["key"]), case.output or ""
    else:
        key, signature = file.public(curve, inputs["point"]), inputs["signature"]
    fields: dict[str, str | None] = {"Verify": key}
    if "digest" not in inputs:
        fields = {"DigestVerify": inputs.get("hash", "sm3").upper(), "Key": key}
    return fields | {
        "Ctrl": f"hexdistid:{inputs['id']}" if inputs.get("id") else None,
        "Input": inputs.get("digest") or inputs.get("message") or '""',
        "Output": signature_forms.encode(bytes.fromhex(signature), "der").hex(),
        "Result": "VERIFY_ERROR" if case.flaw else None,
    }
