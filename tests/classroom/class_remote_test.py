"""Lessons that are played from students' own machines."""

import contextlib
import os
import re
import sys
from pathlib import Path

import pytest
from class_server import code_of, serve_class
from harness import HAMLET, ROOT, await_true, run

import hamlet


def unpack(room, name, lesson):
    for path, text in room[name].get(room.path(lesson) + "/kit").items():
        Path("kit", path).parent.mkdir(parents=True, exist_ok=True)
        Path("kit", path).write_text(text)


def play(*flags, **variables):
    # -S leaves out all that is installed.
    return run(sys.executable, "-S", "kit/play.py", *flags,
               env={"PATH": os.environ["PATH"], **variables})


def test_each_student_has_a_session_of_their_own():
    with serve_class("--lesson=1", names=[f"Student {n}" for n in range(30)]) as room:
        with contextlib.ExitStack() as stack:
            bots = [stack.enter_context(room.join(name)) for name in room.slips]
            assert [bot.until("BEG")["Tick"] for bot in bots] == ["1"] * 30
            bots[0].send("DONE")
            assert bots[0].until("BEG")["Tick"] == "2"
            assert all(one["playing"] for one in room.teacher.get("overview")["students"])
            with room.join("Student 0") as again:
                assert again.until("BEG")["Tick"] == "1"
                assert "taken over" in bots[0].until("FIN")["Reason"]
                room.order("Student 1", "reset")
                assert "reset" in bots[1].until("FIN")["Reason"]
                assert room.teacher.get("overview")["marks"] == []


@pytest.mark.parametrize("lesson", [1, 9])
def test_a_folder_needs_only_python_and_counts_for_its_own_lesson(lesson):
    with serve_class("--lesson=4") as room:
        unpack(room, "Ann", lesson)
        assert "python3 play.py" in Path("kit/README.md").read_text()
        failed = play()
        assert failed.returncode == 1 and "expected: " in failed.stdout, failed.stderr
        link = re.search(r"watch: .*/#run=(\d+)&tick=\d+\n", failed.stdout)
        assert room["Ann"].token not in failed.stdout
        Path("kit/bot.py").write_text(code_of(lesson))
        for flags in ([], ["--hand-in"]):
            passed = play(*flags)
            assert (passed.returncode, passed.stdout.splitlines()[-1]) == (0, "10 of 10 points")
        assert room["Ann"].get(f"runs/{link[1]}")["code"] == code_of(lesson, "starter")
        assert room["Ann"].text(f"replays/run/{link[1]}/0/segment?tick=1")
        mark, = room.teacher.get("overview")["marks"]
        assert (f"activities/{mark['activity']}", mark["runs"]) == (room.path(lesson), 3)
    assert "Cannot use the class server" in play().stderr


def test_a_bot_that_never_joins_or_that_crashes_is_seen_to_be_stuck():
    with serve_class() as room:
        unpack(room, "Ann", 2)
        crash = code_of(2).replace("gap = 450", "gap = 450 // (5 - turn.tick)")
        for code, words in (("def 日本", "SyntaxError"), (crash, "left at tick")):
            Path("kit/bot.py").write_text(code)
            played = play(PYTHONIOENCODING="cp1252")
            assert played.stdout.endswith("0 of 10 points\n"), played.stderr
            assert words in room.teacher.get("overview")["marks"][0]["stuck_on"]


def test_any_bot_names_its_lesson_or_plays_todays():
    def connect(room, lesson, path):
        solution = next(ROOT.glob(f"lessons/{lesson:02}-*/solution.js"))
        return run(HAMLET, "bot", solution, "--connect", room.url + path, "--token",
                   room["Ann"].token)

    with serve_class("--lesson=2") as room:
        assert connect(room, 2, "").returncode == connect(room, 4, "/paths").returncode == 0
        await_true(lambda: [room.gradebook()[0][f"{name} best run"]
                            for name in ("02-steer", "04-paths")] == ["10", "10"])
    with serve_class() as room:
        assert "say which lesson" in connect(room, 2, "").stderr
        assert "has no '99'" in connect(room, 2, "/99").stderr
        for token in ("guess", room.teacher.token):
            with pytest.raises(hamlet.Refused, match="token"):
                hamlet.Client(room.url + "/2", token=token)
