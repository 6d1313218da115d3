"""What the package raises. Each message is one line, and says what to do."""

from __future__ import annotations

import re

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def _escaped(found: re.Match[str]) -> str:
    code = ord(found[0])
    return f"\\x{code:02X}" if code < 0x100 else f"\\u{code:04X}"


def printable(text: str) -> str:
    """Makes another program's text safe for a terminal."""
    return _CONTROLS.sub(_escaped, text)


class HamletError(Exception):
    """Any of those below."""


class InputError(HamletError, ValueError):
    """A bad URL, loss rate, token or file."""


class CannotConnect(HamletError, ConnectionError):
    """No server of the right kind answers."""

    def __init__(self, message: str, nobody_listens: bool = False) -> None:
        super().__init__(message)
        self.nobody_listens = nobody_listens


class Refused(HamletError, ConnectionError):
    """The server would not give the agent a seat. `code` is the protocol's word for why."""

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code


class ConnectionLost(HamletError, ConnectionError):
    """The server went away without a farewell."""


class WrongTime(HamletError, RuntimeError):
    """A call that the object cannot take now, such as one after it was closed."""


class NativeLibraryError(HamletError, ImportError):
    """The native library, which the minds and the learning environments need, cannot be loaded."""
