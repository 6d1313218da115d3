"""The class server's own two ports."""

import json
import random

import pytest
from class_server import serve_class
from harness import Raw
from rough import dial, many, pour, read_until
from web_port import ask


@pytest.fixture
def room(tmp_path, monkeypatch):
    """Ben stays throughout, and must keep his seat and get every batch."""
    monkeypatch.chdir(tmp_path)
    with serve_class("--shared=sandbox") as room, room.join("Ben", "{FreeRunning True}") as ben:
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
                pour(link, data + b"\nINIT\n")
                assert b"INITED" not in read_until(link)
    assert "Ann" in room.slips


def test_no_request_is_the_servers_own_error(room):
    chance = random.Random(2)
    values = [None, -1, 2**70, 1.5, True, "", "\0", "py", "run", "../..", [], {}, [[[[[1]]]]]]
    keys = ["token", "kind", "language", "code", "seed", "rival", "version", "after", "output",
            "crashed", "action", "name", "list", "file", "source", "opens", "closes", "hidden"]
    paths = [f"/api/activities/2{rest}" for rest in (
        "", "/draft", "/runs", "/kit", "/remote-run", "/ladder", "/entries", "/world", "/visitor")]
    paths += ["/api/sign-in", "/api/students", "/api/students/1", "/api/activities", "/api/runs/0",
              "/api/matches/-1", "/api/entries/9", "/api/", "/replays/run/1/-1/session",
              "/replays/match/x/0/segment", "/replays/", "/api/activities/2/runs?student=x&before="]
    tokens = [room["Ann"].token, room.teacher.token, room.projector.token, None]
    for _ in range(1500):
        body = json.dumps({key: chance.choice(values) for key in chance.sample(keys, 12)})
        status, text = ask(room, chance.choice(paths), chance.choice([body, body, "[" * 9999, ""]),
                           chance.choice(tokens), chance.choice(["GET", "POST", "POST", "DELETE"]))
        assert status < 500, text


def test_a_bot_cannot_take_anothers_name(room):
    with room.join("Ann") as ann:
        ann.until("SPW")
        ann.send("x" * 300_000, "INIT {Protocol 1} {Name Ben}")
        assert [ann.until("ERR")["Code"] for _ in "12"] == ["limit", "out_of_order"]
    with Raw(room.ports["bot"]) as classic:
        classic.send(f"INIT {{Name Bruno}} {{Token {room['Ann'].token}}}")
        assert "{Name Bruno}" not in read_until(classic.socket, b"SLF").decode()


@pytest.mark.parametrize("port", ["bot", "web"])
def test_silent_connections_make_way_for_a_student(room, port):
    with many(1100, lambda: dial(room, port, 2)), room.join("Ann") as ann:
        assert ann.until("SLF")["Name"] == "Ann"
