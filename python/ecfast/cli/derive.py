# SPDX-License-Identifier: MPL-2.0
"""`ecfast derive`: agree on a secret."""

import argparse

from ecfast import PublicKey, eddsa, gost, xdh
from ecfast._base.errors import ToolError
from ecfast.cli import _files, _keys, _options


def register(subparsers: _options.Subparsers) -> None:
    """Add the command."""
    parser = _options.add_command(
        subparsers, "derive", _run, "agree on a secret by ECDH, X25519, X448 or VKO"
    )
    _options.add_key(parser, "your private key")
    parser.add_argument(
        "-p",
        "--peer",
        default="-",
        metavar="FILE",
        help="the peer's public key or certificate (default: stdin)",
    )
    parser.add_argument("--cofactor", action="store_true", help="also multiply by the cofactor")
    parser.add_argument("--peer-kid", metavar="KID", help="as --kid, for the peer's key")
    parser.add_argument(
        "--scheme", choices=["ecdh", "gost"], help="gost is VKO, of RFC 7836 (default: ecdh)"
    )
    parser.add_argument(
        "--ukm",
        type=_options.from_hex,
        metavar="HEX",
        help="VKO's number, little-endian (default: 01)",
    )
    parser.add_argument("--hash", help="VKO's hash (default: streebog256)")
    _options.add_encoding(parser)
    _options.add_output(parser)


def _run(arguments: argparse.Namespace) -> int:
    """Write the shared secret. Unless it is VKO's, pass it through a key-derivation function."""
    inputs = *_keys.inputs(arguments), arguments.peer
    _files.check_files(*inputs, out=arguments.out, force=arguments.force)
    secret = _exchange(arguments)
    data = _files.encoded(secret, arguments.encoding, arguments.out)
    _files.write(arguments.out, data, force=arguments.force, secret=True)
    return 0


def _exchange(arguments: argparse.Namespace) -> bytes:
    if arguments.scheme != "gost" and (arguments.ukm, arguments.hash) != (None, None):
        raise ToolError("--ukm and --hash are for --scheme gost only")
    key = _keys.private_key(arguments)
    if isinstance(key, eddsa.PrivateKey):
        raise ToolError(f"an {key.algorithm} key only signs; X25519 and X448 agree on secrets")
    if isinstance(key, xdh.PrivateKey):
        _keys.refuse_options(arguments, key.algorithm, "--cofactor", "--scheme")
        peer = _keys.peer_key(arguments.peer, key._algorithm, arguments.peer_kid)
        assert isinstance(peer, xdh.PublicKey)
        with _files.about(arguments.peer):
            return key.exchange(peer)
    peer = _keys.peer_key(arguments.peer, key.curve, arguments.peer_kid)
    assert isinstance(peer, PublicKey)
    if arguments.scheme == "gost":
        ukm = b"\x01" if arguments.ukm is None else arguments.ukm
        return gost.vko(key, peer, ukm, hash=arguments.hash)
    return key.exchange(peer, cofactor=arguments.cofactor)
