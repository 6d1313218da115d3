"""A connection in the native text dialect. It needs nothing beyond the standard library."""

from __future__ import annotations

import collections
import socket
import time
from typing import Protocol

from ..errors import ConnectionLost
from ..messages import AgentMessage, ServerMessage
from .connection import (GREETING_TIMEOUT, LONGEST_WAIT, Url, cannot_connect, cannot_read,
                         open_socket, wrong_port)
from .lines import ServerDecoder, encode

_MOST_LINE_BYTES = 1 << 20


class Stream(Protocol):
    """What carries the lines."""

    def write(self, data: bytes) -> None:
        """Whole lines. A failure shows in read()."""

    def read(self) -> bytes | None:
        """Empty at the end, and None if nothing came for a while. Raises ConnectionLost."""

    def close(self) -> None:
        """Sends nothing more."""


class TcpStream:
    def __init__(self, url: Url) -> None:
        self._socket = open_socket(url)
        self._socket.settimeout(LONGEST_WAIT)
        self.write(b"\r\n")  # The right port ignores it, and a wrong one answers.

    def write(self, data: bytes) -> None:
        unsent = memoryview(data)
        while unsent:
            try:
                unsent = unsent[self._socket.send(unsent):]
            except OSError as error:
                if not _is_own_timeout(error):
                    return

    def read(self) -> bytes | None:
        try:
            return self._socket.recv(65536)
        except OSError as error:
            if _is_own_timeout(error):
                return None
            raise ConnectionLost(error.strerror) from None

    def close(self) -> None:
        self._socket.close()


class TextConnection:
    def __init__(self, url: Url, stream: Stream) -> None:
        self._stream = stream
        self._lines: collections.deque[bytes] = collections.deque()
        self._partial = b""
        self._decoder = ServerDecoder()
        try:
            self._greet(url)
        except BaseException:
            self.close()
            raise

    def send(self, message: AgentMessage) -> None:
        if lines := encode(message):
            self._stream.write(lines.encode(errors="replace"))

    def receive(self, timeout: float | None = None) -> ServerMessage:
        deadline = None if timeout is None else time.monotonic() + timeout
        while True:
            while self._lines:
                try:
                    message = self._decoder.decode(self._lines.popleft().decode(errors="replace"))
                except (LookupError, TypeError, ValueError) as fault:
                    raise cannot_read(fault) from None
                if message:
                    return message
            self._read(deadline)

    def close(self) -> None:
        self._stream.close()

    def _greet(self, url: Url) -> None:
        deadline = time.monotonic() + GREETING_TIMEOUT
        try:
            while not self._lines:
                self._read(deadline)
        except (TimeoutError, ConnectionLost):
            raise cannot_connect(url, "it does not answer") from None
        greeting = self._lines.popleft()
        if not greeting.startswith(b"HELLO_BOT"):
            raise wrong_port(url, greeting) or cannot_connect(url, "it does not say HELLO_BOT")

    def _read(self, deadline: float | None) -> None:
        data = self._stream.read()
        if data is None:
            if deadline is not None and time.monotonic() > deadline:
                raise TimeoutError
            return
        if not data:
            raise ConnectionLost("it closed without a farewell")
        *whole, self._partial = (self._partial + data).split(b"\n")
        self._lines.extend(whole)
        if len(self._partial) > _MOST_LINE_BYTES:
            raise ConnectionLost("it sent a line with no end")


def _is_own_timeout(error: OSError) -> bool:
    """The kernel's own timeout, which means that the peer is gone, has an error number."""
    return isinstance(error, socket.timeout) and error.errno is None
