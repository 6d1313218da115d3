"""A class server on free ports, in the current folder."""

import contextlib
import csv
import json
import subprocess
from pathlib import Path

from harness import HAMLET, ROOT, Raw
from web_port import ask


class Refused(Exception):
    """Its text is the status, and then the server's words."""


def rows_in(text):
    return list(csv.DictReader(text.removeprefix("\ufeff").splitlines()))


def code_of(lesson, role="solution", language="py"):
    return next(ROOT.glob(f"lessons/{lesson:02}-*/{role}.{language}")).read_text()


class User:
    def __init__(self, room, token):
        self.room, self.token = room, token

    def text(self, path, body=None, **options):
        status, text = ask(self.room, "/" + path, None if body is None else json.dumps(body),
                           self.token, **options)
        if status != 200:
            raise Refused(f"{status} {json.loads(text)['error']}")
        return text

    def get(self, path, **options):
        return json.loads(self.text("api/" + path, **options))

    def post(self, path, **body):
        return self.get(path, body=body)

    def start(self, lesson, code, kind="run", language="py", **more):
        return self.post(f"{self.room.path(lesson)}/runs", kind=kind, language=language, code=code,
                         **more)["id"]

    def result(self, run):
        return self.get(f"runs/{run}?wait=1")

    def run(self, *arguments, **options):
        return self.result(self.start(*arguments, **options))


class Class:
    def __init__(self, process):
        self.process, started = process, json.loads(process.stdout.readline())
        self.ports, self.recording = started["ports"], started.get("recording")
        self.teacher, self.projector = (User(self, started[link].split("#token=")[1])
                                        for link in ("teacher", "watch"))
        self.url = f"gamebots://127.0.0.1:{self.ports['bot']}"

    @property
    def slips(self):
        return {slip["label"]: slip for slip in self.teacher.get("tokens")}

    def __getitem__(self, name):
        return User(self, self.slips[name]["token"])

    def path(self, activity):
        """In the API, of a lesson by its number, or of anything by its name."""
        start = f"{activity:02}-" if isinstance(activity, int) else activity
        listed = self.teacher.get("class")["activities"]
        return f"activities/{next(one['id'] for one in listed if one['name'].startswith(start))}"

    def order(self, name, action, /, **more):
        students = self.teacher.get("overview")["students"]
        student = next(one["id"] for one in students if one["label"] == name)
        return self.teacher.post(f"students/{student}", action=action, **more)

    def gradebook(self):
        return rows_in(self.teacher.text("api/gradebook"))

    def join(self, name, more=""):
        token = self[name].token
        bot = Raw(self.ports["bot"])
        bot.send(f"INIT {{Protocol 1}} {{Name Teacher}} {{Token {token}}} {more}")
        return bot

    def kill(self):
        self.process.kill()
        self.process.wait()


@contextlib.contextmanager
def serve_class(*arguments, names=("Ann", "Ben"), under=(), **options):
    """What it says on standard error goes to class.log. The options are Popen's."""
    if names:
        Path("names.txt").write_text("\ufeff" + "\r\n\r\n".join(names))
    command = [*under, HAMLET, "class", *(["names.txt"] if names else []), "--port=0", "--json"]
    with open("class.log", "w") as log, subprocess.Popen(
            [*command, *arguments], stdout=subprocess.PIPE, stderr=log, **options) as server:
        try:
            yield Class(server)
        finally:
            was_killed = server.returncode is not None
            server.terminate()
            print(Path("class.log").read_text())
    assert was_killed or server.returncode == 0
