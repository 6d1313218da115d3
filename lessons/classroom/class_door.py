"""The bots' port. It learns who a bot is from its token, and then relays its lines."""

from __future__ import annotations

import contextlib
import re
import socket
import socketserver
import sys
import threading
from typing import Any

from class_room import Refusal, Room, Seat, Student

LONGEST_LINE = 128 * 1024
LONGEST_JOIN = 8 * 1024
SECONDS_TO_JOIN = 60
MOST_THREADS = 2000
PAIR = re.compile(rb"\{([^\s{}]+) ?((?:[^\\}]|\\.)*)\}")
# The class server chooses the name, and a seat that drops is not held.
WITHHELD = (b"name", b"token", b"resumable", b"secret")
# All that a muted student may send. Speech, acts and looks could each carry words.
WORDLESS = re.compile(
    rb"\s*(MOVE|GOTO|FOLLOW|STOP|TURNTO|PICK|DROP|GIVE|DONE|LOST|PING|DISCONNECT|QUIT)\b"
    rb"[^\r]*\r?\n", re.IGNORECASE)


class Bounded(socketserver.ThreadingMixIn, socketserver.TCPServer):
    """A thread for each connection, up to a limit."""

    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 256

    def verify_request(self, request: Any, client_address: Any) -> bool:
        return threading.active_count() < MOST_THREADS

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exc_info()[1], OSError):  # Such as a laptop that was shut.
            super().handle_error(request, client_address)


class Door(Bounded):
    def __init__(self, address: tuple[str, int], room: Room) -> None:
        super().__init__(address, Visit)
        self.room = room


class Visit(socketserver.StreamRequestHandler):
    server: Door
    timeout = SECONDS_TO_JOIN
    disable_nagle_algorithm = True

    def handle(self) -> None:
        self.writing = threading.Lock()
        with contextlib.suppress(OSError):
            self.wfile.write(b"HELLO_BOT\r\n")
            try:
                line = b"\n"
                while line.isspace():
                    line = self.rfile.readline(LONGEST_JOIN)
                self.admit(line)
            except Refusal as refusal:
                self.dismiss(str(refusal))

    def deny(self, text: str) -> None:
        self.interject(f"ERR {{Code denied}} {{Text {text}}}\r\n")

    def dismiss(self, reason: str) -> None:
        self.deny(reason)
        self.interject(f"FIN {{Reason {reason}}}\r\n")
        with contextlib.suppress(OSError):
            self.connection.shutdown(socket.SHUT_RDWR)

    def interject(self, line: str) -> None:
        """Between the world's lines. A bot that reads nothing goes without, and holds up nobody."""
        if self.writing.acquire(timeout=0.2):
            with contextlib.suppress(OSError):
                self.connection.send(line.encode(), socket.MSG_DONTWAIT)
            self.writing.release()

    def admit(self, line: bytes) -> None:
        pairs = {match[1].lower(): match for match in PAIR.finditer(line)}
        if not line.upper().startswith(b"INIT") or b"protocol" not in pairs:
            raise Refusal("this is a class server; start with INIT, Protocol 1 and your Token")
        token = pairs[b"token"][2].decode(errors="replace") if b"token" in pairs else ""
        student = self.server.room.student_with(token)
        if not student:
            raise Refusal("give the token that you got from your teacher, with --token")
        kept = b" ".join(match[0] for key, match in pairs.items() if key not in WITHHELD)
        self.connection.settimeout(None)
        seat = self.server.room.seat(student, self)
        try:
            self.relay(student, seat, b"INIT {Name %s} %s\r\n" % (seat.name.encode(), kept))
        finally:
            student.connections.discard(self)
            seat.vacate()

    def relay(self, student: Student, seat: Seat, join: bytes) -> None:
        was_told = False
        with socket.create_connection(("127.0.0.1", seat.port)) as world:
            world.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            world.sendall(join)
            threading.Thread(target=self.pass_back, args=(world, seat), daemon=True).start()
            try:
                while (line := self.rfile.readline(LONGEST_LINE)).endswith(b"\n"):
                    # A second INIT could take another's name, after a first that was refused.
                    if b"INIT" in line.upper().split(b"{")[0]:
                        break
                    if not student.muted or WORDLESS.match(line):
                        world.sendall(line)
                        was_told = was_told and student.muted
                    elif not was_told:
                        self.deny("your teacher has muted you")
                        was_told = True
            finally:
                world.shutdown(socket.SHUT_RDWR)

    def pass_back(self, world: socket.socket, seat: Seat) -> None:
        with contextlib.suppress(OSError), world.makefile("rb") as lines:
            lines.readline()  # Its greeting, which the bot has had from us.
            while data := lines.read1():
                if not data.endswith(b"\n"):
                    data += lines.readline()
                if data.startswith(b"FIN ") or b"\nFIN " in data:
                    seat.is_over = True
                with self.writing:
                    self.connection.sendall(data)
        with contextlib.suppress(OSError):
            self.connection.shutdown(socket.SHUT_WR)
