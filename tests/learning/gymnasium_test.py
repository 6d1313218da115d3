import copy
import os
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils import env_checker
from gymnasium.vector import AutoresetMode
from harness import HAMLET, run

import hamlet
from hamlet.rl.coding import GridCoding

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

ID = "hamlet.rl.single:Hamlet-v0"
# Some episodes end by the rules, and some by the clock.
FETCH = {"max_steps": 6, "settings": {
    "places.near": {"from": [5, 3], "to": [8, 5]}, "guests.start": "near", "ending.score": 1,
    "scores": [{"pick_up": "ball", "points": 1}]}}


@pytest.mark.parametrize("options", [
    {"world": "sandbox"}, {"world": "town", "name": "Anne"}, {"world": "gather", "name": "Red1"},
    {"world": "mines", "name": "Blue2"}])
def test_passes_the_environment_checker(options):
    with gymnasium.make(ID, **options) as env:
        env_checker.check_env(env.unwrapped)


def test_runs_in_worker_processes():
    envs = gymnasium.make_vec(ID, 2, "async", max_steps=3, coding=GridCoding(2))
    _, info = envs.reset(seed=7)
    truncations = [envs.step(envs.action_space.sample())[3].tolist() for _ in range(4)]
    envs.close()
    assert info["seed"].tolist() == [7, 8]
    assert truncations == [[False] * 2, [False] * 2, [True] * 2, [False] * 2]


def assert_same(ours, theirs):
    if isinstance(theirs, dict):
        assert set(ours) == set(theirs) - {"batch", "_batch"}
        ours, theirs = [tuple(one[key] for key in ours) for one in (ours, theirs)]
    if isinstance(theirs, tuple) or getattr(theirs, "dtype", None) == object:
        assert len(ours) == len(theirs)
        for pair in zip(ours, theirs):
            assert_same(*pair)
    else:
        np.testing.assert_array_equal(ours, theirs, strict=True)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("mode", AutoresetMode)
def test_the_vector_gives_what_gymnasiums_own_does(mode, threads):
    ours = gymnasium.make_vec(ID, 7, autoreset_mode=mode, threads=threads, **FETCH)
    theirs = gymnasium.make_vec(ID, 7, "sync", {"autoreset_mode": mode}, **FETCH)
    assert type(ours).__name__ == "HamletVectorEnv" and ours.metadata["autoreset_mode"] == mode
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space,
                                                           theirs.action_space)
    assert_same(ours.reset(seed=3), theirs.reset(seed=3))
    endings = np.zeros(2)
    for actions in np.random.default_rng(1).integers(9, size=(60, 7)):
        step = ours.step(actions)
        assert_same(step, theirs.step(actions))
        endings += step[2].sum(), step[3].sum()
        ended = step[2] | step[3]
        if mode is AutoresetMode.DISABLED and ended.any():
            with pytest.raises(hamlet.WrongTime, match="reset_mask"):
                ours.step(actions)
            assert_same(*(envs.reset(options={"reset_mask": ended}) for envs in (ours, theirs)))
    assert endings.min() > 5


@pytest.mark.parametrize("limit, ends_at", [(4, 4), (50, 6)])
def test_a_vector_takes_gymnasiums_time_limit(limit, ends_at):
    for mode in ("vector_entry_point", "sync"):
        envs = gymnasium.make_vec(ID, 2, mode, max_episode_steps=limit, max_steps=6)
        envs.reset(seed=1)
        assert [envs.step([0, 0])[3].all() for _ in range(7)].index(True) + 1 == ends_at


def test_threads_play_scripts_and_minds_as_one_thread_does():
    def history(threads):
        envs = gymnasium.make_vec(ID, 4, world="mines", name="Red1", max_steps=40, threads=threads)
        envs.reset(seed=1)
        return tuple(envs.step(row) for row in np.random.default_rng(1).integers(14, size=(50, 4)))

    assert_same(history(4), history(1))


def test_a_vector_refuses_what_is_wrong_and_goes_on():
    envs = gymnasium.make_vec(ID, 2)
    with pytest.raises(hamlet.WrongTime, match="call reset"):
        envs.step([0, 0])
    envs.reset(seed=[1, None])
    for actions in ([0], [0, 9], [-1, 0], [0.5, 0], [[0, 0]], None):
        with pytest.raises(hamlet.InputError, match="action"):
            envs.step(actions)
    assert envs.step([0, 0])[4]["tick"].tolist() == [3, 3]
    envs.close()
    with pytest.raises(hamlet.WrongTime, match="closed"):
        envs.step([0, 0])
    for size, threads in [(0, 1), (-1, 1), (2**64 + 1, 1), (1, 0)]:
        with pytest.raises(hamlet.InputError, match="must be from 1 to"):
            gymnasium.make_vec(ID, size, threads=threads)


def test_a_vector_records_each_episode_though_their_seeds_are_the_same(tmp_path):
    envs = gymnasium.make_vec(ID, 4, record=tmp_path, threads=4)
    envs.reset(seed=[5] * 4)
    envs.step([1, 2, 3, 4])
    envs.close()
    assert sorted(os.listdir(tmp_path)) == [f"seed5-{number}.hamlet" for number in (1, 2, 3, 4)]
    assert run(HAMLET, "replay", tmp_path / "seed5-4.hamlet", "--verify").returncode == 0


def test_a_forked_process_ends_though_it_lacks_the_vectors_threads():
    program = f"""if True:
        import os, gymnasium, hamlet, pytest
        envs = gymnasium.make_vec({ID!r}, 2, threads=2)
        envs.reset()
        if os.fork():
            assert os.wait()[1] == 0
            envs.step([0, 0])
        else:
            pytest.raises(hamlet.WrongTime, envs.step, [0, 0])"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=60)


def test_a_deep_copy_plays_on_by_itself():
    env = gymnasium.make(ID)
    env.reset(seed=1)
    twin = copy.deepcopy(env)
    east, west = env.step(2), twin.step(4)
    assert east[4]["tick"] == west[4]["tick"] == 3
    assert east[4]["batch"].me.location.x - west[4]["batch"].me.location.x >= hamlet.CELL_SIZE
    assert env.reset()[1] == twin.reset()[1]
