import contextlib
import csv
import json
import subprocess
import time
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from harness import HAMLET, PATIENCE, ROOT, Raw, run, slow

import hamlet


class Class:
    def __init__(self, started):
        self.ports, self.teacher = started["ports"], started["teacher"].split("=")[1]
        self.url = f"gamebots://127.0.0.1:{self.ports['bot']}"
        with open("class/tokens.csv", encoding="utf-8-sig") as file:
            self.tokens = dict(list(csv.reader(file))[1:])

    def page(self, token, query="", path="", data=None):
        address = f"http://127.0.0.1:{self.ports['web']}/{path}?token={token}&{query}"
        with urlopen(address, data, PATIENCE) as answer:
            return answer.read().decode()

    def await_page(self, token, text):
        deadline = time.monotonic() + PATIENCE
        while text not in (page := self.page(token)):
            assert time.monotonic() < deadline, page
            time.sleep(0.02)

    def join(self, name):
        bot = Raw(self.ports["bot"])
        bot.send(f"INIT {{Protocol 1}} {{Name Teacher}} {{Token {self.tokens[name]}}}")
        return bot


@contextlib.contextmanager
def serve_class(*arguments, names=("Ann", "Ben")):
    Path("names.txt").write_text("\ufeff" + "\r\n\r\n".join(names))
    with subprocess.Popen([HAMLET, "class", "names.txt", "--port=0", "--json", *arguments],
                          stdout=subprocess.PIPE) as server:
        try:
            yield Class(json.loads(server.stdout.readline()))
        finally:
            server.terminate()
    assert server.returncode == 0


@pytest.mark.parametrize("size", [3, pytest.param(30, marks=slow)])
def test_each_student_has_a_session_of_their_own(size):
    with serve_class("--lesson=1", names=[f"Student {n}" for n in range(size)]) as room:
        with contextlib.ExitStack() as stack:
            bots = [stack.enter_context(room.join(name)) for name in room.tokens]
            assert [bot.until("BEG")["Tick"] for bot in bots] == ["1"] * size
            bots[0].send("DONE")
            assert bots[0].until("BEG")["Tick"] == "2"
            assert room.page(room.teacher).count("<td>playing") == size
            with room.join("Student_0") as again:
                assert again.until("BEG")["Tick"] == "1"


def test_a_team_is_graded_and_can_be_watched(monkeypatch):
    with serve_class("--lesson=team") as room:
        token = room.tokens["Ann"]
        monkeypatch.setenv("HAMLET_TOKEN", token)
        command = [HAMLET, "bot", ROOT / "lessons/09-team/solution.py", "--connect", room.url]
        bots = [subprocess.Popen(command) for _ in range(3)]
        assert [bot.wait(PATIENCE) for bot in bots] == [0] * 3
        room.await_page(token, "10 of 10 points")
        assert "class Relay" in room.page(token, path="lesson")
        assert "<script" in room.page(token, path="watch")
        assert "points" not in room.page(room.tokens["Ben"], "student=Ann")


def test_a_wrong_token_is_told_what_to_do():
    with serve_class("--lesson=1") as room:
        with pytest.raises(hamlet.Refused, match="--token"):
            hamlet.Client(room.url, token="guess")
        with pytest.raises(HTTPError, match="403"):
            room.page("guess")


def test_the_teacher_alone_mutes_and_removes():
    with serve_class("--shared=sandbox") as room, room.join("Ann") as ann, room.join("Ben") as ben:
        assert [bot.until("SLF")["Name"] for bot in (ann, ben)] == ["Ann", "Ben"]
        with pytest.raises(HTTPError, match="403"):
            room.page(room.tokens["Ben"], "student=Ann&action=remove", data=b"")
        room.page(room.teacher, "student=Ann&action=mute", data=b"")
        ann.send("MESSAGE {Text rude}", "PING")
        ann.until("PONG")
        room.page(room.teacher, "student=Ann&action=unmute", data=b"")
        ann.send("MESSAGE {Text sorry}")
        assert ben.until("VMS")["Text"] == "sorry"
        room.page(room.teacher, "student=Ann&action=remove", data=b"")
        while ben.until("EVT")["Kind"] != "leave":
            pass
        with room.join("Ann") as again:
            assert "removed" in again.until("ERR")["Text"]


def test_a_bad_list_names_its_line():
    Path("names.txt").write_text("Ann\nann\n")
    result = run(HAMLET, "class", "names.txt", "--lesson=1")
    assert result.returncode == 2 and "names.txt:2" in result.stderr
