"""The web port as a client meets it: requests, WebSockets, and a page's `events`."""

import collections
import contextlib
import http.client
import json
import socket

import websocket
from harness import PATIENCE


def ask(server, path, body=None, token=None, method=None, headers=None):
    """The status and the text of the answer."""
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", server.ports["web"],
                                                       PATIENCE)) as web:
        web.request(method or ("GET" if body is None else "POST"), path, body,
                    (headers or {}) | ({"Authorization": f"Bearer {token}"} if token else {}))
        answer = web.getresponse()
        return answer.status, answer.read().decode(errors="replace")


def start_session(host, token=None, **settings):
    status, text = ask(host, "/api/sessions", json.dumps({"world": "sandbox", **settings}), token)
    assert status == 201, text
    return json.loads(text)


class Socket:
    """A WebSocket that carries lines. `options` are websocket-client's, such as `origin`."""

    def __init__(self, server, path, **options):
        port = server.ports["web"]
        # A socket of our own, so that no proxy of the environment comes between.
        self.link = socket.create_connection(("127.0.0.1", port), PATIENCE)
        self.link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.websocket = websocket.create_connection(
            f"ws://127.0.0.1:{port}{path}", PATIENCE, socket=self.link, skip_utf8_validation=True,
            **options)
        self.send = self.websocket.send
        self.lines = self._read_lines()

    def _read_lines(self):
        with contextlib.suppress(ConnectionError, websocket.WebSocketConnectionClosedException):
            while message := self.websocket.recv():
                yield from message.removesuffix("\n").split("\n")

    def until(self, word):
        """The next line that starts with that word."""
        for line in self.lines:
            if line.split()[:1] == [word]:
                return line.rstrip()
        raise AssertionError(f"the connection closed with no {word}")

    def close(self):
        """With no closing handshake, as when the network fails."""
        self.link.close()

    def __enter__(self):
        return self

    def __exit__(self, *fault):
        self.close()


class Page(Socket):
    """What the viewer holds. `greeting` is the answer to its HELLO."""

    def __init__(self, server, token=None, path="/events", **options):
        super().__init__(server, path, **options)
        self._pending = collections.deque()
        self.greeting = self.ask(f"HELLO {{Token {token}}}" if token else "HELLO")

    def ask(self, line):
        """The answer, which has a `code` if it is a refusal."""
        self.send(line)
        for event in self.lines:
            name, data = event.split(" ", 1)
            if name in ("ok", "refused"):
                return json.loads(data)
            self._pending.append(event)
        raise AssertionError(f"the connection closed with no answer to {line}")

    def do(self, line):
        answer = self.ask(line)
        assert "code" not in answer, answer
        return answer

    def events(self):
        """Each as its name and its data, to the end of the connection."""
        while event := (self._pending.popleft() if self._pending else next(self.lines, None)):
            name, data = event.split(" ", 1)
            yield name, json.loads(data)

    def status(self, wanted=lambda status: True):
        return next(data for name, data in self.events() if name == "status" and wanted(data))


def rights_of(server, token=None, **options):
    """What a page with that token may do: some of play, watch and control."""
    try:
        with Page(server, token, **options) as page:
            return {right for right, has in page.greeting.get("rights", {}).items() if has}
    except websocket.WebSocketBadStatusException as refusal:
        assert refusal.status_code == 403
        return set()
