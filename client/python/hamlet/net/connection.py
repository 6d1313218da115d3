"""URLs, sockets, and the errors for a connection that cannot be made."""

from __future__ import annotations

import contextlib
import re
import socket
from typing import NamedTuple, Protocol

from ..errors import CannotConnect, ConnectionLost, InputError, printable
from ..messages import AgentMessage, ServerMessage

GREETING_TIMEOUT = 10.0
"""How long a server may take to accept a connection, and then to answer."""
LONGEST_WAIT = 0.25
"""Windows notices Ctrl-C only between waits."""

_TIME_TO_PROBE = 1.0
_USUAL_PORTS = {"gamebots": 3000, "grpc": 3003, "grpcs": 3003, "ws": 80, "wss": 443}
_URL = re.compile(r'(\w+)://(?:\[([\w:.%]+)\]|([^\s/@:\[\]]+))(?::([0-9]{1,5}))?(/[!"$-~]*)?')
_SESSION_PATH = re.compile(r"(?:(?:/sessions)?/([^/]+))?/?")
# The kernel answers these probes, so a program that a debugger has stopped is not taken for dead.
_TCP_OPTIONS = {"TCP_NODELAY": 1, "TCP_KEEPIDLE": 5, "TCP_KEEPALIVE": 5, "TCP_KEEPINTVL": 2,
                "TCP_KEEPCNT": 5, "TCP_USER_TIMEOUT": 15_000}
_WRONG_PORT = re.compile(r"ERR \{Code (?:wrong_port|full)\} \{Text ([^}]*)\}")
_OTHER_PORTS = {"HELLO_CONTROL": "control", "HELLO_OBSERVER": "observer", "HTTP/": "web"}


class Url(NamedTuple):
    scheme: str
    host: str
    port: int
    session: str = ""
    """Which of a host's sessions, on text and gRPC."""
    path: str = ""
    """Of a WebSocket."""

    @property
    def is_grpc(self) -> bool:
        return self.scheme in ("grpc", "grpcs")

    @property
    def is_websocket(self) -> bool:
        return self.scheme in ("ws", "wss")

    @property
    def authority(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def parse_url(text: str) -> Url:
    if (found := _URL.fullmatch(text.strip())) and (scheme := found[1].lower()) in _USUAL_PORTS:
        url = Url(scheme, found[2] or found[3], int(found[4] or _USUAL_PORTS[scheme]))
        path = found[5] or "/"
        if 0 < url.port < 65536:
            if url.is_websocket:
                return url._replace(path="/agent" if path == "/" else path)
            if named := _SESSION_PATH.fullmatch(path):
                return url._replace(session=named[1] or "")
    raise InputError("expected gamebots://HOST:PORT, grpc://HOST:PORT or ws://HOST:PORT/PATH, "
                     f"not {text!r}")


class Connection(Protocol):
    def send(self, message: AgentMessage) -> None:
        """A broken connection shows in receive(), after all that the server had sent."""

    def receive(self, timeout: float | None = None) -> ServerMessage:
        """Raises ConnectionLost or TimeoutError."""

    def close(self) -> None:
        """Sends nothing more."""


def cannot_connect(url: Url, cause: str, advice: str = "",
                   nobody_listens: bool = False) -> CannotConnect:
    advice = advice or "check the host and the port against what the server printed at its start"
    return CannotConnect(printable(f"cannot connect to {url.authority}: {cause}; {advice}"),
                         nobody_listens)


def tls_failed(url: Url) -> CannotConnect:
    return cannot_connect(url, "the TLS handshake failed", "give the server's certificate with "
                          "--ca, and use a host name that it lists")


def cannot_read(fault: Exception) -> ConnectionLost:
    """For a message that breaks the protocol. It counts as a drop, on any transport."""
    return ConnectionLost(printable(f"cannot read what the server sent: {fault}"))


def open_socket(url: Url) -> socket.socket:
    try:
        opened = socket.create_connection((url.host, url.port), GREETING_TIMEOUT)
    except ConnectionRefusedError:
        raise cannot_connect(url, "nothing listens there", "start a server with 'hamlet serve "
                             "sandbox', or check the port and the server's --listen",
                             True) from None
    except (socket.gaierror, UnicodeError):
        raise cannot_connect(url, "no such host is known") from None
    except OSError as error:
        raise cannot_connect(url, error.strerror or "it does not answer") from None
    opened.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in _TCP_OPTIONS.items():
        with contextlib.suppress(AttributeError, OSError):
            opened.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
    return opened


def probe(url: Url, opening: bytes) -> bytes:
    """What the port answers to those bytes within a second."""
    with open_socket(url) as asking, contextlib.suppress(OSError):
        asking.settimeout(_TIME_TO_PROBE)
        asking.sendall(opening)
        return asking.recv(1024)
    return b""


def wrong_port(url: Url, greeting: bytes) -> CannotConnect | None:
    """The fault, if a port's first words show which other one it is."""
    text = greeting.decode(errors="replace")
    if url.scheme == "wss" and text.startswith("HTTP/"):
        return cannot_connect(url, "that port has no TLS",
                              "use ws://, or the port of an HTTPS proxy")
    if url.scheme != "gamebots" and text.startswith("HELLO_BOT"):
        return cannot_connect(url, "that is the text port",
                              f"use gamebots://{url.authority}, with /ID on a host")
    if told := _WRONG_PORT.match(text):
        cause, _, advice = told[1].partition("; ")
        return cannot_connect(url, cause, advice)
    for start, purpose in _OTHER_PORTS.items():
        if text.startswith(start):
            return cannot_connect(url, f"that is the {purpose} port",
                                  "use a URL that the server printed, or that its API gave")
    return None
