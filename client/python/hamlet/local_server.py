"""Starts the `hamlet` program, for tests and scripts."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
import weakref
from typing import IO, Any

from .errors import HamletError
from .program import find_program

_TIME_TO_END = 10


def _dispose(process: subprocess.Popen[bytes], log: IO[bytes]) -> None:
    process.kill()
    process.wait()
    for stream in (process.stdin, process.stdout, log):
        if stream:
            stream.close()


class LocalServer:
    """`hamlet` with these arguments, on free ports: LocalServer("serve", "sandbox").

    The program is HAMLET_PROGRAM, or the `hamlet` on PATH. It ends with close(), and at the latest
    with this object or the interpreter, even one that is killed. "serve" records only if it is
    given "--record".
    """

    def __init__(self, *arguments: object) -> None:
        command = [find_program(), *map(str, arguments), "--port=0", "--json", "--stop-at-eof"]
        if command[1] == "serve":
            command.append("--no-record")
        self._is_watched = "--watch" in command
        # What the user has set for another server is not meant for this one.
        environment = {**os.environ, "HAMLET_TOKEN": "", "HAMLET_CONTROL_TOKEN": "",
                       "HAMLET_WATCH_TOKEN": ""}
        self._log = tempfile.TemporaryFile("a+b")
        try:
            self.process = subprocess.Popen(command, stdin=subprocess.PIPE, env=environment,
                                            stdout=subprocess.PIPE, stderr=self._log)
        except OSError as error:
            self._log.close()
            raise HamletError(f"cannot run {command[0]}: {error.strerror}") from None
        self._dispose = weakref.finalize(self, _dispose, self.process, self._log)
        started = self._read_document()
        self.ports: dict[str, int] = started["ports"]
        self.tokens: dict[str, str] = started.get("tokens", {})
        """The "watch" and "control" tokens, if the server has made them."""
        self.url = f"gamebots://127.0.0.1:{self.ports['bot']}"
        self.grpc_url = f"grpc://127.0.0.1:{self.ports['grpc']}"
        web_port = self.ports.get("web")
        self.websocket_url = f"ws://127.0.0.1:{web_port}/agent" if web_port else ""

    @property
    def log(self) -> str:
        """What it has written to standard error so far."""
        self._log.seek(0)
        return self._log.read().decode(errors="replace")

    def wait(self) -> dict[str, Any]:
        """Waits for the session's end, and returns its summary."""
        summary = self._read_document()
        if self._is_watched and self.process.stdin:
            self.process.stdin.close()  # Or its viewer would stay up.
        self.process.wait(_TIME_TO_END)
        return summary

    def stop(self) -> dict[str, Any]:
        """Ends the session in good order, and returns its summary."""
        self.process.terminate()
        return self.wait()

    def close(self) -> None:
        """Kills the program if it still runs."""
        self._dispose()

    def __enter__(self) -> LocalServer:
        return self

    def __exit__(self, *fault: object) -> None:
        self.close()

    def _read_document(self) -> dict[str, Any]:
        assert self.process.stdout
        if line := self.process.stdout.readline():
            document: dict[str, Any] = json.loads(line)
            return document
        cause = self.log.strip() or f"hamlet ended with status {self.process.wait()}"
        self.close()
        raise HamletError(cause)
