"""Episodes and their coding, which need NumPy alone."""

import gc
import os
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from harness import HAMLET, run

import hamlet
from hamlet.rl.coding import GridCoding
from hamlet.rl.episode import Episode, Setup

# The ball lies at (6, 4).
FETCH = {"guests.start": [2, 4], "scores": [{"pick_up": "ball", "points": 3}]}
CODING = GridCoding(radius=4, item_kinds=["ball", "key"], places=["hall"])


@pytest.fixture
def start():
    episodes = []

    def begin(names=("Ada",), seed=1, world="sandbox", **options):
        episodes.append(Episode(Setup(world, **options), names, seed))
        return episodes[-1]

    yield begin
    for episode in episodes:
        episode.close()


def take(episode, *actions, name="Ada"):
    return [episode.step({name: CODING.commands(
        CODING.actions.index(action), episode.welcomes[name], episode.batches[name])})[name]
        for action in actions]


def planes(episode):
    return dict(zip(CODING.planes, CODING.observe(episode.welcomes["Ada"], episode.batches["Ada"])))


def test_the_planes_and_the_steps_follow_a_door(start):
    episode = start(settings={"guests.start": [2, 4], "doors.gate.at": [4, 4]})
    assert planes(episode)["wall"][4, 6] == 1
    take(episode, "east")
    assert planes(episode)["wall"][4, 5] == 0
    assert take(episode, "east")[0].batch.me.location.cell == (4, 4, 0)


def test_the_observation_shows_the_cells_around(start):
    episode = start(("Ada", "Bo"), settings=FETCH)
    take(episode, "south", name="Bo")
    seen = planes(episode)
    assert CODING.picture(np.stack(list(seen.values()))).split() == [
        "#########", "###......", "###......", "###......", "###.@...*", "###.A....", "###......",
        "###......", "#######.#"]
    assert np.argwhere(seen["item.ball"]).tolist() == [[4, 8]]
    assert not seen["item.key"].any() and not seen["carrying"].any()
    assert seen["place.hall"].sum() == 7 * 6


def test_each_move_is_one_cell_and_walls_stop_it(start):
    outcomes = take(start(settings=FETCH), "west", "west", "north", "up", "east", "south", "wait")
    cells = [(1, 4), (1, 4), (1, 3), (1, 3), (2, 3), (2, 4), (2, 4)]
    assert [one.batch.me.location for one in outcomes] == [hamlet.Cell(*at).centre for at in cells]


def test_the_reward_is_the_change_of_score_and_time_truncates(start):
    episode = start(settings=FETCH, max_steps=7)
    outcomes = take(episode, "east", "east", "east", "pick_up")
    assert planes(episode)["carrying"].all()
    assert "pick_up" in [event.kind for event in outcomes[-1].batch.events]
    outcomes += take(episode, "drop", "pick_up", "wait")
    assert [one.reward for one in outcomes] == [0, 0, 0, 3, 0, 0, 0]
    assert [(one.terminated, one.truncated) for one in outcomes] == [(False, False)] * 6 + [
        (False, True)]


def test_a_world_that_ends_terminates(start):
    outcomes = take(start(settings={**FETCH, "ending.score": 3}), "east", "east", "east", "pick_up")
    assert outcomes[-1][1:4] == (3, True, False)


def test_a_seed_repeats_with_the_cast_playing_and_the_recording_verifies(start, tmp_path):
    def history(seed):
        episode = start(("Bruno",), seed, "town", record=str(tmp_path), max_steps=100)
        batches = [one.batch for one in take(episode, *["east", "wait"] * 30, name="Bruno")]
        episode.close()
        return batches

    assert history(4) == history(4) != history(5)
    assert run(HAMLET, "replay", tmp_path / "seed4-2.hamlet", "--verify").returncode == 0


def test_a_large_seed_plays_a_run_of_its_own(start):
    def played(seed):
        return start(seed=seed).info("Ada")["seed"]

    assert played(2**53 - 1) == 2**53 - 1
    large = [played(seed) for seed in (2**53, 2**63, 2**63 + 1, 2**128, 2**63)]
    assert large[1] == large[4] and len({0, 1, *large}) == 6
    with pytest.raises(ValueError, match="from 0 up"):
        played(-1)


def test_a_recording_takes_a_free_name_when_earlier_ones_were_deleted(start, tmp_path):
    (tmp_path / "seed1-2.hamlet").write_text("precious")
    for _ in range(2):
        start(record=str(tmp_path)).close()
    assert sorted(os.listdir(tmp_path)) == [f"seed1-{number}.hamlet" for number in (1, 2, 3)]
    assert (tmp_path / "seed1-2.hamlet").read_text() == "precious"


def test_resets_leak_nothing_and_no_action_reaches_the_next_episode():
    def holdings():
        children = Path(f"/proc/self/task/{os.getpid()}/children")
        return (len(os.listdir("/proc/self/fd")), threading.active_count(),
                children.read_text() if children.exists() else "")

    def abandoned_episode():
        episode = Episode(Setup("sandbox", settings=FETCH), ["Ada"], 1)
        first_steps = episode.batches["Ada"], take(episode, "wait")
        episode.step({"Ada": [hamlet.GoTo("vault"), hamlet.Show({"stale": True})]})
        episode.close()
        return first_steps

    first, held = abandoned_episode(), holdings()
    gc.collect()
    objects = len(gc.get_objects())
    for _ in range(3000 if "HAMLET_FULL_TESTS" in os.environ else 10):
        assert abandoned_episode() == first
    gc.collect()
    assert holdings() == held and len(gc.get_objects()) < objects + 100


def test_the_server_ends_with_an_interpreter_that_is_killed():
    # The server inherits the pipe, so the pipe ends only when the server has.
    program = """if True:
        import os, subprocess, hamlet
        os.set_inheritable(os.dup(1), True)
        plain = subprocess.Popen.__init__
        subprocess.Popen.__init__ = lambda *a, **k: plain(*a, **k, close_fds=False)
        server = hamlet.LocalServer("serve", "sandbox")
        os.kill(os.getpid(), 9)"""
    assert run(sys.executable, "-c", program).returncode == -9
