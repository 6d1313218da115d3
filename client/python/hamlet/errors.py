"""What the package raises. Each message is one line, and says what to do."""

import re

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Makes another program's text safe for a terminal."""
    return _CONTROLS.sub(lambda found: f"\\x{ord(found[0]):02X}", text)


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
