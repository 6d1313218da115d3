"""The bots' port. It learns who a bot is from its token, and then relays its lines."""

from __future__ import annotations

import contextlib
import re
import socket
import socketserver
import threading

from class_room import Refusal, Room, Seat, Student

LONGEST_LINE = 128 * 1024
LONGEST_JOIN = 8 * 1024
SECONDS_TO_JOIN = 60
PAIR = re.compile(rb"\{([^\s{}]+) ?((?:[^\\}]|\\.)*)\}")
# The class server chooses the name, and a seat that drops is not held.
WITHHELD = (b"name", b"token", b"resumable", b"secret")
# All that a muted student may send. Speech, acts and looks could each carry words.
WORDLESS = re.compile(
    rb"\s*(MOVE|GOTO|FOLLOW|STOP|TURNTO|PICK|DROP|GIVE|DONE|LOST|PING|DISCONNECT|QUIT)\b"
    rb"[^\r]*\r?\n", re.IGNORECASE)


class Door(socketserver.ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 256

    def __init__(self, address: tuple[str, int], room: Room) -> None:
        super().__init__(address, Visit)
        self.room = room


class Visit(socketserver.StreamRequestHandler):
    server: Door
    timeout = SECONDS_TO_JOIN
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with contextlib.suppress(OSError):
            self.wfile.write(b"HELLO_BOT\r\n")
            try:
                line = b"\n"
                while line.isspace():
                    line = self.rfile.readline(LONGEST_JOIN)
                self.admit(line)
            except Refusal as refusal:
                self.wfile.write(f"ERR {{Code denied}} {{Text {refusal}}}\r\n".encode())

    def admit(self, line: bytes) -> None:
        pairs = {match[1].lower(): match for match in PAIR.finditer(line)}
        if not line.upper().startswith(b"INIT") or b"protocol" not in pairs:
            raise Refusal("this is a class server; start with INIT, Protocol 1 and your Token")
        token = pairs[b"token"][2].decode(errors="replace") if b"token" in pairs else ""
        student = self.server.room.student_with(token)
        if not student:
            raise Refusal("give the token that you got from your teacher, with --token")
        kept = b" ".join(match[0] for key, match in pairs.items() if key not in WITHHELD)
        seat = self.server.room.seat(student, self.connection)
        try:
            self.relay(student, seat, b"INIT {Name %s} %s\r\n" % (seat.name.encode(), kept))
        finally:
            student.connections.discard(self.connection)
            seat.vacate()

    def relay(self, student: Student, seat: Seat, join: bytes) -> None:
        self.connection.settimeout(None)
        with socket.create_connection(("127.0.0.1", seat.port)) as world:
            world.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            world.sendall(join)
            threading.Thread(target=self.pass_back, args=(world,), daemon=True).start()
            try:
                while (line := self.rfile.readline(LONGEST_LINE)).endswith(b"\n"):
                    # A second INIT could take another's name, after a first that was refused.
                    if b"INIT" in line.upper().split(b"{")[0]:
                        break
                    if not student.muted or WORDLESS.match(line):
                        world.sendall(line)
            finally:
                world.shutdown(socket.SHUT_RDWR)

    def pass_back(self, world: socket.socket) -> None:
        with contextlib.suppress(OSError), world.makefile("rb") as lines:
            lines.readline()  # Its greeting, which the bot has had from us.
            while data := lines.read1():
                self.connection.sendall(data)
        with contextlib.suppress(OSError):
            self.connection.shutdown(socket.SHUT_WR)
