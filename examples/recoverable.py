# SPDX-License-Identifier: MPL-2.0
"""A signature on secp256k1 from which the signer's key can be recovered, in Ethereum's layout.

Ethereum's digest is Keccak-256, which hashlib lacks. Any 32 bytes serve here.
"""

import hashlib

from ecfast import PrivateKey, PublicKey


def sign(key: PrivateKey, digest: bytes) -> bytes:
    """Return r, s and the recovery id, in 65 bytes."""
    signature, recovery_id = key.sign_digest_recoverable(digest, format="raw", low_s=True)
    return signature + bytes([recovery_id])


def signer(signature: bytes, digest: bytes) -> PublicKey:
    """Almost any signature has a signer, so compare the result with a key that you trust."""
    [public] = PublicKey.recover_digest(
        "secp256k1", signature[:64], digest, format="raw", recovery_id=signature[64]
    )
    return public


if __name__ == "__main__":
    account, digest = PrivateKey.generate("secp256k1"), hashlib.sha256(b"a payment").digest()
    signature = sign(account, digest)
    print(signature.hex(), signer(signature, digest).to_bytes(compressed=True).hex())
