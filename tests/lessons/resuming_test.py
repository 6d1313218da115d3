"""Rosters and tournaments that are stopped, run twice, or pointed at somebody's files."""

import json
import os
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from harness import (HAMLET, PATIENCE, ROOT, await_true, children_of, csv_rows, descendants_of,
                     is_running, run)

SOLUTION = ROOT / "lessons/01-connect/solution.py"
ROSTER = (HAMLET, "grade", "1", "--roster=class", "--jobs=1", "--stall-timeout=50", "--out=out")
CUP = (HAMLET, "tournament", "class", "--rounds=1", "--set=ticks=60", "--jobs=1",
       "--stall-timeout=50", "--out=out")
# While the folder `gate` is on its PYTHONPATH, it waits for good.
GATED = "try:\n    import gate\nexcept ImportError:\n    pass\n"

both = pytest.mark.parametrize("command", [ROSTER, CUP], ids=["roster", "tournament"])


@pytest.fixture(autouse=True)
def submissions(own_folder):
    Path("class").mkdir()
    Path("gate").mkdir()
    Path("gate/gate.py").write_text("import time\nprint('waiting', flush=True)\ntime.sleep(600)")
    for name in ("ada", "ben"):
        shutil.copy(SOLUTION, f"class/{name}.py")
    Path("class/cy.py").write_text(GATED + SOLUTION.read_text())


def sheet(name):
    return csv_rows(f"out/{name}.csv")


def progress(command):
    """For each row of the table, whether it is final."""
    if command == ROSTER:
        return [row["remark"] != "not graded yet" and row["score"] != "" for row in sheet("marks")]
    return [row["fault"] != "not played yet" and row["red_points"] != ""
            for row in sheet("matches")]


def seeds(command):
    return {row["seeds"] for row in sheet("marks")} if command == ROSTER else {
        row["seed"] for row in sheet("matches")}


def start_and_reach_the_gate(start, command):
    process = start(*command, env={**os.environ, "PYTHONPATH": os.path.abspath("gate")},
                    stdout=subprocess.PIPE)
    await_true(lambda: any("waiting" in log.read_text() for log in Path("out").rglob("*.log")))
    return process


def recordings():
    return {path: path.stat().st_mtime_ns for path in Path("out").rglob("*.hamlet")}


@both
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_it_says_that_it_is_partial_and_goes_on_with_the_same_seeds(command, stop, start):
    first = start_and_reach_the_gate(start, command)
    second = run(*command)
    assert second.returncode == 2 and "another hamlet is at work" in second.stderr
    await_true(lambda: progress(command)[:2] == [True, True])
    if command == CUP:  # Its files are written one after another.
        await_true(lambda: "4 of 6" in Path("out/standings.html").read_text()
                   and sum(int(row["unplayed"]) for row in sheet("standings")) == 8)
    family = descendants_of(first.pid)
    first.send_signal(stop)
    assert first.wait(PATIENCE) != 0
    await_true(lambda: not any(map(is_running, family)))
    assert progress(command)[:3] == [True, True, False]
    if command == CUP:
        assert "4 of 6 matches are not played yet" in Path("out/standings.html").read_text()
        assert sorted(row["unplayed"] for row in sheet("standings")) == ["2", "2", "4"]
    planned, done = seeds(command), sorted(recordings().items())[:2]
    assert run(*command).returncode == 0
    assert all(progress(command)) and seeds(command) == planned
    assert set(done) <= set(recordings().items())
    assert command == CUP or [row["score"] for row in sheet("marks")] == ["10"] * 3


@both
def test_a_run_whose_server_is_lost_is_played_again_and_never_scored(command, start):
    process = start_and_reach_the_gate(start, command)
    Path("gate/gate.py").unlink()
    worker, = children_of(process.pid)
    os.kill(worker, signal.SIGKILL if command == ROSTER else signal.SIGTERM)
    assert process.wait(PATIENCE) == 0
    assert all(progress(command))
    if command == ROSTER:
        assert [row["score"] for row in sheet("marks")] == ["10"] * 3
    else:
        assert not any(match["fault"] for match in sheet("matches"))


def test_a_mark_that_is_lost_each_time_is_left_out_and_the_rest_are_given():
    Path("class/ben.py").write_text("import os\nos.kill(os.getppid(), 9)")
    done = run(*ROSTER, "--no-sandbox")
    assert done.returncode == 1 and "ben's mark was lost 3 times" in done.stderr
    assert [row["score"] for row in sheet("marks")] == ["10", "", "10"]


@both
def test_a_disk_that_takes_no_recording_gives_no_result(command):
    def small_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    assert run(*command, "--out=trial").returncode == 0
    size = min(path.stat().st_size for path in Path("trial").rglob("*.hamlet")) - 100
    # Its own messages to the sandbox must still fit.
    done = run(*command, "--no-sandbox", preexec_fn=small_files)
    assert done.returncode == 1 and "File too large" in done.stderr
    assert not Path("out/marks.csv").exists() or not any(progress(command))
    assert run(*command).returncode == 0 and all(progress(command))


def test_each_tournament_has_fresh_seeds_and_takes_more_rounds():
    assert run(*CUP, "--out=other").returncode == run(*CUP).returncode == 0
    first, other = (json.loads(Path(out, "tournament.json").read_text())["seed"]
                    for out in ("out", "other"))
    assert first != other and seeds(CUP) == {str(first)}
    before = recordings()
    assert run(*CUP, "--rounds=2").returncode == 0
    assert seeds(CUP) == {str(first), str(first + 1)} and before.items() < recordings().items()
    for change in ("--rounds=1", "--seed=3", "--set=senses.sight=2", "--references"):
        assert "differs in" in run(*CUP, "--rounds=2", change).stderr


def test_a_latecomer_is_added_and_no_mark_is_replaced_unasked():
    assert run(*ROSTER).returncode == 0
    before = recordings()
    shutil.copy(SOLUTION, "class/dee.py")
    os.remove("class/ada.py")
    assert run(*ROSTER).returncode == 0
    assert [row["score"] for row in sheet("marks")] == ["10"] * 4
    assert before.items() < recordings().items()
    Path("class/ben.py").write_text("pass")
    refused = run(*ROSTER)
    assert refused.returncode == 2 and "ben's submission has changed" in refused.stderr
    os.rename("out/ben", "ben-before")
    assert run(*ROSTER).returncode == 0
    assert [row["score"] for row in sheet("marks")] == ["10", "0", "10", "10"]
    assert "differs in the lesson" in run(*ROSTER[:2], "2", *ROSTER[3:]).stderr


@both
def test_a_table_that_the_teacher_has_edited_stays(command):
    assert run(*command).returncode == 0
    table = Path("out/marks.csv" if command == ROSTER else "out/standings.csv")
    edited = table.read_text() + "late penalty,-1\n"
    table.write_text(edited)
    refused = run(*command)
    assert refused.returncode == 2 and "has been changed" in refused.stderr
    assert table.read_text() == edited


@pytest.mark.parametrize("command, name", [
    (ROSTER, "marks.csv"), (ROSTER, "ada/feedback.txt"), (ROSTER, "roster.json"),
    (CUP, "standings.html"), (CUP, "matches/1.hamlet"), (CUP, "tournament.json")])
def test_a_users_own_file_stays(command, name):
    own = Path("out", name)
    own.parent.mkdir(parents=True)
    own.write_text("mine")
    assert run(*command).returncode == 2 and own.read_text() == "mine"
    assert "among the submissions" in run(*command, "--out=class/marks").stderr
