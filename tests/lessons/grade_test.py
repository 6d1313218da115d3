import csv
import json
import shlex
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import HAMLET, ROOT, run

LESSON = ROOT / "lessons/01-connect"


def bot(think, name="bot.py"):
    Path(name).write_text("import hamlet, os, subprocess\nclass B(hamlet.Bot):\n"
                          f"    def think(self, turn):\n        {think}\nhamlet.bot_main(B())\n")
    return name


def grade(*arguments):
    return run(HAMLET, "grade", "1", *arguments)


def test_partial_credit_comes_with_an_account_and_a_recording():
    result = grade("--", bot("turn.tick == 1 and turn.say('Hello')"))
    assert result.returncode == 1 and "3 of 10 points" in result.stdout
    for words in ("expected: Ada says", "happened: nothing", "hint:"):
        assert words in result.stdout
    watch = shlex.split(result.stdout.split("watch:")[1].splitlines()[0])
    assert watch[3:5] == ["--watch", "--tick"]
    assert run(HAMLET, "replay", watch[2], "--verify").returncode == 0


@pytest.mark.parametrize("think, words", [
    ("turn.say('Hello'); 1 / 0", "ZeroDivisionError"),
    ("turn.sya('Hello')", "sya"),
    ("os._exit(0)", "left at tick"),
    ("[turn.stop() for _ in range(100)]", "floods"),
    ("turn.say('Hello')", "FAIL  does not babble"),
    ("print('x' * 10**6)", "FAIL  plays to the end"),
])
def test_misbehaviour_earns_nothing(think, words):
    result = grade("--seeds=1", "--", bot(think))
    assert result.returncode == 1 and "Not yet: 0 of 10" in result.stdout
    assert words in result.stdout


def test_a_hang_ends_and_leaves_no_process():
    result = grade("--stall-timeout=2", "--", "sh", "-c",
                   "setsid sleep 600 & echo $! $$ > pids; exec sleep 600")
    assert result.returncode == 1 and "Connect to HAMLET_URL" in result.stdout
    assert [Path("/proc", pid).exists() for pid in Path("pids").read_text().split()] == [False] * 2


def test_a_memorised_answer_passes_only_its_own_seed():
    assert grade("--seeds=1", "--", LESSON / "solution.py").returncode == 0
    rows = map(json.loads, run(HAMLET, "export", "grades/01-connect-seed1.hamlet",
                               "--format=jsonl").stdout.splitlines())
    lines = {row["tick"] - 1: row["text"] for row in rows
             if row["type"] == "say" and row["from"] == "Ada"}
    parrot = bot(f"turn.tick in {lines} and turn.say({lines}[turn.tick])")
    assert grade("--seeds=1", "--", parrot).returncode == 0
    assert grade("--", parrot).returncode == 1


@pytest.mark.parametrize("command", ["./no-such-program", "missing.py", "broken.cpp"])
def test_results_are_written_though_the_bot_does_not_start(command):
    Path("broken.cpp").write_text("<&>\n")
    result = grade("--junit=out/j.xml", "--gradescope=out/results.json", "--", command)
    results = json.loads(Path("out/results.json").read_text())
    assert (result.returncode, results["score"]) == (1, 0)
    assert command in results["tests"][0]["output"]
    assert len(ElementTree.parse("out/j.xml").findall(".//failure")) == len(results["tests"])


def test_a_roster_makes_one_sheet():
    Path("class/Zoë, B").mkdir(parents=True)
    Path("class/empty").mkdir()
    shutil.copy(LESSON / "solution.py", "class/Zoë, B/bot.py")
    shutil.copy(LESSON / "starter.py", "class/=cy.py")
    assert grade("--roster=class", "--seeds=77").returncode == 0
    with open("grades/marks.csv", encoding="utf-8-sig") as sheet:
        rows = list(csv.DictReader(sheet))
    assert {row["student"]: row["score"] for row in rows} == {
        "'=cy": "0", "Zoë, B": "10", "empty": "0"}
    assert "bot.py" in Path(rows[2]["feedback"]).read_text()
    assert Path("grades/Zoë, B/01-connect-seed77.hamlet").exists()
    assert grade("--roster=class").returncode == 2
