"""The teacher's overview, and each student's own page."""

from __future__ import annotations

import json
import os
import re
import secrets
import subprocess
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from class_door import Bounded
from class_kit import lesson_text, make_kit
from class_room import Room, Student

HEAD = """<!doctype html><html lang=en><meta charset=utf-8><title>Hamlet class</title>
<meta name=viewport content="width=device-width"><style>
body{font:15px/1.4 system-ui;margin:2em;max-width:64em}table{border-collapse:collapse}
td,th{padding:.15em .8em;text-align:left;border-bottom:1px solid #ddd}form{display:inline}
pre{white-space:pre-wrap;background:#f4f4f4;padding:.8em;margin:.3em 0}code{background:#f4f4f4}
.passed,.playing{color:#14702e;font-weight:600}.failed,.removed{color:#b3261e;font-weight:600}
.away{color:#666}</style>"""
REFRESH = "<meta http-equiv=refresh content=5>"
SIGN_IN = ("<h1>Hamlet class</h1><form><label>Your token: <input name=token autofocus></label> "
           "<button>Enter</button></form>")
REPLAY = re.compile(r"hamlet replay .* --tick (\d+)")


def address(path: str, token: str, student: Student, **more: str) -> str:
    return escape(f"{path}?{urlencode({'token': token, 'student': student.name, **more})}")


def button(token: str, student: Student, action: str) -> str:
    return (f'<form method=post action="{address("/", token, student, action=action)}">'
            f"<button>{action}</button></form> ")


def state_of(student: Student) -> str:
    state = "removed" if student.removed else "playing" if student.connections else "away"
    return f"<span class={state}>{state}</span>" + (", muted" if student.muted else "")


def judged(result: dict[str, Any]) -> list[dict[str, Any]]:
    """The other checks mean nothing unless the bot played to the end, which is the first."""
    tests: list[dict[str, Any]] = result["tests"]
    return tests if tests[0]["status"] == "passed" else tests[:1]


def feedback_of(test: dict[str, Any]) -> str:
    """Without the indentation that it has in a terminal."""
    output: str = test["output"]
    return re.sub(r"\n +", "\n", output)


def points_of(test: dict[str, Any]) -> str:
    return f": {test['score']:g}/{test['max_score']:g}" if test["max_score"] else ""


def total_of(result: dict[str, Any]) -> str:
    return f"{result['score']:g} of {result['extra_data']['max_score']:g} points"


def marks_cells(student: Student, points: float) -> str:
    marks = student.marks
    if not marks.last:
        return "<td>0<td><td><td>"
    failed = [test["name"] for test in marks.last["tests"] if test["status"] != "passed"]
    return (f"<td>{marks.runs}<td>{marks.last['score']:g}"
            f"<td{' class=passed' if marks.best == points else ''}>{marks.best:g}"
            f"<td>{escape(failed[0]) if failed else ''}")


def overview(room: Room) -> str:
    token = room.register.teacher_token
    playing = sum(bool(student.connections) for student in room.students)
    page = f"<p>{playing} of {len(room.students)} are playing. "
    if room.lesson:
        passed = sum(student.marks.best == room.lesson["points"] for student in room.students)
        page += (f'{passed} have full marks. <a href="/marks.csv?token={escape(token)}">Download '
                 "the marks</a><table>"
                 "<tr><th>Student<th>Now<th>Runs<th>Last<th>Best<th>Stuck on<th>")
    elif room.shared:
        viewer = f"http://127.0.0.1:{room.shared.ports['web']}/"
        page += (f'On the server\'s machine, <a href="{viewer}">watch the world</a>.'
                 "<table><tr><th>Student<th>Now<th>")
    for student in room.students:
        page += (f'<tr><td><a href="{address("/", token, student)}">{escape(student.name)}</a>'
                 f"<td>{state_of(student)}")
        if room.lesson:
            page += (marks_cells(student, room.lesson["points"])
                     + "<td>" + button(token, student, "reset"))
        else:
            page += "<td>" + button(token, student, "unmute" if student.muted else "mute")
        page += button(token, student, "readmit" if student.removed else "remove")
    return page + "</table>"


def own_page(room: Room, token: str, student: Student) -> str:
    read = f'<a href="{address("/lesson", token, student)}">Read the lesson</a>. '
    page = (f"<div>{escape(student.name)}: {state_of(student)} {button(token, student, 'reset')}"
            "</div>"
            f'<p>{read if room.lesson else ""}<a href="{address("/kit", token, student)}">Download '
            "your folder</a> and unpack it. Edit <code>bot.py</code> there, and run "
            "<code>python play.py</code>.")
    if not (result := student.marks.last):
        return page
    watch = address("/watch", token, student)
    page += (f"<h2>Last run: {total_of(result)}</h2><p>Your best is {student.marks.best:g}. "
             f'<a href="{watch}">Watch the last run</a>')
    for test in judged(result):
        output = REPLAY.sub(lambda tick: f'<a href="{watch}#tick={tick[1]}">that moment</a>',
                            escape(feedback_of(test)))
        page += (f"<div><span class={test['status']}>{test['status']}</span> {escape(test['name'])}"
                 f"{points_of(test)}{f'<pre>{output}</pre>' if output else ''}</div>")
    return page


def mark_of(student: Student, watch: str) -> dict[str, Any]:
    """For play.py, which prints the feedback."""
    lines = []
    if result := student.marks.last:
        for test in judged(result):
            verdict = "PASS" if test["status"] == "passed" else "FAIL"
            lines.append(f"{verdict}  {test['name']}{points_of(test)}")
            output = REPLAY.sub(lambda tick: f"{watch}#tick={tick[1]}", feedback_of(test))
            lines += ["      " + line for line in output.splitlines()]
        lines.append(total_of(result))
    return {"runs": student.marks.runs, "feedback": "\n".join(lines),
            "passed": bool(result and result["extra_data"]["passed"])}


def lesson_page(folder: Path) -> str:
    starter = folder / "starter.py"
    code = starter.read_text("utf-8-sig") if starter.exists() else ""
    return (f"<pre>{escape(lesson_text(folder))}</pre>"
            + (f"<h2>The starter</h2><pre>{escape(code)}</pre>" if code else ""))


class Pages(Bounded, ThreadingHTTPServer):
    def __init__(self, address: tuple[str, int], room: Room, bot_port: int) -> None:
        super().__init__(address, Request)
        self.room = room
        self.bot_port = bot_port


class Request(BaseHTTPRequestHandler):
    server: Pages
    timeout = 30

    def do_GET(self) -> None:
        room, url = self.server.room, urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        token = query.get("token", "").strip()
        is_teacher = secrets.compare_digest(token.encode(), room.register.teacher_token.encode())
        student = room.student_with(token)
        if is_teacher:
            student = next((s for s in room.students if s.name == query.get("student")), None)
        if self.command == "POST":
            if not student or not (is_teacher or query.get("action") == "reset"):
                return self.answer(403, "Only the teacher may do that.")
            room.order(student, query.get("action", ""))
            self.answer(303, "", {"Location": "/?" + urlencode({"token": token})})
        elif student:
            self.answer_student(url.path, token, student)
        elif is_teacher and room.lesson and url.path == "/marks.csv":
            self.send_file(f"marks-{room.lesson['name']}.csv",
                           room.register.marks_sheet(room.lesson["name"]).encode())
        elif is_teacher:
            self.answer(200, f"{HEAD}{REFRESH}<h1>{escape(room.title)}</h1>{overview(room)}")
        else:
            wrong = "<p class=failed>Nobody has that token. Ask your teacher for yours."
            self.answer(403, HEAD + SIGN_IN + (wrong if token else ""))

    do_POST = do_GET

    def answer_student(self, path: str, token: str, student: Student) -> None:
        room = self.server.room
        lesson = Path(room.lesson["folder"]) if room.lesson else None
        # The name by which the student's own machine finds this one.
        host = self.headers.get("Host") or f"localhost:{self.server.server_port}"
        if path == "/watch" and student.marks.recording:
            recording = room.register.folder_of(student.name) / student.marks.recording
            self.answer(200, subprocess.run(
                [os.environ["HAMLET_PROGRAM"], "export", recording.absolute(), "--format=html"],
                capture_output=True, encoding="utf-8").stdout or "That run's recording is gone.")
        elif path == "/lesson" and lesson:
            self.answer(200, HEAD + lesson_page(lesson))
        elif path == "/kit":
            name = lesson.name if lesson else "hamlet-class"
            self.send_file(name + ".zip", make_kit(name, lesson, {
                "url": f"gamebots://{re.sub(r':[0-9]+$', '', host)}:{self.server.bot_port}",
                "page": f"http://{host}/", "token": student.token,
                "seats": len(room.lesson["seats"]) if room.lesson else 1}))
        elif path == "/mark":
            student.await_mark()
            mark = mark_of(student, f"http://{host}/watch?token={student.token}")
            self.answer(200, json.dumps(mark), {"Content-Type": "application/json"})
        else:
            self.answer(200, f"{HEAD}{REFRESH}<h1>{escape(room.title)}</h1>"
                             + own_page(room, token, student))

    def send_file(self, name: str, data: bytes) -> None:
        plain_name = re.sub(r"[^\w.-]", "_", name, flags=re.ASCII)
        self.answer(200, data, {"Content-Type": "application/octet-stream",
                                "Content-Disposition": f"attachment; filename={plain_name}"})

    def answer(self, status: int, body: str | bytes, headers: dict[str, str] | None = None) -> None:
        self.send_response(status)
        usual = {"Content-Type": "text/html; charset=utf-8", "Referrer-Policy": "no-referrer",
                 "Cache-Control": "no-store"}
        for name, value in (usual | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode() if isinstance(body, str) else body)

    def log_message(self, format: str, *args: object) -> None:
        """Addresses hold tokens, so none is logged."""
