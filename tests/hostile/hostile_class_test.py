"""The class server's own two ports."""

import contextlib
import random
import resource
import socketserver
import threading
import time
from types import SimpleNamespace

import pytest
from class_door import pairs_in
from class_listener import Listener
from class_server import serve_class
from harness import PATIENCE, Raw
from rough import dial, many, pour, read_until


@pytest.fixture
def room(tmp_path, monkeypatch):
    """Ben stays throughout, and must keep his seat and get every batch."""
    monkeypatch.chdir(tmp_path)
    with serve_class("--shared=sandbox") as room, Raw(room.ports["bot"]) as ben:
        ben.send(f"INIT {{Protocol 1}} {{FreeRunning True}} {{Token {room.tokens['Ben']}}}")
        tick = int(ben.until("BEG")["Tick"])
        yield room
        ben.send("SHOW {@awake True}")
        while "@awake" not in ben.until("SLF"):
            tick += 1
            assert int(ben.until("BEG")["Tick"]) == tick


def test_garbage_is_turned_away_on_both_ports(room):
    noise = random.Random(1)
    for data in (noise.randbytes(20_000), b"x" * 200_000, b"\n" * 20_000, b"{" * 50_000):
        for port in ("bot", "web"):
            with dial(room, port) as link:
                pour(link, data + b"\n\n")
                assert b"INITED" not in read_until(link)
    assert "Ann" in room.page(room.teacher)


@pytest.mark.parametrize("opening", [b"INIT {", b"INIT {a ", b"INIT {Protocol 1} {Token "])
def test_a_join_takes_one_pass_to_read(opening):
    # In quadratic time, these would take hours.
    for filling in (b"a", b"{a ", b"\\", b" "):
        assert set(pairs_in(opening + filling * 200_000)) <= {b"protocol"}


def test_a_long_line_is_refused_and_the_seat_is_kept(room):
    with room.join("Ann") as ann:
        ann.until("SPW")
        ann.send("x" * 300_000, "PING")
        assert ann.until("ERR")["Code"] == "limit"
        ann.until("PONG")
        ann.send("INIT {Protocol 1} {Name Ben}")
        assert "INIT comes once" in ann.until("FIN")["Reason"]


def test_one_student_cannot_hold_many_connections(room):
    with contextlib.ExitStack() as stack:
        stack.enter_context(room.join("Ann")).until("SPW")
        codes = [stack.enter_context(room.join("Ann")).until("ERR")["Code"] for _ in range(4)]
    assert codes == ["name_taken"] * 3 + ["denied"]


@pytest.mark.parametrize("port, words", [("bot", b"{Code full}"), ("web", b" 503 ")])
def test_silent_connections_make_way_for_a_student(room, port, words):
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with dial(room, port) as slow_student, many(1010, lambda: dial(room, port, 2)) as silent:
        assert words in read_until(silent[0])
        assert "Ann" in room.page(room.teacher)
        with room.join("Ann") as ann:
            assert ann.until("SLF")["Name"] == "Ann"
        slow_student.sendall(b"GET / HTTP/1.0\r\n\r\n")
        assert b"token" in read_until(slow_student).lower()


def test_the_time_to_join_runs_though_bytes_keep_coming():
    class Echo(socketserver.StreamRequestHandler):
        def handle(self):
            for line in self.rfile:
                if line == b"join\n":
                    self.server.let_stay(self.connection)
                self.wfile.write(line)

    with Listener(("127.0.0.1", 0), Echo) as listener:
        threading.Thread(target=listener.serve_forever, args=(0.01,), daemon=True).start()
        server = SimpleNamespace(ports={"bot": listener.server_address[1]})
        with dial(server, "bot") as joined:
            joined.sendall(b"join\n")
            read_until(joined, b"\n")
            listener.patience, give_up = 0.2, time.monotonic() + PATIENCE
            with dial(server, "bot") as dawdler:
                pour(dawdler, b"\n")
                while read_until(dawdler, b"\n"):
                    assert time.monotonic() < give_up
                    pour(dawdler, b"\n")
            joined.sendall(b"here\n")
            assert read_until(joined, b"\n") == b"here\n"
        listener.shutdown()
