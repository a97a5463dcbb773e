# SPDX-License-Identifier: MPL-2.0
"""The exceptions of the package. No message ever holds a key or a nonce."""


class Error(ValueError):
    """An input that ecfast cannot use."""

    __module__ = "ecfast"
    _at_the_shell: str | None = None


class InvalidKey(Error):
    """A key that is out of range or on another curve, or a key file that cannot be read."""

    __module__ = "ecfast"


class InvalidPoint(Error):
    """Coordinates or bytes that are not a point of the group."""

    __module__ = "ecfast"


class InvalidSignature(Error):
    """A signature that is malformed or does not match."""

    __module__ = "ecfast"


class UnknownCurve(Error):
    """A name that belongs to no built-in curve."""

    __module__ = "ecfast"


class ToolError(Error):
    """A failure of a command. The user sees its message as one plain line; the exit status is 2."""


def quoted(value: object) -> str:
    """Show in a message an argument that should have been a short string, whatever it is."""
    return repr(value[:100]) if isinstance(value, str) else f"of type {type(value).__name__}"


def advised(cause: str, in_python: str, at_the_shell: str, kind: type[Error] = InvalidKey) -> Error:
    """Make an error whose way forward depends on where the user is."""
    error = kind(f"{cause}: {in_python}")
    error._at_the_shell = f"{cause}: {at_the_shell}"
    return error


def for_the_shell(error: Error) -> str:
    return error._at_the_shell or str(error)
