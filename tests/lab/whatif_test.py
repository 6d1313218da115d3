"""whatif, in small worlds whose true cause is known, or that have none."""

import json
import shlex
import signal
import socket
import subprocess
from pathlib import Path

import pytest
from harness import (GREETERS, HAMLET, await_true, children_of, descendants_of, is_running, run,
                     succeed)
from model_server import ModelServer

SLAP = "action by=Ann to=Ben text=SLAP"
WORLD = """size = 4
ticks = 60
senses = { hearing = "global", field_of_view = 360 }
goals = { peace = 0.5 }
[cast]
Ben = { mind = "ben.asl" }
Cy = { mind = "cy.asl" }
Ann = { mind = "ann.asl"%s }
"""
BEN = '!talk.\n+!talk <- .wait(2000); say_to(ann, "Sorry"); .wait(2000); say_to(ann, "Well?").\n'
CY = '!talk.\n+!talk <- for (.range(I, 1, 6)) { .wait(750); say("Nice weather") }.\n'
# Each line that she hears uses up a draw, so any change gives her other luck.
ANN = """!decide.
+heard(ben, "Sorry") <- +sorry; .random(_).
+heard(_, _) <- .random(_).
+!decide <- .wait(9000); .random(R); if (%s) { perform(ben, slap) }.
"""

pytestmark = pytest.mark.usefixtures("in_tmp_path")


def lines(*arguments):
    return [json.loads(line) for line in succeed(*arguments, "--json").splitlines()]


def matches(path, pattern=SLAP):
    found = run(HAMLET, "find", path, pattern, "--json").stdout.splitlines()
    return [*map(json.loads, found)]


def record(slaps_if, *options, ann="", fits=matches):
    """A run of the first seed that fits."""
    Path("world.toml").write_text(WORLD % ann)
    for name, program in {"ann": ANN % slaps_if, "ben": BEN, "cy": CY}.items():
        Path(f"{name}.asl").write_text(program)
    for seed in range(1, 60):
        succeed("run", "world.toml", "--transport=inproc", f"--seed={seed}",
                "--record=a run.hamlet", "--overwrite", *options)
        if fits("a run.hamlet"):
            return "a run.hamlet"
    raise AssertionError("no seed fits")


def branch_of(change):
    program, *arguments = shlex.split(change["command"])
    assert program == "hamlet"
    return lines(*arguments)[-1]["recording"]


def the_cause(path, *options):
    changes = lines("whatif", path, SLAP, *options)
    for change in changes:
        assert (not matches(branch_of(change))) == change["command_prevents"], change
        for key in ("share", "baseline"):
            low, high = change[f"{key}_interval"]
            assert low <= change[key] <= high and low < high
    assert changes[0]["matters"] and changes[0]["command_prevents"]
    return changes[0], [change for change in changes[1:] if change["matters"]]


def test_it_finds_the_lost_apology_though_most_seeds_would_deliver_it():
    path = record("R < 0.15 | not sorry & R < 0.85", "--loss=0.2",
                  fits=lambda path: matches(path) and matches(path, "lost to=Ann text=Sorry"))
    cause, others = the_cause(path)
    assert (cause["kind"], others) == ("deliver", [])
    assert "'Sorry'" in cause["change"]
    assert cause["share_interval"][0] < 0.15 < cause["share_interval"][1]
    assert cause["baseline_interval"][0] < 0.85 < cause["baseline_interval"][1]


def test_it_finds_the_line_that_should_have_been_lost():
    path = record("sorry")
    cause, others = the_cause(path)
    assert (cause["kind"], cause["share"], cause["baseline"], others) == ("lose", 0, 1, [])
    text = succeed("whatif", path, SLAP)
    assert text.index("these make it rarer") < text.index("Ben's line 'Sorry' for Ann is lost")
    assert text.index(cause["command"]) < text.index("no clear difference")


def test_it_tries_the_lines_of_the_matchs_own_tick():
    best = lines("whatif", record("sorry"), "heard by=Ann text=Sorry")[0]
    assert (best["kind"], best["share"], best["baseline"]) == ("lose", 0, 1)


def test_it_finds_the_onlooker():
    cause, others = the_cause(record("sees(cy) & R < 0.7"))
    assert (cause["without"], cause["share"], others) == ("Cy", 0, [])


def test_it_finds_the_trait():
    traits = ', faculty = "simplex", personality = { extraversion = 0.6 }'
    cause, _ = the_cause(record("simplex.mood(dominance) > -0.3 & R < 0.9", ann=traits))
    assert (cause["set"], cause["share"]) == ("cast.Ann.personality.extraversion=-1", 0)


def test_where_chance_alone_decides_no_change_matters():
    path = record("R < 0.5")
    for seed in (1, 2, 3):
        changes = lines("whatif", path, SLAP, f"--seed={seed}")
        assert len(changes) == 5 and changes[0]["tried"] > 8
        assert not any(change["matters"] for change in changes)
    done = run(HAMLET, "whatif", path, SLAP)
    assert done.returncode == 0 and "No single change matters" in done.stdout
    assert "Confirming 5 of" in done.stderr


def test_the_answer_does_not_depend_on_the_workers():
    path = record("R < 0.5")
    assert lines("whatif", path, SLAP, "--jobs=1") == lines("whatif", path, SLAP, "--jobs=3")


def test_a_later_match_is_judged_apart_from_the_earlier():
    path = record("sorry")
    weather = "say by=Cy"
    last = matches(path, weather)[-1]["tick"]
    best = lines("whatif", path, weather, f"--tick={last}", "--within=1")[0]
    assert (best["match_tick"], best["baseline"], best["matters"]) == (last, 1, False)
    assert "--ticks" in best["command"]


def test_in_a_branch_it_keeps_what_the_fork_changed():
    branch = lines("replay", record("sorry"), "--fork=3", "--without=Cy")[-1]["recording"]
    cause, _ = the_cause(branch)
    assert cause["kind"] == "lose"
    assert "Nothing is changed before 0:01 (tick 4)" in succeed("whatif", branch, SLAP)


@pytest.mark.parametrize("name", ["Cy", "Visitor"])
def test_a_programs_seat_is_named_and_not_swapped(name):
    path = record("sorry", f"--cast={name}={shlex.join(GREETERS['python'])}")
    done = run(HAMLET, "whatif", path, SLAP)
    assert (done.returncode, done.stdout) == (2, "")
    assert f"{name}, played by greeter.py" in done.stderr


def test_no_language_model_is_asked(monkeypatch):
    with ModelServer() as server:
        succeed("run", "town", "--transport=inproc", "--ticks=60", "--set=cast.Anne.mind=model",
                f"--model-url={server.url}", "--record=run.hamlet")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        monkeypatch.setenv("HAMLET_MODEL_URL", f"http://127.0.0.1:{listener.getsockname()[1]}/v1")
        done = run(HAMLET, "whatif", "run.hamlet", "say by=Bruno")
        assert done.returncode == 2 and "Anne, played by a language model" in done.stderr
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_bad_questions_are_errors():
    path = record("sorry")
    for arguments, words in [((path, "action by=Anm"), "did you mean"),
                             ((path, SLAP, "--tick=59"), "the last match is at tick"),
                             ((path, SLAP, "--effort=0"), "--effort"),
                             (("none.hamlet", SLAP), "none.hamlet")]:
        done = run(HAMLET, "whatif", *arguments)
        assert (done.returncode, words in done.stderr) == (2, True), done.stderr


def test_ctrl_c_ends_it_and_its_workers(start):
    process = start(HAMLET, "whatif", record("sorry"), SLAP, "--effort=100", stdout=subprocess.PIPE)
    process.stderr.readline()
    await_true(lambda: children_of(process.pid))
    workers = descendants_of(process.pid)
    process.send_signal(signal.SIGINT)
    assert (process.wait(), process.stdout.read()) == (1, "")
    await_true(lambda: not any(map(is_running, workers)))
