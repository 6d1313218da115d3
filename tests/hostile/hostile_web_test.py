"""Slow, silent, deaf and oversized requests on the web port: see the fixture `server`."""

import json
import socket

import pytest
from harness import PATIENCE
from rough import dial, eventually, many, metric, pour, read_until, reset
from web_port import Page, ask

HOST = b"Host: localhost\r\n"
POST = b"POST /api/sessions HTTP/1.1\r\n" + HOST
CHUNKED = POST + b"Transfer-Encoding: chunked\r\n\r\n"


def answer_to(server, request):
    with dial(server, "web") as link:
        pour(link, request)
        head, _, body = read_until(link).partition(b"\r\n\r\n")
    return int(head.split()[1]), body.decode()


def test_a_bad_request_is_told_why(server):
    chunk = b"5000\r\n" + b"x" * 0x5000 + b"\r\n0\r\n\r\n"
    for request, status, why in [
            (b"INIT {Name Ada} {Protocol 1}\r\n", 400, "this is the web port"),
            (b"GET /" + b"x" * 10_000 + b" HTTP/1.1\r\n\r\n", 404, "no such page"),
            (b"GET /%00/../%ff HTTP/1.1\r\n\r\n", 404, "no such page"),
            (b"GET /" + b"x" * 20_000 + b" HTTP/1.1\r\n\r\n", 431, "16384 bytes"),
            (b"GET / HTTP/1.1\r\nX: " + b"x" * 1_000_000 + b"\r\n\r\n", 431, "16384 bytes"),
            (b"GET / HTTP/1.1\r\n" + b"X: y\r\n" * 100_000 + b"\r\n", 431, "16384 bytes"),
            (b"GET / HTTP/1.1\r\nRange: bytes=" + b"1-," * 2700 + b"x\r\n\r\n", 200, "viewer.js"),
            (POST + b"Content-Length: 5000000\r\n\r\n" + bytes(5_000_000), 413, "16384 bytes"),
            (POST + b"Content-Length: -1\r\n\r\n" + bytes(60_000), 400, "no HTTP request"),
            (CHUNKED + chunk, 413, "16384 bytes"),
            (CHUNKED + b"1;" + b"x" * 1_000_000, 413, "16384 bytes"),
            (CHUNKED + b"0\r\n" + b"X: y\r\n" * 100_000, 413, "16384 bytes"),
            (CHUNKED + b"zz\r\n", 400, "no HTTP request"),
            (b"GET /segment?tick=1e99 HTTP/1.1\r\n" + HOST + b"\r\n", 400, "a whole number")]:
        answer = answer_to(server, request)
        assert answer[0] == status and why in answer[1], request[:70]


@pytest.mark.parametrize("words", [
    b"", b"GET / HTTP/1.1\r\nHost: loc", POST + b"Content-Length: 100\r\n\r\nPAUSE",
    b"GET /viewer.js HTTP/1.1\r\n\r\n", b"GET /transcript?tick=1&agent=1 HTTP/1.1\r\n\r\n",
], ids=["silent", "slow", "half a body", "deaf", "costly"])
def test_more_idle_connections_than_the_limit_keep_nobody_out(server, words):
    def idler():
        link = socket.socket()
        link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        link.settimeout(PATIENCE)
        link.bind(("127.0.0.2", 0))
        link.connect(("127.0.0.1", server.ports["web"]))
        link.sendall(words)
        return link

    with Page(server) as page, many(600, idler) as idlers:
        assert page.do("INIT {Name Ada} {Protocol 1}")["player"] == "Ada"
        assert ask(server, "/session")[0] == 200
        for link in idlers:
            reset(link)


def test_a_connection_that_never_asks_is_closed(server):
    with dial(server, "web") as link:
        assert read_until(link) == b""


def test_past_the_limit_of_pages_the_next_is_refused(server):
    with many(256, lambda: Page(server)) as pages, Page(server) as extra:
        assert "rights" in pages[-1].greeting and extra.greeting["code"] == "full"
        assert metric(server, "agents") == 2


def test_a_player_in_a_browser_meets_an_agents_limits(server):
    with Page(server) as page:
        assert page.ask("STOP")["text"] == "you are not in the story"
        assert "already here" in page.ask("INIT {Name Text} {Protocol 1}")["text"]
        assert page.ask("INIT {Name Text} {Protocol 1} {Secret guess}")["code"] == "seat_lost"
        assert page.do("INIT {Name Mallory} {Protocol 1}")["player"] == "Mallory"
        for line, why in [("MOVE {Location NaN,0,0}", "Location"), ("KICK {Agent Text}", "KICK"),
                          ("MESSAGE {Text " + "x" * 2000 + "}", "the limit is 1024"),
                          ("x" * 140_000, "limit"),
                          ("INIT {Name Again} {Protocol 1}", "joined already")]:
            assert why in page.ask(line)["text"], line[:50]
        page.do("DISCONNECT")
    eventually(lambda: metric(server, "agents") == 2)


def test_notes_do_not_pile_up(server):
    field = "[" + ",".join(["1"] * 4000) + "]"
    with Page(server) as page:
        page.do("INIT {Name Hoarder} {Protocol 1}")
        for number in range(12):
            assert server.witnesses[0].sees_more_ticks()
            page.do(f"NOTE {{@n{number} {field}}}")
        assert server.witnesses[0].sees_more_ticks()
        page.do("SPEED {Value 1000}")
        noted = server.witnesses[0].ticks[-1]

        def opening():
            return json.loads(ask(server, "/segment?tick=999999")[1])["opening"]

        eventually(lambda: opening()["tick"] >= noted)
        assert len(opening()["figures"][-1]["notes"]) == 2**18 // (8 * 4000)
