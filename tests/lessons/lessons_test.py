"""Every solution passes, and every starter plays to the end but does not."""

import json
import os
import shutil
from pathlib import Path

import pytest
from harness import HAMLET, ROOT, run

BOTS = sorted(str(path.relative_to(ROOT)) for role in ("starter", "solution")
              for path in ROOT.glob(f"lessons/[0-9]*/{role}.*"))
MANY_SEEDS = ",".join(map(str, range(101, 111)))


@pytest.mark.parametrize("bot", BOTS)
def test_bot(bot):
    path = ROOT / bot
    command = [HAMLET.with_name("course_bots"), bot] if path.suffix == ".cpp" else [path]
    seeds = MANY_SEEDS if "HAMLET_FULL_TESTS" in os.environ else "1"
    result = run(HAMLET, "grade", path.parent.name, "--json", "--seeds", seeds,
                 "--stall-timeout=50", "--", *command)
    grade = json.loads(result.stdout)
    assert grade["tests"][0]["status"] == "passed", grade["tests"][0]["output"]
    if path.stem == "solution":
        assert (result.returncode, grade["score"]) == (0, 10), result.stdout
    else:
        assert result.returncode == 1 and grade["score"] < 7, result.stdout


@pytest.mark.parametrize("lesson", range(1, 12))
def test_an_idle_bot_earns_nothing(lesson):
    Path("idle.asl").write_text("idle.\n")
    result = run(HAMLET, "grade", lesson, "--json", "--seeds=1", "--", "idle.asl")
    grade = json.loads(result.stdout)
    assert (grade["tests"][0]["status"], grade["score"]) == ("passed", 0)


def test_the_listed_commands_run_from_anywhere():
    lessons = [json.loads(line) for line in run(HAMLET, "lessons", "--json").stdout.splitlines()]
    assert len(lessons) == 11
    assert run(HAMLET, "grade", lessons[0]["name"], "--", *lessons[0]["solution"]).returncode == 0


def test_a_handout_has_no_solutions_and_takes_new_lessons(monkeypatch):
    assert run(HAMLET, "lessons", "--handout", "course").returncode == 0
    assert not list(Path("course").rglob("solution*"))
    Path("course/12-wave").mkdir()
    Path("course/12-wave/world.toml").write_text("size = 5\nticks = 8\n")
    toml = Path("course/12-wave/lesson.toml")
    toml.write_text('title = "Wave"\n[[checks]]\nname = "waves"\npoints = 2\nhint = "Act."\n'
                    'expect = { kind = "act", text = "wave" }\n')
    Path("wave.asl").write_text("!go. +!go <- act(wave).\n")
    monkeypatch.setenv("HAMLET_LESSONS", "course")
    assert "2 of 2 points" in run(HAMLET, "grade", "wave", "--", "wave.asl").stdout
    toml.write_text(toml.read_text().replace("text =", "txet ="))
    result = run(HAMLET, "grade", "wave", "--", "wave.asl")
    assert result.returncode == 2 and "lesson.toml:6" in result.stderr


@pytest.mark.parametrize("right, wrong, words", [
    ('"command"', '"comand"', "did you mean 'command'"),
    ('"go_to|follow"', '"goto|follow"', "did you mean 'go_to'"),
    ('"Guide"', '"Mentor"', "it has: Guide, Ada"),
    ("at_most = 0", "at_most = 0, at_least = 1", "less than at_least"),
])
def test_a_check_that_could_never_match_is_refused(right, wrong, words):
    toml = shutil.copytree(ROOT / "lessons/04-paths", Path("own")) / "lesson.toml"
    toml.write_text(toml.read_text().replace(right, wrong))
    result = run(HAMLET, "lessons", "./own")
    assert result.returncode == 2 and "lesson.toml:" in result.stderr and words in result.stderr
