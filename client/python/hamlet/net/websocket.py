"""The bytes of a text connection, in WebSocket messages."""

from __future__ import annotations

import contextlib
import socket
import ssl

import websocket

from ..errors import ConnectionLost, HamletError, InputError, Refused
from .connection import (GREETING_TIMEOUT, LONGEST_WAIT, Url, cannot_connect, open_socket, probe,
                         tls_failed, wrong_port)

_HTTP_REQUEST = b"GET / HTTP/1.0\r\n\r\n"
_SWITCHING_PROTOCOLS = 101


def _tls_context(ca_file: str) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=ca_file or None)
    except ssl.SSLError:
        raise InputError(f"{ca_file} holds no certificate") from None
    except OSError as error:
        raise InputError(f"cannot read {ca_file}: {error.strerror}") from None


def _open(url: Url, ca_file: str) -> socket.socket:
    if url.scheme == "ws":
        return open_socket(url)
    context = _tls_context(ca_file)
    with open_socket(url) as plain:
        try:
            return context.wrap_socket(plain, server_hostname=url.host)
        except ssl.SSLCertVerificationError:
            raise tls_failed(url) from None
        except OSError:
            raise wrong_port(url, probe(url, _HTTP_REQUEST)) or tls_failed(url) from None


def _declined(url: Url, status: int) -> HamletError:
    """For a server that answers the handshake with that HTTP status."""
    if status == 403:
        return Refused(str(cannot_connect(
            url, "it takes no agent from here (HTTP 403)",
            "a proxy forbids it, or the server needs a --token")), "denied")
    if status == 404:
        return Refused(str(cannot_connect(
            url, f"no live session is at {url.path} (HTTP 404)",
            "the path ends in /agent, or on a host in /sessions/ID/agent")), "no_session")
    if status == 502:
        return cannot_connect(url, "nothing listens behind the proxy (HTTP 502)",
                              "start the server, or check the port that the proxy passes to", True)
    return cannot_connect(url, f"it answers HTTP {status}, and opens no WebSocket",
                          "check the path, that an HTTPS port has wss://, and that a proxy passes "
                          "Upgrade on")


class WebSocketStream:
    def __init__(self, url: Url, ca_file: str) -> None:
        self._socket = _open(url, ca_file)
        # The library checks UTF-8 in pure Python, and each line is decoded later in any case.
        self._stream = websocket.WebSocket(skip_utf8_validation=True)
        try:
            self._shake_hands(url)
        except BaseException:
            self.close()
            raise

    def write(self, data: bytes) -> None:
        with contextlib.suppress(OSError, websocket.WebSocketException):
            # A timeout would cut a frame in two. The kernel gives up on a peer that is gone.
            self._socket.settimeout(None)
            self._stream.send(data)

    def read(self) -> bytes | None:
        try:
            self._socket.settimeout(LONGEST_WAIT)
            kind, data = self._stream.recv_data()
        except websocket.WebSocketTimeoutException:
            return None
        except websocket.WebSocketConnectionClosedException:
            return b""
        except (OSError, websocket.WebSocketException) as error:
            raise ConnectionLost(getattr(error, "strerror", None) or str(error)) from None
        return b"" if kind == websocket.ABNF.OPCODE_CLOSE else data or None

    def close(self) -> None:
        self._socket.close()

    def _shake_hands(self, url: Url) -> None:
        try:
            self._stream.connect(f"{url.scheme}://{url.authority}{url.path}", socket=self._socket,
                                 timeout=GREETING_TIMEOUT, suppress_origin=True, redirect_limit=0)
            status = self._stream.getstatus()
        except websocket.WebSocketBadStatusException as error:
            status = error.status_code
        except websocket.WebSocketTimeoutException:
            status = None
        except (OSError, LookupError, ValueError, websocket.WebSocketException):
            if redirect := self._stream.getstatus():  # Newer versions raise at one.
                raise _declined(url, redirect) from None
            greeting = probe(url, _HTTP_REQUEST)
            fault = None if greeting.startswith(b"HTTP/") else wrong_port(url, greeting)
            raise fault or cannot_connect(url, "it opens no WebSocket") from None
        if status is None:
            raise cannot_connect(url, "it does not answer")
        if status != _SWITCHING_PROTOCOLS:
            raise _declined(url, status)
