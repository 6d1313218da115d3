"""Towns with many people: how they are written, started and played."""

import hashlib
import json
import subprocess

import pytest
from harness import HAMLET, LOCKSTEP, ROOT, run, serve, succeed
from runs import fault_of, play

WALKER = ('mind="fsm", attracted_to="female", shown={gender="male"}, '
          'actions=["COMPLIMENT", "INSULT", "BYE"]')


def walkers(count):
    return f"cast.Walker={{count={count}, {WALKER}}}"


def test_a_count_stands_for_that_many_tables():
    counted = play("town", "ticks=200", walkers(3), "cast.walker2.speed=100")
    written = play("town", "ticks=200", *(f"cast.Walker{i}={{{WALKER}}}" for i in (1, 2, 3)),
                   "cast.Walker2.speed=100")
    assert list(counted["agents"])[-3:] == ["Walker1", "Walker2", "Walker3"]
    assert counted["hash"] == written["hash"] != play("town", "ticks=200", walkers(3))["hash"]
    assert play("town", "ticks=9", walkers(0))["hash"] == play("town", "ticks=9")["hash"]


@pytest.mark.parametrize("setting, cause", [
    (walkers(-1), "cast.Walker.count: expected a whole number from 0 to 4096"),
    (walkers('"many"'), "cast.Walker.count: expected a whole number from 0 to 4096"),
    (walkers(1000), "seats: there are fewer than the cast"),
    ("cast={A={count=4000}, B={count=97}}", "cast.B.count: the limit for all counts is 4096"),
    ("cast={A={count=11}, A1={count=1}}", "cast.A1.count: another count also makes 'A11'"),
], ids=["negative", "text", "seats", "sum", "clash"])
def test_a_bad_count_is_refused(setting, cause):
    assert cause in fault_of("town", setting)


@pytest.mark.parametrize("transport, size, processes",
                         [("text", 32, 32), ("text", 33, 4), ("grpc", 33, 4)])
def test_a_large_cast_shares_processes_and_tells_the_same_story(transport, size, processes):
    settings = ("ticks=60", walkers(size - 4))
    apart = play("town", *settings, transport=transport)
    assert len({agent["pid"] for agent in apart["agents"].values()}) == processes
    assert apart["hash"] == play("town", *settings)["hash"]


def test_one_agent_command_plays_several_seats():
    with serve(*LOCKSTEP, "--ticks=100", "--no-record", world="town") as server:
        run(HAMLET, "agent", "Anne", "Emohawk", "Clementine", "Bruno", "--world=town",
            f"--connect={server.url}", check=True)
        assert server.wait()["hash"] == play("town", "ticks=100")["hash"]


def test_a_mind_goes_on_meeting_people_in_a_cast_larger_than_its_memory(tmp_path):
    (tmp_path / "map.txt").write_text("." * 900 + "\n")
    (tmp_path / "world.toml").write_text("""
        map = "map.txt"
        ticks = 380
        senses = { sight = 6 }
        places = { end = { at = [899, 0] } }
        cast.Runner = { mind = "fsm", start = [0, 0], speed = 2000 }
        cast.Bystander = { mind = "fsm", count = 300, haunts = [] }
    """)
    assert len(play(tmp_path)["agents"]["Runner"]["feelings"]) == 300


def test_setting_acquaintances_aside_changes_no_story_and_no_report(tmp_path):
    """Both figures are from minds that went through all their acquaintances in every tick."""
    subprocess.run([ROOT / "tests/bench/townspeople_bench.py", "roaming:24:inproc",
                    f"--write={tmp_path}"], check=True)
    recording = tmp_path / "run.hamlet"
    summary = play(tmp_path / "roaming24", record=recording)
    exported = map(json.loads, succeed("export", recording, "--format=jsonl").splitlines())
    rows = [row for row in exported if row.get("group") == "feeling"]
    digest = hashlib.sha256(json.dumps(rows, sort_keys=True).encode()).hexdigest()[:16]
    assert len(rows) > 1000
    assert summary["hash"] == "e1ea221fa38eedec"
    assert digest == "37d1d730ffc2d8f7"
