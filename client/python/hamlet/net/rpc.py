"""A connection by gRPC."""

from __future__ import annotations

import contextlib
import os
import queue
import threading
from pathlib import Path
from typing import Any

from ..errors import CannotConnect, ConnectionLost, InputError
from ..messages import AgentMessage, ServerMessage
from . import protos
from .connection import Url, cannot_connect, open_socket, wrong_port

# The library's own lines would bury ours. It reads this as it loads.
os.environ.setdefault("GRPC_VERBOSITY", "NONE")
import grpc  # noqa: E402

_OPTIONS = {
    "grpc.max_receive_message_length": -1,  # A big map is past the default of 4 MB.
    "grpc.enable_http_proxy": 0,
    "grpc.enable_retries": 0,
    "grpc.use_local_subchannel_pool": 1,  # Or a new attempt would wait out the last one's pause.
    "grpc.keepalive_time_ms": 5_000,
    "grpc.keepalive_timeout_ms": 10_000,
    "grpc.http2.ping_timeout_ms": 10_000,
    "grpc.http2.max_pings_without_data": 0,
    # These pings follow each batch, so one would be in flight just as a breakpoint is hit.
    "grpc.http2.bdp_probe": 0,
    "grpc.http2.lookahead_bytes": 1 << 20,
}
_HTTP2_PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
_TLS_PREFACE = b"\x16\x03\x01\r\n\r\n"
_TIME_TO_PROBE = 1.0


def _open_channel(url: Url, ca_file: str) -> Any:
    target, options = f"dns:///{url.authority}", list(_OPTIONS.items())
    if url.scheme == "grpc":
        return grpc.insecure_channel(target, options)
    try:
        roots = Path(ca_file).read_bytes() if ca_file else None
    except OSError as error:
        raise InputError(f"cannot read {ca_file}: {error.strerror}") from None
    return grpc.secure_channel(target, grpc.ssl_channel_credentials(roots), options)


def _diagnose(url: Url) -> CannotConnect:
    """gRPC says little of why it failed, so a plain socket asks the port what it is."""
    greeting = b""
    with open_socket(url) as probe, contextlib.suppress(OSError):
        probe.settimeout(_TIME_TO_PROBE)
        probe.sendall(_HTTP2_PREFACE if url.scheme == "grpc" else _TLS_PREFACE)
        greeting = probe.recv(1024)
    if fault := wrong_port(url, greeting):
        return fault
    if url.scheme == "grpc":
        return cannot_connect(url, "no Hamlet server answers there by gRPC")
    return cannot_connect(url, "the TLS handshake failed", "give the server's certificate with "
                          "--ca, and use a host name that it lists")


class GrpcConnection:
    def __init__(self, url: Url, ca_file: str) -> None:
        self._url = url
        self._answered = False
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._channel = _open_channel(url, ca_file)
        play = self._channel.stream_stream("/hamlet.v1.World/Play")
        self._call = play(iter(self._outbox.get, None))

    def send(self, message: AgentMessage) -> None:
        self._outbox.put(protos.encode(message))

    def receive(self, timeout: float | None = None) -> ServerMessage:
        alarm = None if timeout is None else threading.Timer(timeout, self._call.cancel)
        if alarm:
            alarm.daemon = True
            alarm.start()
        cause = "it closed without a farewell"
        try:
            for data in self._call:
                self._answered = True
                if message := protos.decode(data):
                    return message
        except grpc.RpcError:
            if alarm and self._call.code() is grpc.StatusCode.CANCELLED:
                raise TimeoutError from None
            cause = self._call.details()
        finally:
            if alarm:
                alarm.cancel()
        raise ConnectionLost(cause) if self._answered else _diagnose(self._url)

    def close(self) -> None:
        self._outbox.put(None)
        self._channel.close()
