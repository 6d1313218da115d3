import csv
import json
import os
import shlex
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import HAMLET, ROOT, await_true, is_running, run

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


@pytest.mark.parametrize("command, hint", [
    ("true", "It ended without playing"),
    ("false", "Its last words"),
    ("yes", "at most 16 MiB"),
    ("tail -f /dev/null", "Connect to HAMLET_URL"),
])
def test_a_program_that_never_joins_gets_the_hint_that_fits(command, hint):
    patience = ["--stall-timeout=1"] if "tail" in command else []
    assert hint in grade("--seeds=1", *patience, "--", *command.split()).stdout


def test_feedback_points_at_the_cause():
    crash = grade("--seeds=1", "--", bot("1 / (turn.tick - 9)")).stdout
    assert "--tick 10\n" in crash and "Not judged" not in crash
    astray = grade("--seeds=1", "--", bot("turn.go_to('moon'); print('off I go')")).stdout
    assert astray.count("refused:  go_to") == astray.count("Ada printed last:") == 1
    assert "| off I go" in astray
    late = bot("self.h = getattr(self, 'h', []) + [turn.heard]; "
               "[turn.say(line.text[7:]) for old in self.h[-9:-8] for line in old]")
    assert "only later, Ada says" in grade("--seeds=1", "--", late).stdout


def test_a_runs_server_opens_no_port(start):
    grader = start(HAMLET, "grade", "1", "--stall-timeout=600", "--", "sh", "-c",
                   "echo up; sleep 600")
    log = Path("grades/01-connect-seed1-Ada.log")
    await_true(lambda: log.exists() and log.read_text())
    own = {os.readlink(file) for file in Path(f"/proc/{grader.pid}/fd").iterdir()}
    assert any(name.startswith("socket:") for name in own)
    rows = [row.split() for row in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    assert not own & {f"socket:[{row[9]}]" for row in rows}


def test_a_hang_ends_and_leaves_no_process_even_with_no_sandbox():
    result = grade("--stall-timeout=2", "--no-sandbox", "--", "sh", "-c",
                   "setsid sleep 600 & echo $! $$ > pids; exec sleep 600")
    assert result.returncode == 1 and "Connect to HAMLET_URL" in result.stdout
    pids = Path("pids").read_text().split()
    await_true(lambda: not any(map(is_running, pids)))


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
    assert grade("--roster=class", "--seeds=78").returncode == 2


def test_a_roster_takes_what_students_hand_in():
    for folder in ("zipped/lesson1", "zipped/__MACOSX", "windows"):
        Path("class", folder).mkdir(parents=True)
    shutil.copy(LESSON / "solution.py", "class/zipped/lesson1/bot.py")
    shutil.copy(LESSON / "solution.py", "class/windows/main.py")
    Path("class/windows/start.sh").write_bytes("\ufeffset -e\r\npython3 main.py\r\n".encode())
    Path("class/Thumbs.db").touch()
    for name in ("__init_bob.py", "dee~.py", "dee.py~", "marks.csv.py", "00123.py", "results.py"):
        shutil.copy(LESSON / "solution.py", Path("class", name))
    shutil.copy(LESSON / "solution.py", os.fsdecode(b"class/Zo\xeb.py"))
    result = grade("--roster=class", "--jobs=2")
    assert result.returncode == 0, result.stderr
    assert "skipped" in result.stderr and "Thumbs.db, dee.py~" in result.stderr
    text = Path("grades/marks.csv").read_text()
    assert text.startswith("\ufeffstudent,") and '\n"00123",' in text
    rows = list(csv.DictReader(text[1:].splitlines()))
    assert {row["student"]: row["score"] for row in rows} == dict.fromkeys(
        ["00123", "Zo\\xeb", "__init_bob", "dee~", "marks.csv", "results", "windows", "zipped"],
        "10")
    assert all("Passed" in Path(row["feedback"]).read_text() for row in rows)


def test_a_remark_tells_one_failure_from_another():
    for name, text in {"typo.py": "x = = 1", "ruby/start.sh": "no-such-ruby bot.rb", "zip.zip": "",
                       "two/main.py": "import utils", "two/utils.py": "1 / 0"}.items():
        Path("class", name).parent.mkdir(parents=True, exist_ok=True)
        Path("class", name).write_text(text)
    assert grade("--roster=class", "--seeds=1").returncode == 0
    with open("grades/marks.csv", encoding="utf-8-sig") as sheet:
        ruby, two, typo, archive = (row["remark"] for row in csv.DictReader(sheet))
    assert ruby.startswith("the program exited") and ruby.endswith("no-such-ruby: not found")
    assert "ZeroDivisionError" in two and "SyntaxError" in typo and "unpacked" in archive


def test_junit_is_well_formed_and_names_the_cause():
    grade("--seeds=1", "--junit=j.xml", "--", bot(r"raise Exception('\uffff\ufffe\x1b')"))
    failures = ElementTree.parse("j.xml").findall(".//failure")
    assert all("exited with status 1" in failure.get("message") for failure in failures)
    assert r"\uFFFF" in failures[0].text


def test_grading_again_replaces_its_own_results_and_no_recording():
    for _ in range(2):
        result = grade("--seeds=1", "--junit=j.xml", "--gradescope=r.json", "--", bot("pass"))
        assert result.returncode == 1, result.stderr
    assert "grades/01-connect-seed1-2.hamlet" in Path("j.xml").read_text()
    assert len(list(Path("grades").glob("*.hamlet"))) == 2


@pytest.mark.parametrize("flags", [
    ("--junit=mine.asl",), ("--gradescope=empty.asl",), ("--gradescope=keep.hamlet",),
    ("--junit=other.xml",), ("--junit=link.xml",), ("--junit=new", "--gradescope=./new")])
def test_no_other_file_is_replaced(flags):
    files = {"mine.asl": "idle.", "empty.asl": "", "keep.hamlet": "HAMLET",
             "other.xml": '<?xml version="1.0"?><testsuites/>'}
    for name, text in files.items():
        Path(name).write_text(text)
    os.symlink("other.xml", "link.xml")
    result = grade(*flags, "--", "empty.asl" if "empty" in flags[0] else "mine.asl")
    assert result.returncode == 2 and "choose another name" in result.stderr
    assert {name: Path(name).read_text() for name in files} == files


def test_results_are_written_in_place_and_a_bad_place_is_bad_input():
    def grade_into(path):
        return run(HAMLET, "grade", "1", "--seeds=1", "--junit", path, "--",
                   LESSON / "solution.py")

    Path("folder").mkdir()
    refused = grade_into("folder")
    assert refused.returncode == 2 and "cannot write" in refused.stderr
    # As for a mounted file, which no other can replace.
    Path("results.xml").touch()
    os.link("results.xml", "mounted.xml")
    assert grade_into("results.xml").returncode == 0
    assert "<testsuite" in Path("mounted.xml").read_text()
