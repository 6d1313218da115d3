"""Branches in which one message fares otherwise, and minds that a new seed reaches."""

import json
import shlex
import sys
from pathlib import Path

import pytest
from harness import HAMLET, run

TOWN = ("town", "--transport=inproc", "--ticks=300", "--loss=0.3")
BAD_NETWORK = ("--set=network.delay=3", "--set=network.burst=0.2", "--set=network.duplicate=0.2")
NETWORKS = pytest.mark.parametrize("network", [(), BAD_NETWORK], ids=["plain", "bad_network"])
LISTENER = """import hamlet

class Listener(hamlet.Bot):
    def think(self, turn):
        for line in turn.heard:
            turn.act("heard")

hamlet.bot_main(Listener())
"""

pytestmark = pytest.mark.usefixtures("in_tmp_path")


def answer(*arguments, status=0):
    done = run(HAMLET, *arguments, "--json")
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def record(*arguments):
    return answer("run", *arguments)["recording"]


def fork(path, tick, *arguments):
    return answer("replay", path, "--fork", tick, *arguments)["recording"]


def rows(path, kind):
    every = map(json.loads, run(HAMLET, "export", path).stdout.splitlines())
    return [row for row in every if row["type"] == kind]


def lost_messages(path):
    return {row["message"] for row in rows(path, "lost")}


def a_message(path, lost):
    losses = lost_messages(path)
    return next(row for row in rows(path, "say")
                if row["tick"] > 50 and row["heard_by"] and (row["message"] in losses) == lost)


@NETWORKS
@pytest.mark.parametrize("option, fate", [("--deliver", "delivered"), ("--lose", "lost")])
def test_one_message_fares_otherwise_and_nothing_else_changes_first(network, option, fate):
    town = record(*TOWN, *network)
    said = a_message(town, lost=fate == "delivered")
    message, tick = said["message"], said["tick"]
    branch = fork(town, 20, option, message)
    assert (message in lost_messages(branch)) == (fate == "lost")
    comparison = answer("diff", town, branch, status=1)
    assert comparison["first"]["tick"] == tick
    assert f"message {message}: (none) | {fate}" in run(HAMLET, "diff", town, branch).stdout
    assert answer("replay", branch, "--verify")["verified"]
    for again in (tick - 1, tick, tick + 40):
        assert answer("diff", branch, fork(branch, again))["same"], again
    for late in (tick - 1, tick):
        assert answer("diff", branch, fork(town, late, option, message))["same"], late
    undone = fork(branch, tick - 1, "--lose" if fate == "delivered" else "--deliver", message)
    assert (message in lost_messages(undone)) == (fate == "delivered")


def test_a_fate_holds_under_any_seed():
    town = record(*TOWN)
    said = a_message(town, lost=True)
    for seed in range(2, 6):
        branch = fork(town, said["tick"] - 1, "--deliver", said["message"], "--loss=1",
                      f"--seed={seed}")
        assert {row["message"] for row in rows(branch, "say")} - lost_messages(branch) >= {
            said["message"]}
        assert said["message"] not in lost_messages(branch)


def test_a_message_reaches_a_program_whose_sdk_would_have_dropped_it():
    Path("listener.py").write_text(LISTENER)
    cast = "--cast=Bruno=" + shlex.join([sys.executable, "listener.py"])
    town = record("town", "--transport=inproc", "--ticks=60", "--loss=1", cast)
    assert rows(town, "act") == []
    said = next(row for row in rows(town, "say") if "Bruno" in row["heard_by"])
    branch = fork(town, 0, "--deliver", said["message"], cast)
    assert [row["tick"] for row in rows(branch, "act")] == [said["tick"] + 1]
    assert answer("replay", branch, "--as=Bruno", cast)["departure"] is None


def test_a_message_that_the_branch_never_comes_to_is_named():
    town = record(*TOWN)
    said = a_message(town, lost=False)
    done = run(HAMLET, "replay", town, "--fork=10", "--lose", said["message"], "--without",
               said["from"])
    assert f"message {said['message']} is not said in this branch" in done.stderr


def test_a_change_that_cannot_be_made_is_refused():
    town = record(*TOWN)
    said = a_message(town, lost=False)
    message, tick = said["message"], said["tick"]
    for arguments, words in [
        (["--lose", message], "--lose needs --fork"),
        (["--fork=1", "--lose=5"], "no message 5"),
        (["--fork=1", "--lose=kiss"], "--lose"),
        (["--fork=1", "--deliver", message], "reached everyone"),
        (["--fork=1", "--deliver", message, "--lose", message], "both delivered and lost"),
        (["--fork", tick + 1, "--lose", message], f"fork at {tick - 1} or sooner"),
        (["--fork=1", "--set=network.messages.first=lost"], "whole number"),
        (["--fork=1", "--set=network.messages.7=gone"], "delivered"),
    ]:
        done = run(HAMLET, "replay", town, *arguments)
        assert (done.returncode, words in done.stderr) == (2, True), done.stderr
    assert [path.name for path in Path().glob("*.hamlet")] == [town]


def test_a_new_seed_reaches_an_agentspeak_mind():
    Path("map.txt").write_text("...\n")
    Path("world.toml").write_text(
        'map = "map.txt"\nticks = 40\n[cast.Ann]\nmind = "dice.asl"\nstart = [0, 0]\n')
    Path("dice.asl").write_text("!roll.\n+!roll <- .random(R); say(R); .wait(1000); !roll.\n")
    dice = record("world.toml", "--transport=inproc")
    assert answer("diff", dice, fork(dice, 10))["same"]
    texts = [[row["text"] for row in rows(path, "say") if row["tick"] > 12]
             for path in (dice, fork(dice, 10, "--seed=2"))]
    assert len(texts[0]) > 3 and not set(texts[0]) & set(texts[1])
