"""The teacher's overview, and each student's own page."""

from __future__ import annotations

import os
import re
import secrets
import subprocess
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

from class_room import Room, Student

HEAD = ("<!doctype html><html lang=en><meta charset=utf-8><meta http-equiv=refresh content=5>"
        "<title>Hamlet class</title><style>body{font:15px system-ui;margin:2em}"
        "table{border-collapse:collapse}td,th{padding:.3em .8em;text-align:left;"
        "border-bottom:1px solid #ddd}form{display:inline}pre{white-space:pre-wrap}</style>")
SIGN_IN = "<!doctype html><title>Hamlet class</title><form>Your token: <input name=token></form>"


def address(path: str, token: str, student: Student, **more: str) -> str:
    return escape(f"{path}?{urlencode({'token': token, 'student': student.name, **more})}")


def button(token: str, student: Student, action: str) -> str:
    return (f'<form method=post action="{address("/", token, student, action=action)}">'
            f"<button>{action}</button></form> ")


def state_of(student: Student) -> str:
    state = "removed" if student.removed else "playing" if student.connections else "away"
    return state + (", muted" if student.muted else "")


def overview(room: Room) -> str:
    token = room.teacher_token
    page = "<table><tr><th>Student<th>Now"
    if room.shared:
        viewer = f"http://127.0.0.1:{room.shared.ports['web']}/"
        page = f'<p>On the server\'s machine, <a href="{viewer}">watch the world</a>.{page}'
    else:
        page += "<th>Runs<th>Last<th>Best"
    for student in room.students:
        page += (f'<tr><td><a href="{address("/", token, student)}">{escape(student.name)}</a>'
                 f"<td>{state_of(student)}")
        if room.shared:
            page += "<td>" + button(token, student, "unmute" if student.muted else "mute")
        else:
            last = f"{student.result['score']:g}" if student.result else ""
            page += (f"<td>{student.attempts}<td>{last}<td>{student.best:g}"
                     f"<td>{button(token, student, 'reset')}")
        page += button(token, student, "readmit" if student.removed else "remove")
    return page + "</table>"


def own_page(token: str, student: Student) -> str:
    page = f"<p>{escape(student.name)}: {state_of(student)} {button(token, student, 'reset')}"
    if not (result := student.result):
        return page
    watch = address("/watch", token, student)
    page += (f"<h2>Last run: {result['score']:g} of {result['extra_data']['max_score']:g} points"
             f'</h2><p><a href="{watch}">Watch it</a>')
    for test in result["tests"]:
        output = re.sub(r"hamlet replay .* --tick (\d+)",
                        lambda tick: f'<a href="{watch}#tick={tick[1]}">that moment</a>',
                        escape(test["output"]))
        page += f"<p><b>{test['status']}</b> {escape(test['name'])}"
        page += f"<pre>{output}</pre>" if output else ""
    return page


def lesson_page(folder: Path) -> str:
    """The text and the starter, for a student who has nothing else."""
    return "".join(f"<h2>{name}</h2><pre>{escape((folder / name).read_text('utf-8-sig'))}</pre>"
                   for name in ("README.md", "starter.py") if (folder / name).exists())


class Pages(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, address: tuple[str, int], room: Room) -> None:
        super().__init__(address, Request)
        self.room = room


class Request(BaseHTTPRequestHandler):
    server: Pages
    timeout = 30

    def do_GET(self) -> None:
        room, url = self.server.room, urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        token = query.get("token", "").strip()
        is_teacher = secrets.compare_digest(token.encode(), room.teacher_token.encode())
        student = room.student_with(token)
        if is_teacher:
            student = next((s for s in room.students if s.name == query.get("student")), None)
        heading = f"{HEAD}<h1>{escape(room.title)}</h1>"
        if self.command == "POST":
            if not student or not (is_teacher or query.get("action") == "reset"):
                return self.answer(403, "Only the teacher may do that.")
            room.order(student, query.get("action", ""))
            self.answer(303, "", "/?" + urlencode({"token": token}))
        elif student and student.recording and url.path == "/watch":
            self.answer(200, subprocess.run(
                [os.environ["HAMLET_PROGRAM"], "export", student.recording, "--format=html"],
                capture_output=True, encoding="utf-8").stdout)
        elif student and room.lesson and url.path == "/lesson":
            self.answer(200, lesson_page(Path(room.lesson["folder"])))
        elif student:
            if room.lesson:
                heading += f'<a href="{address("/lesson", token, student)}">Text and starter</a>'
            self.answer(200, heading + own_page(token, student))
        elif is_teacher:
            self.answer(200, heading + overview(room))
        else:
            self.answer(403, SIGN_IN)

    do_POST = do_GET

    def answer(self, status: int, page: str, location: str = "") -> None:
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Referrer-Policy", "no-referrer")
        self.send_header("Cache-Control", "no-store")
        if location:
            self.send_header("Location", location)
        self.end_headers()
        self.wfile.write(page.encode())

    def log_message(self, format: str, *args: object) -> None:
        """Addresses hold tokens, so none is logged."""
