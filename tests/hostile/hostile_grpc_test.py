"""Broken and oversized messages and streams on the gRPC port: see the fixture `server`."""

import itertools
import json
import math
import random
import struct

import grpc
import pytest
import rough
from grpc import StatusCode
from harness import PATIENCE, await_log, serve
from rough import Stream, control, dial, encoded, eventually, metric, pour

REFLECTION = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"


@pytest.fixture
def channel(server):
    with rough.open_channel(server) as it:
        yield it


def reply(*commands, **fields):
    return encoded(reply={"commands": commands, **fields})


def nested(*tags, payload):
    """For what the library would refuse to write, or take long over."""
    for tag in reversed(tags):
        size, head = len(payload), bytes([tag << 3 | 2])
        while size >= 0x80:
            size, head = size >> 7, head + bytes([size & 0x7F | 0x80])
        payload = head + bytes([size]) + payload
    return payload


def status_of(work):
    with pytest.raises(grpc.RpcError) as caught:
        work()
    return caught.value.code()


def test_a_bad_message_is_refused_and_the_stream_stays(server, channel):
    with Stream(channel) as stream:
        for message, code in [(reply(done=1), "out_of_order"),
                              (encoded(join={"name": "gRPC"}), "name_taken"),
                              (encoded(join={"name": "x" * 100_000}), "limit"),
                              (encoded(join={"protocol": -2**31}), "version"),
                              (encoded(join={"name": "Text", "secret": "guess"}), "seat_lost")]:
            stream.send(message)
            assert stream.until("error").code == code
        stream.join("Mallory")
        far = {"x": -2**31, "y": 2**31 - 1}
        for message, code in [
                (b"", "unknown_command"), (b"\xff" * 100, "syntax"), (b"\x7b" * 100_000, "syntax"),
                (reply({"say": {"text": "cut short"}})[:-3], "syntax"),
                (nested(2, 2, 6, 1, payload=b"\xff\xc0\x80"), "syntax"),
                (reply({}), "unknown_command"), (reply({"move": {"location": far}}), "bad_value"),
                (reply({"follow": {"name": "Text", "distance": -2**31}}), "bad_value"),
                (reply({"show": {"attributes": [{"name": "a", "number": math.inf}]}}), "bad_value"),
                (reply({"act": {"name": "a", "attributes": [{"name": "b"}]}}), "bad_value"),
                (reply(report={"levels": [{"group": "g", "name": "n", "value": math.nan}]}),
                 "bad_value"),
                (reply(lost=[-2**63, 2**63 - 1] * 1000), "bad_value"),
                (reply({"say": {"text": "x" * 900_000}}), "limit"),
                (reply(report={"notes": [{"name": "n", "field": {"values": [1] * 10_000}}]}),
                 "limit")]:
            stream.send(message)
            assert stream.until("error").code == code, message[:40]
        stream.send(reply({"turn_to": {"yaw": -2**31}}, {"pick_up": {"item": -2**31}}))
        assert stream.until("batch").self.name == "Mallory"


@pytest.mark.parametrize("message", [
    nested(2, payload=nested(2, 4, payload=b"") * 250_000),
    nested(2, payload=nested(2, 1, 1, payload=b"\x08\xff\xff\xff\xff\x0f") * 80_000),
    nested(2, 3, payload=nested(2, payload=b"") * 500_000),
], ids=["commands", "bad commands", "appraisals"])
def test_a_message_of_countless_parts_gets_a_few_errors(server, channel, message):
    with Stream(channel) as stream:
        stream.join("Mallory")
        stream.send(message)
        stream.send(encoded(leave={}))
        answers = [rough.message_class("ServerMessage").FromString(data) for data in stream.call]
    assert 1 <= sum(answer.HasField("error") for answer in answers) <= 1025
    assert answers[-1].farewell.reason == "you left"


def test_a_flood_is_told_so_and_slowed():
    with serve("--speed=0.01") as server, rough.open_channel(server) as channel:
        with Stream(channel) as stream:
            stream.join("Flood")
            for _ in range(5000):
                stream.send(nested(2, payload=nested(2, 4, payload=b"") * 10_000))
            while "its share" not in stream.until("error").text:
                pass
            with Stream(channel) as neighbour:
                assert neighbour.join("Ada").name == "Ada"


def test_a_message_that_is_too_great_or_compressed_ends_its_call_alone(server, channel):
    with Stream(channel) as neighbour:
        neighbour.join("Ada")
        with Stream(channel) as stream:
            stream.send(bytes(2**20 + 1))
            assert status_of(lambda: stream.until("error")) == StatusCode.RESOURCE_EXHAUSTED
        with Stream(channel, compression=grpc.Compression.Gzip) as stream:
            stream.send(bytes(2**24))
            assert status_of(lambda: stream.until("error")) == StatusCode.UNIMPLEMENTED
        assert status_of(lambda: control(channel, "Kick", bytes(2**20 + 1))) == (
            StatusCode.RESOURCE_EXHAUSTED)
        neighbour.send(encoded(leave={}))
        assert neighbour.until("farewell").reason == "you left"


@pytest.mark.parametrize("method", [rough.PLAY, "/grpc.health.v1.Health/Check"])
def test_an_endless_message_loses_its_connection(server, method):
    piece = rough.frame(0, bytes(16_000), stream=1)
    with dial(server, "grpc") as link:
        link.sendall(rough.preface() + rough.call(method) + rough.data(b"", length=2**32 - 1))
        windows = {0: 65_530, 1: 65_530}
        for kind, stream, payload in rough.frames(link):
            if kind == 8:
                windows[stream] += struct.unpack(">I", payload)[0]
            pieces = min(windows.values()) // 16_000
            pour(link, piece * pieces)
            windows = {key: room - 16_000 * pieces for key, room in windows.items()}
    await_log(server, "made no whole message")


def test_a_busy_connection_is_not_taken_for_an_endless_message(server, channel):
    padding = nested(15, payload=bytes(1_000_000))
    with Stream(channel) as stream:
        stream.join("Ada")
        for _ in range(100):
            stream.send(padding)
            assert stream.until("error").code in ("unknown_command", "limit")
        for _ in range(10):
            stream.until("batch")
        assert "no whole message" not in server.log


def test_broken_frames_reach_the_log_as_whole_lines_or_not_at_all():
    noise = random.Random(1)
    with serve("--log-format=json") as server:
        openings = [rough.call(extra=[(key, "\x1b[2J\nforged")]) + rough.data(b"")
                    for key in ("grpc-timeout", "grpc-encoding", "x-bin", "\x1b[2J\n", "te")]
        openings += [rough.call() + rough.data(nested(1, 2, payload=b"\xff"))]
        openings += [rough.call() + rough.frame(kind, noise.randbytes(size), stream, flags)
                     for kind, size, stream, flags
                     in itertools.product(range(10), (0, 4, 8, 99), (0, 1), (0, 0xFF))]
        for opening in openings:
            with dial(server, "grpc") as link:
                pour(link, rough.preface() + opening + rough.frame(6, b"all read"))
                link.shutdown(1)
                rough.read_until(link, b"all read")
        with rough.open_channel(server) as channel, Stream(channel) as stream:
            stream.send(nested(1, 2, payload=b"\xff"))
            assert stream.until("error").code == "syntax"
        assert server.stop()["complete"]
        assert "\x1b" not in server.log
        assert all("message" in json.loads(line) for line in server.log.splitlines())


@pytest.mark.parametrize("method, request_", [
    (rough.PLAY, encoded(join={"name": "Deaf", "free_running": True})),
    ("/hamlet.v1.Control/Watch", b""),
    ("/hamlet.v1.Observer/Observe", encoded("ObserveRequest", agent="Text")),
], ids=["agent", "control", "observer"])
def test_a_stream_that_is_never_read_is_dropped(server, channel, method, request_):
    words = [{"name": f"a{i}", "text": "x" * 1000} for i in range(4)]
    noise = reply(*[{"act": {"name": "wave", "attributes": words}}] * 4,
                  *[{"say": {"text": "x" * 1024}}] * 32)
    with dial(server, "grpc") as link, Stream(channel) as loud:
        link.sendall(rough.preface(window=0) + rough.call(method)
                     + rough.data(request_, is_last=method != rough.PLAY))
        loud.join("Loud", free_running=False)
        link.setblocking(False)
        told = b""
        for _ in range(400):
            loud.send(noise + reply(done=loud.until("batch").tick))
            try:
                told += link.recv(65536)
            except BlockingIOError:
                pass
            if b"read too slowly" in told:
                return
    pytest.fail("it was never dropped")


def test_streams_that_vanish_leave_nothing_behind(server, channel):
    for number in range(60):
        with Stream(channel) as stream:
            if number % 3:
                stream.send(encoded(join={}))
            if number % 3 == 2:
                stream.until("welcome")
        channel.unary_stream("/hamlet.v1.Control/Watch")(b"").cancel()
    eventually(lambda: metric(server, "connections") == metric(server, "agents") == 2)


def test_past_the_limit_of_streams_the_next_is_refused():
    with serve("--set=seats=1") as server, dial(server, "grpc", 2) as link:
        link.sendall(rough.preface() + b"".join(rough.call(stream=2 * i + 1) for i in range(258)))
        assert b"takes 257 connections" in rough.read_until(link, b"try again")
        with rough.open_channel(server) as channel, Stream(channel) as stream:
            assert stream.join("Ada").name == "Ada"


def test_bad_orders_are_refused(server, channel):
    spot = {"location": {"x": -2**31, "y": 2**31 - 1}}
    for method, kind, fields in [
            ("SetSpeed", "SetSpeedRequest", {"speed": math.nan}),
            ("SetSpeed", "SetSpeedRequest", {"speed": -math.inf}),
            ("Step", "StepRequest", {"ticks": 2**63 - 1}),
            ("Step", "StepRequest", {"ticks": -2**63}),
            ("Kick", "KickRequest", {"agent": "x" * 500_000}),
            ("Intervene", "Intervention", {}),
            ("Intervene", "Intervention", {"respawn": {"agent": "Text", "spot": spot}}),
            ("Intervene", "Intervention", {"cue": {"agent": "Text", "name": "n", "attributes": [
                {"name": "a", "number": math.nan}]}})]:
        request = encoded(kind, **fields)
        assert status_of(lambda: control(channel, method, request)) == StatusCode.INVALID_ARGUMENT
    for request in (b"\xff" * 9, nested(1, payload=b"\xff")):
        assert status_of(lambda: control(channel, "Kick", request)) == StatusCode.INTERNAL
    assert status_of(lambda: control(channel, "Dance")) == StatusCode.UNIMPLEMENTED
    assert status_of(lambda: control(channel, "List", token="x" * 9000)) in (
        StatusCode.RESOURCE_EXHAUSTED, StatusCode.UNAVAILABLE)


def test_past_the_limit_of_control_calls_the_next_is_refused(server, channel):
    watch = channel.unary_stream("/hamlet.v1.Control/Watch")
    calls = [watch(b"", PATIENCE) for _ in range(64)]
    for call in calls:
        next(call)
    assert status_of(lambda: control(channel, "List")) == StatusCode.RESOURCE_EXHAUSTED
    for call in calls:
        call.cancel()


def test_calls_that_need_no_token_cannot_take_the_threads_of_control(server, channel):
    with dial(server, "grpc") as link:
        for i in range(400):
            link.sendall(rough.preface() * (i == 0) + rough.call(REFLECTION, 2 * i + 1))
        ended = (stream for kind, stream, _ in rough.frames(link) if kind == 1)
        assert len(set(itertools.islice(ended, 400 - 32))) == 400 - 32
        assert control(channel, "List")
        assert channel.unary_unary("/grpc.health.v1.Health/Check")(b"", PATIENCE)
