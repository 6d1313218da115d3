"""A connection in the native text dialect. It needs nothing beyond the standard library."""

from __future__ import annotations

import collections
import contextlib
import socket
import time

from ..errors import ConnectionLost
from ..messages import AgentMessage, ServerMessage
from .connection import (GREETING_TIMEOUT, LONGEST_WAIT, Url, cannot_connect, cannot_read,
                         open_socket, wrong_port)
from .lines import ServerDecoder, encode

_MOST_LINE_BYTES = 1 << 20
# The kernel answers these probes, so a program that a debugger has stopped is not taken for dead.
_TCP_OPTIONS = {"TCP_NODELAY": 1, "TCP_KEEPIDLE": 5, "TCP_KEEPALIVE": 5, "TCP_KEEPINTVL": 2,
                "TCP_KEEPCNT": 5, "TCP_USER_TIMEOUT": 15_000}


class TextConnection:
    def __init__(self, url: Url) -> None:
        self._socket = open_socket(url)
        self._lines: collections.deque[bytes] = collections.deque()
        self._partial = b""
        self._decoder = ServerDecoder()
        try:
            self._greet(url)
        except BaseException:
            self.close()
            raise

    def send(self, message: AgentMessage) -> None:
        self._write(encode(message).encode(errors="replace"))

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
        self._socket.close()

    def _greet(self, url: Url) -> None:
        self._socket.settimeout(LONGEST_WAIT)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for name, value in _TCP_OPTIONS.items():
            with contextlib.suppress(AttributeError, OSError):
                self._socket.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
        self._write(b"\r\n")  # The right port ignores it, and a wrong one gives itself away.
        deadline = time.monotonic() + GREETING_TIMEOUT
        try:
            while not self._lines:
                self._read(deadline)
        except (TimeoutError, ConnectionLost):
            raise cannot_connect(url, "it does not answer") from None
        greeting = self._lines.popleft()
        if not greeting.startswith(b"HELLO_BOT"):
            raise wrong_port(url, greeting) or cannot_connect(url, "it does not say HELLO_BOT")

    def _write(self, data: bytes) -> None:
        unsent = memoryview(data)
        while unsent:
            try:
                unsent = unsent[self._socket.send(unsent):]
            except OSError as error:
                if not _is_only_slow(error):
                    return

    def _read(self, deadline: float | None) -> None:
        try:
            data = self._socket.recv(65536)
        except OSError as error:
            if not _is_only_slow(error):
                raise ConnectionLost(error.strerror) from None
        else:
            if not data:
                raise ConnectionLost("it closed without a farewell")
            *whole, self._partial = (self._partial + data).split(b"\n")
            self._lines.extend(whole)
            if len(self._partial) > _MOST_LINE_BYTES:
                raise ConnectionLost("it sent a line with no end")
            return
        if deadline is not None and time.monotonic() > deadline:
            raise TimeoutError


def _is_only_slow(error: OSError) -> bool:
    """The kernel's own timeout, which means that the peer is gone, has an error number."""
    return isinstance(error, socket.timeout) and error.errno is None
