"""Whatever one client does, a well-behaved agent beside it misses nothing."""

import json
import random
import socket
import struct
import threading
import urllib.request

import pytest

from harness import HAMLET, LOCKSTEP, PATIENCE, Raw, await_log, run, serve

PORTS = ["bot", "control", "observer", "grpc", "web"]


class Witness(threading.Thread):
    """Answers every batch, in a thread of its own, and notes each tick and line of speech."""

    def __init__(self, server):
        super().__init__(daemon=True)
        self.link = Raw(server.ports["bot"])
        self.link.send("INIT {Name Witness} {Protocol 1}")
        self.link.until("SPW")
        self.ticks = []
        self.moved = threading.Condition()
        self.start()

    def run(self):
        try:
            while True:
                tick = int(self.link.until("END")["Tick"])
                self.link.send("DONE")
                with self.moved:
                    self.ticks.append(tick)
                    self.moved.notify_all()
        except (AssertionError, OSError):
            self.link.close()

    def sees_more_ticks(self):
        with self.moved:
            wanted = len(self.ticks) + 3
            return self.moved.wait_for(lambda: len(self.ticks) >= wanted, PATIENCE)


@pytest.fixture
def server(tmp_path):
    path = tmp_path / "it.hamlet"
    with serve("--speed=100", "--deadline=none", "--record", path, "--handshake-timeout=1") as it:
        it.witness = Witness(it)
        yield it
        assert it.witness.sees_more_ticks()
        summary = it.stop()
        it.witness.join()
        first = it.witness.ticks[0]
        assert it.witness.ticks == list(range(first, summary["ticks"] + 1))
        assert summary["complete"] and summary["agents"]["Witness"]["missed_ticks"] == 0
        assert run(HAMLET, "replay", path, "--verify").returncode == 0


def dial(server, port):
    return socket.create_connection(("127.0.0.1", server.ports[port]), PATIENCE)


def pour(link, data):
    try:
        link.sendall(data)
    except ConnectionError:
        pass


def reset(link):
    link.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    link.close()


def read_to_end(link):
    data = b""
    try:
        while chunk := link.recv(65536):
            data += chunk
    except ConnectionError:
        pass
    return data


def test_garbage_and_endless_lines_on_every_port(server):
    noise = random.Random(1)
    for port in PORTS:
        for data in (noise.randbytes(20_000), b"x" * 2_000_000, b"\n" * 20_000, b"{" * 50_000):
            with dial(server, port) as link:
                pour(link, data)


def test_clients_that_vanish_at_any_byte(server):
    script = b'INIT {Name Ghost} {Protocol 1}\r\nMESSAGE {Text boo}\r\nSHOW {@a 1}\r\nDONE\r\n'
    for length in range(len(script)):
        for port in PORTS[:3] if length % 8 else PORTS:
            link = dial(server, port)
            pour(link, script[:length])
            reset(link) if length % 2 else link.close()


def test_connections_that_never_speak_are_closed(server):
    links = [dial(server, port) for port in ("bot", "control", "observer", "grpc")]
    told = [read_to_end(link) for link in links]
    assert b"{Code limit}" in told[0]
    for link in links:
        link.close()


def test_a_client_that_never_reads_is_dropped(server):
    with dial(server, "bot") as link:
        link.sendall(b"INIT {Name Deaf} {Protocol 1} {FreeRunning True}\n")
        with pytest.raises(ConnectionError):
            for _ in range(10_000):
                link.sendall(b"PING\n" * 10_000)
    await_log(server, "Deaf was dropped")


def test_absurd_values_and_control_commands_are_refused(server):
    with Raw(server.ports["bot"]) as link:
        link.send("INIT {Name Mallory} {Protocol 1} {FreeRunning True}")
        for line, code in [("MOVE {Location nan,inf,0}", "bad_value"),
                           ("MOVE {Location 1e308,0,0}", "bad_value"),
                           ("TURNTO {Yaw 99999999999999999999}", "bad_value"),
                           ("DONE {Tick -9223372036854775808}", "bad_value"),
                           ("LEVEL {Group g} {Name n} {Value NaN}", "bad_value"),
                           ("MESSAGE {Text " + "x" * 2000 + "}", "limit"),
                           ("INIT {Name Witness} {Protocol 1}", "out_of_order"),
                           ("KICK {Agent Witness}", "unknown_command"),
                           ("PAUSE", "unknown_command")]:
            link.send(line)
            assert link.until("ERR")["Code"] == code, line
        link.send("MOVE {Location 100000000,-100000000,100000000}", "TURNTO {Yaw -2147483648}",
                  "PICK {Id -2147483648}", "FOLLOW {Name Witness} {Distance 100000000}",
                  "GOTO {Location -100000000,100000000,0}", *["MESSAGE {Text spam}"] * 5000)
        assert link.until("ERR")["Code"] == "limit"


def test_speech_passes_whole_and_forges_nothing(tmp_path):
    path = tmp_path / "it.hamlet"
    text = "=1+1 \x1b[2J 日本語 😀}\r\nVMS {Name Bo} {Text forged}"
    with serve(*LOCKSTEP, "--wait-for=2", "--ticks=2", "--record", path) as server:
        with Raw(server.ports["bot"]) as ada, Raw(server.ports["bot"]) as bo:
            escaped = text.replace("}", "\\}").replace("\r", "\\r").replace("\n", "\\n")
            ada.send("INIT {Name Žofie} {Protocol 1}", "MESSAGE {Text " + escaped + "}")
            bo.send("INIT {Name a\x1b[2J\\nb} {Protocol 1}", "INIT {Name Bo} {Protocol 1}")
            bo.until("VMS")
        server.stop()
        assert "\x1b" not in server.log
    rows = [json.loads(line) for line in run(HAMLET, "export", path).stdout.splitlines()]
    assert [(row["from"], row["text"]) for row in rows if row["type"] == "say"] == [("Žofie", text)]
    assert "\x1b" not in run(HAMLET, "replay", path).stdout


def test_past_the_limit_of_connections_the_next_is_refused():
    with serve("--set=seats=1") as server:
        links = [dial(server, "control") for _ in range(257)]
        assert b"{Code full}" in read_to_end(links[-1])
        for link in links:
            link.close()


def test_a_restart_takes_the_same_ports_at_once():
    with serve() as server, Raw(server.ports["bot"]) as link:
        link.send("INIT {Protocol 1}")
        link.until("SPW")
        server.stop()
    again = run(HAMLET, "serve", "sandbox", "--ticks=1", "--port", server.ports["bot"])
    assert f"port {server.ports['bot']}" not in again.stderr


def test_metrics_and_json_logs():
    with serve("--speed=100", "--deadline=1", "--log-format=json") as server:
        with Raw(server.ports["bot"]) as link:
            link.send("INIT {Name Ada} {Protocol 1}")
            while int(link.until("BEG").get("Missed", 0)) < 2:
                pass
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(f"http://127.0.0.1:{server.ports['web']}/metrics") as answer:
                lines = answer.read().decode().splitlines()
        metrics = dict(line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
        assert metrics["hamlet_agents"] == "1"
        assert int(metrics["hamlet_missed_deadlines_total"]) >= 2
        assert int(metrics['hamlet_tick_seconds_bucket{le="+Inf"}']) >= 3
        server.stop()
        messages = [json.loads(line)["message"] for line in server.log.splitlines()]
        assert any(message.startswith("Ada joined") for message in messages)
