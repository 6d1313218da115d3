"""One agent's connection to a server. It reconnects after a drop."""

from __future__ import annotations

import dataclasses
import os
import sys
import time
from typing import Any, Callable, Iterator, Mapping

from .batch import Batch
from .errors import CannotConnect, ConnectionLost, HamletError, Refused, printable
from .messages import Error, Farewell, Join, Leave, Reply, Welcome
from .net.connection import GREETING_TIMEOUT, Connection, Url, cannot_connect, parse_url
from .net.text import TcpStream, TextConnection
from .values import to_attributes

DEFAULT_URL = "gamebots://127.0.0.1:3000"

_FIRST_PAUSE = 0.05
_LONGEST_PAUSE = 1.0
_LONGEST_REFUSAL = 3.0
"""Seats end with the server's process, so a port that stays shut for so long is given up on."""
_TIME_TO_LEAVE = 1.0


def _connect(url: Url, ca_file: str) -> Connection:
    if url.is_websocket:
        try:
            from .net.websocket import WebSocketStream
        except ImportError as missing:
            raise HamletError(f"WebSocket is not ready ({missing}); run 'pip install "
                              "websocket-client', or connect to a gamebots:// URL") from None
        return TextConnection(url, WebSocketStream(url, ca_file))
    if not url.is_grpc:
        return TextConnection(url, TcpStream(url))
    try:
        from .net.rpc import GrpcConnection
    except ImportError as missing:
        raise HamletError(f"gRPC is not ready ({missing}); run 'pip install grpcio protobuf', or "
                          "connect to a gamebots:// URL, which needs neither") from None
    return GrpcConnection(url, ca_file)


class Client:
    """Joins at once. Iterate over it for batches, and send() an answer to each. After a drop it
    takes up its seat again by itself. Most bots use run_bot or bot_main instead.

    `url`, `name`, `token` and `ca_file` default to HAMLET_URL, HAMLET_NAME, HAMLET_TOKEN and
    HAMLET_CA. `on_error` gets what the server objects to; without it, that is printed.
    """

    def __init__(self, url: str | None = None, name: str | None = None, *,
                 shown: Mapping[str, Any] | None = None, token: str | None = None,
                 ca_file: str | None = None, applies_loss: bool = False, reconnects: bool = True,
                 on_error: Callable[[Error], None] | None = None) -> None:
        def setting(given: str | None, variable: str) -> str:
            return (os.environ.get(variable, "") if given is None else given).strip()

        self._url = parse_url(setting(url, "HAMLET_URL") or DEFAULT_URL)
        self._ca_file = setting(ca_file, "HAMLET_CA")
        self._join = Join(setting(name, "HAMLET_NAME"), to_attributes(shown), applies_loss,
                          resumable=reconnects, token=setting(token, "HAMLET_TOKEN"),
                          session=self._url.session)
        self._on_error = on_error
        self._late_answers = 0
        self._had_last_batch = False
        self.farewell: str | None = None
        """Why the agent left or was dismissed, once that has happened."""
        self._connection, self.welcome = self._enter(self._join)

    def receive(self) -> Batch | None:
        """Waits for the next batch. None after the farewell."""
        while self.farewell is None:
            try:
                message = self._connection.receive()
            except ConnectionLost as drop:
                self._resume(drop)
                continue
            if isinstance(message, Batch):
                self._had_last_batch = message.last
                for event in message.events:
                    self.welcome.map.follow(event)
                return message
            if isinstance(message, Farewell):
                self._end(message.reason)
            elif isinstance(message, Error):
                (self._on_error or self._print_error)(message)
        return None

    def send(self, reply: Reply) -> None:
        if self.farewell is None:
            self._connection.send(reply)

    def close(self) -> None:
        """Gives up the seat, so that its name is free at once."""
        if self.farewell is not None:
            return
        try:
            self._connection.send(Leave())
            while not isinstance(self._connection.receive(_TIME_TO_LEAVE), Farewell):
                pass
        except (ConnectionError, TimeoutError):
            pass
        finally:
            self._end("you left")

    def __iter__(self) -> Iterator[Batch]:
        return iter(self.receive, None)

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *fault: object) -> None:
        self.close()

    def _end(self, reason: str) -> None:
        self.farewell = reason
        self._connection.close()

    def _enter(self, join: Join) -> tuple[Connection, Welcome]:
        connection = _connect(self._url, self._ca_file)
        answer = None
        try:
            connection.send(join)
            answer = connection.receive(GREETING_TIMEOUT)
        except TimeoutError:
            raise cannot_connect(self._url, "it does not answer") from None
        finally:
            if not isinstance(answer, Welcome):
                connection.close()
        if isinstance(answer, Welcome):
            return connection, answer
        if isinstance(answer, Error):
            raise Refused(f"the server refused: {printable(answer.text)}", answer.code)
        cause = answer.reason if isinstance(answer, Farewell) else "it sent no welcome"
        raise Refused(f"the server refused: {printable(cause)}")

    def _resume(self, drop: ConnectionLost) -> None:
        if self._had_last_batch:
            return self._end("time is up")
        self._end("the connection was lost")
        join = dataclasses.replace(self._join, name=self.welcome.name, secret=self.welcome.secret,
                                   skip_map=True)
        dropped_at = may_be_up_at = time.monotonic()
        pause = _FIRST_PAUSE
        while (time.monotonic() - dropped_at < self.welcome.grace
               and time.monotonic() - may_be_up_at < _LONGEST_REFUSAL):
            try:
                self._connection, _ = self._enter(join)
            except (CannotConnect, ConnectionLost) as failure:
                if not (isinstance(failure, CannotConnect) and failure.nobody_listens):
                    may_be_up_at = time.monotonic()
                time.sleep(pause)
                pause = min(2 * pause, _LONGEST_PAUSE)
            else:
                self.farewell = None
                return self._print("the connection dropped, and is back")
        raise ConnectionLost(f"lost the connection to {self._url.authority} ({drop}); check that "
                             "the server is still running, then start the bot again") from None

    def _print_error(self, error: Error) -> None:
        if error.code != "late":
            return self._print(error.text)
        self._late_answers += 1
        if str(self._late_answers).rstrip("0") == "1":
            self._print(f"{error.text} (late answers so far: {self._late_answers})")

    def _print(self, text: str) -> None:
        print(printable(f"{self.welcome.name}: {text}"), file=sys.stderr)
