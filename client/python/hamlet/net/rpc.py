"""A connection by gRPC."""

from __future__ import annotations

import contextlib
import math
import os
import queue
import threading
import time
from pathlib import Path
from typing import Any

from ..errors import CannotConnect, ConnectionLost, InputError
from ..messages import AgentMessage, ServerMessage
from . import protos
from .connection import LONGEST_WAIT, Url, cannot_connect, probe, tls_failed, wrong_port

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
_READ_AHEAD = 8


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
    greeting = probe(url, _HTTP2_PREFACE if url.scheme == "grpc" else _TLS_PREFACE)
    if fault := wrong_port(url, greeting):
        return fault
    if url.scheme == "grpc":
        return cannot_connect(url, "no Hamlet server answers there by gRPC")
    return tls_failed(url)


class GrpcConnection:
    """A thread of its own reads the call, since Ctrl-C inside the library can leave it locked."""

    def __init__(self, url: Url, ca_file: str) -> None:
        self._url = url
        self._answered = False
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._inbox: queue.SimpleQueue[bytes | str] = queue.SimpleQueue()
        self._read_permits: queue.SimpleQueue[bool] = queue.SimpleQueue()
        for _ in range(_READ_AHEAD):
            self._read_permits.put(True)
        self._channel = _open_channel(url, ca_file)
        play = self._channel.stream_stream("/hamlet.v1.World/Play")
        call = play(iter(self._outbox.get, None))
        self._reader = threading.Thread(target=self._read, args=(call,), daemon=True)
        self._reader.start()

    def send(self, message: AgentMessage) -> None:
        self._outbox.put(protos.encode(message))

    def receive(self, timeout: float | None = None) -> ServerMessage:
        deadline = math.inf if timeout is None else time.monotonic() + timeout
        while time.monotonic() < deadline:
            with contextlib.suppress(queue.Empty):
                data = self._inbox.get(timeout=LONGEST_WAIT)
                if isinstance(data, str):
                    raise ConnectionLost(data) if self._answered else _diagnose(self._url)
                self._answered = True
                self._read_permits.put(True)
                if message := protos.decode(data):
                    return message
        raise TimeoutError

    def close(self) -> None:
        self._outbox.put(None)
        self._read_permits.put(False)
        self._channel.close()
        self._reader.join()

    def _read(self, call: Any) -> None:
        """Passes on each message as bytes, and then, as text, why there are no more."""
        try:
            while self._read_permits.get() and (data := next(call, None)) is not None:
                self._inbox.put(data)
            self._inbox.put("it closed without a farewell")
        except (grpc.RpcError, ValueError):  # The second is for a channel that was just closed.
            self._inbox.put(call.details() or "the call failed")
