# SPDX-License-Identifier: MPL-2.0
"""Signs a JSON Web Token with ES256. It prints the token, and then the key set that verifies it."""

import base64
import json

import ecfast


def encoded(data: bytes) -> bytes:
    return base64.urlsafe_b64encode(data).rstrip(b"=")


def token(key: ecfast.PrivateKey, kid: str, claims: dict[str, object]) -> str:
    header = {"alg": "ES256", "typ": "JWT", "kid": kid}
    signed = b".".join(encoded(json.dumps(part).encode()) for part in (header, claims))
    return (signed + b"." + encoded(key.sign(signed, hash="sha256", format="raw"))).decode()


if __name__ == "__main__":
    signing_key = ecfast.PrivateKey.generate("P-256")
    print(token(signing_key, "first", {"sub": "example"}))
    print(json.dumps({"keys": [signing_key.public_key().to_jwk() | {"kid": "first"}]}))
