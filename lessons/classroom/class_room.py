"""Who is in the class, and the sessions that they play in."""

from __future__ import annotations

import contextlib
import json
import os
import secrets
import socket
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import hamlet

# The grader starts this for each seat, in place of a bot. It tells where the seat is, and lives
# until its gate is opened for writing and closed.
STAND_IN = 'mkfifo "$0/$$" && echo "$HAMLET_NAME ${HAMLET_URL##*:} $$" >> "$0/seats"; cat "$0/$$"'
PATIENCE = 900
"""Seconds for a join or an answer: long enough for a breakpoint."""


class Refusal(Exception):
    """Its text is for the student."""


@dataclass
class Seat:
    name: str
    port: int
    gate: Path | None = None

    def vacate(self) -> None:
        if self.gate:
            with contextlib.suppress(OSError):
                os.close(os.open(self.gate, os.O_WRONLY | os.O_NONBLOCK))


@dataclass
class Student:
    name: str
    token: str
    muted: bool = False
    removed: bool = False
    attempts: int = 0
    best: float = 0
    result: dict[str, Any] | None = None
    recording: Path | None = None
    attempt: Attempt | None = None
    connections: set[socket.socket] = field(default_factory=set)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def reset(self) -> None:
        """Call it with the lock held."""
        if self.attempt:
            self.attempt.cancel()
        self.attempt = None
        for connection in list(self.connections):
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


class Attempt:
    """One private, graded run of the lesson, on a fresh seed."""

    def __init__(self, student: Student, lesson: dict[str, Any], folder: Path) -> None:
        self._gates = tempfile.TemporaryDirectory()
        listing = Path(self._gates.name, "seats")
        listing.touch()
        seed = secrets.randbelow(1_000_000)
        self._recording = folder / f"{lesson['name']}-seed{seed}.hamlet"
        self._grader = subprocess.Popen(
            [os.environ["HAMLET_PROGRAM"], "grade", lesson["folder"], "--json", f"--seeds={seed}",
             f"--out={folder}", f"--stall-timeout={PATIENCE}", f"--time-limit={4 * PATIENCE}", "--",
             "sh", "-c", STAND_IN, self._gates.name],
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        # The listing is a file, which gives no sign of growing.
        while listing.read_text().count("\n") < len(lesson["seats"]):
            if self._grader.poll() is not None:
                raise Refusal("the lesson cannot start; ask your teacher to try 'hamlet grade'")
            time.sleep(0.02)
        self.free_seats = [Seat(name, int(port), listing.with_name(gate)) for name, port, gate
                           in sorted(map(str.split, listing.read_text().splitlines()))]
        threading.Thread(target=self._await_mark, args=(student,), daemon=True).start()

    def is_running(self) -> bool:
        return self._grader.poll() is None

    def cancel(self) -> None:
        self._grader.terminate()

    def _await_mark(self, student: Student) -> None:
        printed, _ = self._grader.communicate()
        self._gates.cleanup()
        with student.lock:
            stale: Path | None = self._recording
            if printed:
                result = json.loads(printed)
                stale, student.recording = student.recording, self._recording
                student.result = result
                student.attempts += 1
                student.best = max(student.best, result["score"])
            if stale and stale != student.recording:
                stale.unlink(missing_ok=True)
            for log in self._recording.parent.glob(self._recording.stem + "-*.log"):
                log.unlink()


class Room:
    """It has a lesson, or else one shared world."""

    def __init__(self, students: list[Student], folder: Path, lesson: dict[str, Any] | None,
                 world: str) -> None:
        self.students = students
        self.lesson = lesson
        self.title: str = lesson["title"] if lesson else world
        self.teacher_token = secrets.token_hex(16)
        self.shared = None if lesson else hamlet.LocalServer("serve", world)
        self._folder = folder

    def student_with(self, token: str) -> Student | None:
        return next((student for student in self.students
                     if secrets.compare_digest(student.token.encode(), token.encode())), None)

    def seat(self, student: Student, connection: socket.socket) -> Seat:
        """A bot that finds no free seat in its student's session starts a new one."""
        with student.lock:
            if student.removed:
                raise Refusal("your teacher has removed you")
            if self.shared:
                student.connections.add(connection)
                return Seat(student.name, self.shared.ports["bot"])
            assert self.lesson
            attempt = student.attempt
            if not attempt or not attempt.free_seats or not attempt.is_running():
                student.reset()
                attempt = Attempt(student, self.lesson, self._folder / "students" / student.name)
            student.attempt = attempt
            student.connections.add(connection)
            return attempt.free_seats.pop(0)

    def order(self, student: Student, action: str) -> None:
        with student.lock:
            if action in ("mute", "unmute"):
                student.muted = action == "mute"
            if action in ("remove", "readmit"):
                student.removed = action == "remove"
            if action in ("remove", "reset"):
                student.reset()

    def close(self) -> None:
        for student in self.students:
            self.order(student, "remove")
        if self.shared:
            self.shared.close()
