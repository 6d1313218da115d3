"""Clients that keep to no rule, and ways to see what they did to a server."""

import contextlib
import functools
import queue
import re
import resource
import socket
import struct
import tempfile
import time
from pathlib import Path

import grpc
import pytest
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from harness import PATIENCE, ROOT, run
from web_port import ask

PORTS = ["bot", "control", "observer", "grpc", "web"]
PLAY = "/hamlet.v1.World/Play"

resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)


def served_with(*flags):
    return pytest.mark.parametrize("server", [flags], indirect=True, ids=[" ".join(flags)])


def dial(server, port, machine=1):
    """Each number is another address on loopback, which the server takes for another machine."""
    return socket.create_connection(("127.0.0.1", server.ports[port]), PATIENCE,
                                    (f"127.0.0.{machine}", 0))


@contextlib.contextmanager
def many(count, make):
    with contextlib.ExitStack() as stack:
        yield [stack.enter_context(make()) for _ in range(count)]


def pour(link, data):
    with contextlib.suppress(ConnectionError):
        link.sendall(data)


def reset(link):
    link.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    link.close()


def read_until(link, wanted=None):
    """Up to those bytes, or else to the end."""
    data = b""
    with contextlib.suppress(ConnectionError):
        while (wanted is None or wanted not in data) and (chunk := link.recv(65536)):
            data += chunk
    return data


def upgrade(path):
    """A WebSocket's handshake, for what no library would send after it."""
    return (f"GET {path} HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n"
            "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n").encode()


def websocket_frame(payload, first_byte=0x81, length=None):
    """A whole text message, unless `first_byte` says otherwise (RFC 6455). Its mask is zero."""
    size = len(payload) if length is None else length
    sized = (bytes([0x80 | size]) if size < 126 else struct.pack(">BH", 0xFE, size)
             if size < 65536 else struct.pack(">BQ", 0xFF, size))
    return bytes([first_byte]) + sized + bytes(4) + payload


def holds_back_freed_memory(server):
    """AddressSanitizer does, so the server's size then says nothing of what it keeps."""
    return b"__asan_init" in Path(f"/proc/{server.process.pid}/exe").read_bytes()


def peak_megabytes(server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024


def metric(server, name):
    return float(re.search(rf"^hamlet_{name} (.*)", ask(server, "/metrics")[1], re.M)[1])


def eventually(holds):
    """For what the server gives no sign of."""
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@functools.cache
def _schema():
    with tempfile.TemporaryDirectory() as folder:
        run("protoc", "-I", ROOT / "proto", "--include_imports", "-o", Path(folder, "all"),
            "hamlet/v1/control.proto", check=True)
        files = descriptor_pb2.FileDescriptorSet.FromString(Path(folder, "all").read_bytes()).file
    pool = descriptor_pool.DescriptorPool()
    for file in files:
        pool.AddSerializedFile(file.SerializeToString())
    return pool, message_factory.MessageFactory(pool)


def message_class(name):
    pool, factory = _schema()
    return factory.GetPrototype(pool.FindMessageTypeByName(f"hamlet.v1.{name}"))


def encoded(kind="AgentMessage", /, **fields):
    return message_class(kind)(**fields).SerializeToString()


def open_channel(server):
    return grpc.insecure_channel(f"127.0.0.1:{server.ports['grpc']}", [
        ("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)])


def control(channel, method, request=b"", token=None):
    return channel.unary_unary(f"/hamlet.v1.Control/{method}")(
        request, PATIENCE, [("authorization", f"Bearer {token}")] if token else [])


class Stream:
    """A call that sends any bytes as its messages."""

    def __init__(self, channel, method=PLAY, **options):
        self._outbox = queue.SimpleQueue()
        self.send = self._outbox.put
        self.call = channel.stream_stream(method)(iter(self._outbox.get, None), PATIENCE, **options)

    def until(self, kind):
        for data in self.call:
            message = message_class("ServerMessage").FromString(data)
            if message.HasField(kind):
                return getattr(message, kind)
        raise AssertionError(f"the call ended with no {kind}")

    def join(self, name, **fields):
        self.send(encoded(join={"name": name, "free_running": True, "skip_map": True, **fields}))
        return self.until("welcome")

    def __enter__(self):
        return self

    def __exit__(self, *fault):
        self.call.cancel()
        self.send(None)


# HTTP/2 by hand (RFC 9113), for what no gRPC library would send.

def frame(kind, payload=b"", stream=0, flags=0):
    return len(payload).to_bytes(3, "big") + struct.pack(">BBI", kind, flags, stream) + payload


def preface(window=65535):
    """With a window of 0, the server can send no message on any call."""
    settings = frame(4, struct.pack(">HI", 4, window)) + frame(4, flags=1)
    return b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + settings


def call(method=PLAY, stream=1, extra=()):
    headers = [(":method", "POST"), (":scheme", "http"), (":path", method), (":authority", "it"),
               ("content-type", "application/grpc"), ("te", "trailers"), *extra]
    block = b"".join(b"\0" + b"".join(bytes([len(word)]) + word.encode() for word in header)
                     for header in headers)
    return frame(1, block, stream, flags=4)


def data(message, stream=1, length=None, is_last=False):
    head = struct.pack(">BI", 0, len(message) if length is None else length)
    return frame(0, head + message, stream, flags=int(is_last))


def frames(link):
    """Each as its kind, its stream and its payload, to the end of the connection."""
    with link.makefile("rb") as source, contextlib.suppress(ConnectionError):
        while len(head := source.read(9)) == 9:
            yield head[3], int.from_bytes(head[5:], "big"), source.read(
                int.from_bytes(head[:3], "big"))
