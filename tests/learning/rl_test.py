"""Episodes and their coding, which need NumPy alone."""

import copy
import gc
import json
import os
import pickle
import threading

import numpy as np
import pytest
from harness import HAMLET, LOCKSTEP, run

import hamlet
from hamlet.rl.bot import PolicyBot
from hamlet.rl.coding import GridCoding
from hamlet.rl.environment import Environment, Setup

# The ball lies at (6, 4).
FETCH = {"guests.start": [2, 4], "scores": [{"pick_up": "ball", "points": 3}]}
CODING = GridCoding(radius=4, item_kinds=["ball", "key"], places=["hall"])
TEAMS = ["Red1", "Red2", "Blue1", "Blue2"]


def start(names=("Ada",), seed=1, world="sandbox", coding=CODING, **options):
    env = Environment(Setup(world, **options), names, coding)
    env.reset(seed)
    return env


def take(env, *actions, learner=0):
    return [env.step([env.coding.actions.index(action) if each == learner else None
                      for each in range(len(env.outcomes))])[learner] for action in actions]


def planes(env, learner=0):
    return dict(zip(env.coding.planes, env.outcomes[learner].observation))


def story(outcomes):
    return [(one.observation.tobytes(), *one[1:]) for one in outcomes]


def at_random(env, steps, seed=1):
    rows = np.random.default_rng(seed).integers(len(env.coding.actions),
                                                size=(steps, len(env.outcomes)))
    return story(one for row in rows for one in env.step(row))


def test_the_observation_shows_the_cells_around():
    env = start(("Ada", "Bo"), settings=FETCH)
    take(env, "south", learner=1)
    seen = planes(env)
    assert CODING.picture(env.outcomes[0].observation).split() == [
        "#########", "###......", "###......", "###......", "###.@...*", "###.A....", "###......",
        "###......", "#######.#"]
    assert np.argwhere(seen["item.ball"]).tolist() == [[4, 8]]
    assert not seen["item.key"].any() and not seen["carrying"].any()
    assert seen["place.hall"].sum() == 7 * 6


def test_each_move_is_one_cell_and_walls_stop_it():
    outcomes = take(start(settings=FETCH), "west", "west", "north", "up", "east", "south", "wait")
    cells = [(1, 4), (1, 4), (1, 3), (1, 3), (2, 3), (2, 4), (2, 4)]
    assert [one.info["batch"].me.location for one in outcomes] == [
        hamlet.Cell(*at).centre for at in cells]


def test_the_planes_and_the_steps_follow_a_door():
    env = start(settings={"guests.start": [2, 4], "doors.gate.at": [4, 4]})
    assert planes(env)["wall"][4, 6] == 1
    take(env, "east")
    assert planes(env)["wall"][4, 5] == 0
    assert take(env, "east")[0].info["batch"].me.location.cell == (4, 4, 0)


def test_the_reward_is_the_change_of_score_and_time_truncates():
    env = start(settings=FETCH, max_steps=7)
    outcomes = take(env, "east", "east", "east", "pick_up")
    assert planes(env)["carrying"].all()
    assert "pick_up" in [event.kind for event in outcomes[-1].info["batch"].events]
    outcomes += take(env, "drop", "pick_up", "wait")
    assert [one.reward for one in outcomes] == [0, 0, 0, 3, 0, 0, 0]
    assert [one[2:4] for one in outcomes] == [(False, False)] * 6 + [(False, True)]


def test_a_world_that_ends_terminates():
    outcomes = take(start(settings={**FETCH, "ending.score": 3}), "east", "east", "east", "pick_up")
    assert outcomes[-1][1:4] == (3, True, False)


def test_a_seed_repeats_with_the_cast_playing_and_the_recording_verifies(tmp_path):
    def history(seed):
        env = start(("Bruno",), seed, "town", record=tmp_path, max_steps=100)
        told = at_random(env, 60)
        env.close()
        return told

    assert history(4) == history(4) != history(5)
    assert run(HAMLET, "replay", tmp_path / "seed4-2.hamlet", "--verify").returncode == 0


def test_a_large_seed_plays_a_run_of_its_own():
    def played(seed):
        return start(seed=seed).outcomes[0].info["seed"]

    assert played(2**53 - 1) == 2**53 - 1
    large = [played(seed) for seed in (2**53, 2**63, 2**63 + 1, 2**128, 2**63)]
    assert large[1] == large[4] and len({0, 1, *large}) == 6
    with pytest.raises(ValueError, match="from 0 up"):
        played(-1)


def test_later_seeds_follow_from_the_one_given():
    def later(seed):
        env = start(seed=seed)
        return [env.reset()[0].info["seed"] for _ in range(3)]

    assert later(1) == later(1)
    assert len({*later(1), *later(2), *later(None), *later(None)}) == 12


def test_a_recording_takes_a_free_name_when_earlier_ones_were_deleted(tmp_path):
    (tmp_path / "seed1-2.hamlet").write_text("precious")
    for _ in range(2):
        start(record=str(tmp_path)).close()
    assert sorted(os.listdir(tmp_path)) == [f"seed1-{number}.hamlet" for number in (1, 2, 3)]
    assert (tmp_path / "seed1-2.hamlet").read_text() == "precious"


def test_resets_leak_nothing_and_no_action_reaches_the_next_episode():
    env = start(["Red1"], world="gather", coding=None)
    first, held = at_random(env, 3), (len(os.listdir("/proc/self/fd")), threading.active_count())
    gc.collect()
    objects = len(gc.get_objects())
    for _ in range(3000 if "HAMLET_FULL_TESTS" in os.environ else 100):
        take(env, "approach.berry")
        env.reset(1)
        assert at_random(env, 3) == first
    gc.collect()
    assert (len(os.listdir("/proc/self/fd")), threading.active_count()) == held
    assert len(gc.get_objects()) < objects + 100


def test_a_restored_state_plays_the_same_again_with_scripts_and_a_changing_map():
    env = start(TEAMS, world="mines", coding=None)
    at_random(env, 30)
    state, then = env.save(), story(env.outcomes)
    first = at_random(env, 200, seed=2)
    assert any(event.kind == "cell" for one in first for event in one[4]["batch"].events)
    assert story(env.restore(state)) == then and at_random(env, 200, seed=3) != first
    other = start(TEAMS, seed=9, world="mines", coding=None)
    assert story(other.restore(state)) == then and at_random(other, 200, seed=2) == first


def test_what_cannot_be_copied_says_why(tmp_path):
    with pytest.raises(hamlet.WrongTime, match="Red2's mind cannot be copied"):
        start(["Red1"], world="gather").save()
    start(["Red1"], world="gather", without=TEAMS[1:]).save()
    with pytest.raises(hamlet.InputError, match="the same options"):
        start(max_steps=5).restore(start().save())
    with pytest.raises(hamlet.WrongTime, match="one history"):
        copy.deepcopy(start(record=tmp_path))


def test_the_planes_show_the_map_as_that_agent_knows_it():
    coding = GridCoding(40, planes=["wall", "percept.open.north"],
                        actions=["wait", "go_to.north_plate"])
    env = start(["Red1", "Blue1"], world="mines", coding=coding, without=["Red2", "Blue2"])

    def door_is_wall(learner):
        here = env.outcomes[learner].info["batch"].me.location.cell
        return planes(env, learner)["wall"][40 + 3 - here.y, 40 + 16 - here.x]

    # The rules shut it in the first tick, but nobody has seen that.
    assert (door_is_wall(0), door_is_wall(1)) == (0, 0)
    known = []
    for _ in range(25):
        take(env, "go_to.north_plate")
        known.append(door_is_wall(0))
        assert not door_is_wall(1)
    assert 1 in known and known[-1] == 0
    assert planes(env)["percept.open.north"].all()
    assert not planes(env, 1)["percept.open.north"].any()


def test_each_team_sees_gather_from_its_own_side():
    env = start(TEAMS, world="gather", coding=None)
    for learner in (0, 2):
        seen = planes(env, learner)
        assert (seen["teammate"].sum(), seen["opponent"].sum()) == (1, 0)
        assert seen["place.{team}"][6, 6] == 1 and seen["percept.ripe.{team}"].all()
    assert planes(env, 0)["column"].max() < 0.2 and planes(env, 2)["column"].min() > 0.8


def test_gather_can_be_won_with_its_own_actions():
    env = start(["Red1"], world="gather", coding=None, without=TEAMS[1:])
    plan = ["east"] * 4 + ["approach.berry"] * 10 + ["pick_up.berry"] + ["go_to.{team}"] * 15
    assert sum(one.reward for one in take(env, *plan * 10)) > 0


def test_a_new_game_can_be_won_with_its_own_actions(tmp_path):
    run(HAMLET, "new", tmp_path / "gems", "--game", check=True)
    env = start(["Blue1"], world=tmp_path / "gems", coding=None, without=["Red1"])
    plan = ["west"] * 4 + ["approach"] * 8 + ["pick_up"] + ["go_to.{team}_home"] * 12
    assert sum(one.reward for one in take(env, *plan * 3)) > 0
    assert planes(env)["place.{team}_home"][5, 5] == 1


def test_planes_of_attributes_and_of_cells():
    coding = GridCoding(1, planes=[
        "percept.fuel/8", "percept.fuel", "percept.mood=GLAD", "percept.mood=sad", "percept.none",
        "cells.heat/10", "shown.hat=red", "carrying.key", "carrying.ball", "air", "climb"])
    centre, corner = hamlet.Cell(1, 1).centre, hamlet.Cell(2, 2).centre
    batch = hamlet.Batch(
        me=hamlet.Body(location=centre), carried=[hamlet.Item(1, "Key", centre)],
        agents=[hamlet.Body(location=corner, shown={"hat": "red"}), hamlet.Body(location=centre)],
        percepts={"fuel": 2, "mood": "glad", "heat": [1, 5, 99, 5, -1, 5, 0]})
    welcome = hamlet.Welcome(map=hamlet.Grid(hamlet.Cell(3, 3, 1), "~H>......"))
    view = coding.observe(welcome, batch)
    assert view.sum((1, 2)).tolist() == [9 / 4, 9, 9, 0, 0, 0.5, 1, 9, 0, 1, 2]
    assert view[5, 0, 1] == 0.5 and view[6, 2, 2] == 1
    with pytest.raises(hamlet.InputError, match="size does not match"):
        coding.observe(hamlet.Welcome(map=hamlet.Grid(hamlet.Cell(9, 9, 1), ".")), batch)


def test_actions_choose_the_nearest():
    coding = GridCoding(actions=["pick_up", "pick_up.key", "approach.key", "approach.gem", "give",
                                 "drop.gem", "act_on.PUSH", "act.WAVE", "say.hi all",
                                 "go_to.{team}"])
    near, far = hamlet.Vec3(10, 0, 0), hamlet.Vec3(900, 0, 0)
    batch = hamlet.Batch(
        items=[hamlet.Item(1, "key", far), hamlet.Item(2, "ball", near)], percepts={"team": "red"},
        carried=[hamlet.Item(3, "key", near), hamlet.Item(4, "gem", near)],
        agents=[hamlet.Body(name="Ada", location=far), hamlet.Body(name="Bo", location=near)])
    assert [coding.commands(action, hamlet.Welcome(), batch)[0] for action in range(10)] == [
        hamlet.PickUp(2), hamlet.PickUp(1), hamlet.GoTo(far), hamlet.Stop(), hamlet.Give(3, "Bo"),
        hamlet.Drop(4), hamlet.Act("PUSH", "Bo"), hamlet.Act("WAVE"), hamlet.Say("hi all"),
        hamlet.GoTo("red")]


@pytest.mark.parametrize("setting, cause", [
    ('planes=["wal"]', "did you mean 'wall'"), ('planes=["place.hal"]', "no place 'hal'"),
    ('planes=["percept.x/0"]', "a number other than 0"), ('planes=["wall.x"]', "just 'wall'"),
    ('actions=["act"]', "'act.NAME'"), ("actions=[]", "from 1 to 1024"), ("radius=-1", "from 0")])
def test_check_finds_faults_in_a_worlds_coding(setting, cause):
    done = run(HAMLET, "check", "sandbox", "--set", f"learning.{setting}")
    assert done.returncode != 0 and cause in done.stderr and "learning." in done.stderr


@pytest.mark.parametrize("options, cause", [
    ({"world": "nowhere"}, "nowhere"), ({"max_steps": 0}, "max_steps"),
    ({"ticks_per_step": 1.5}, "ticks_per_step"), ({"max_steps": 2**70}, "max_steps"),
    ({"settings": {"senses.sigt": 3}}, "sight"), ({"without": ["Zed"]}, "Zed"),
    ({"names": ["Ada", "Ada"]}, "already here"), ({"names": ["A b"]}, "name"),
    ({"record": "/dev/null/folder"}, "/dev/null/folder")])
def test_bad_options_raise(options, cause):
    with pytest.raises(hamlet.InputError, match=cause):
        start(**options)


def test_a_name_that_is_nearly_the_casts_gets_a_warning(capfd):
    start(["Red"], world="gather")
    assert "joins as a guest; did you mean 'Red1'?" in capfd.readouterr().err


def test_bad_actions_raise_and_change_nothing():
    env = start(["Ada", "Bo"], max_steps=np.int64(9), settings={"senses.sight": np.int32(3)})
    for action in (-1, 9, 2**64, 0.5, "east"):
        with pytest.raises((hamlet.InputError, TypeError)):
            env.step([2, action])
    assert not env.step([None, None])[0].info["batch"].moving


def test_a_batch_in_info_is_an_ordinary_batch():
    batch = start().outcomes[0].info["batch"]
    assert isinstance(batch, hamlet.Batch) and pickle.loads(pickle.dumps(batch)) == batch
    assert batch.me.name == "Ada" and batch != hamlet.Batch() and hamlet.Batch() != batch


class Talking(GridCoding):
    def __init__(self):
        super().__init__(radius=1)
        self.planes.append("heard")
        self.actions.append("greet")

    def observe(self, welcome, batch):
        view = super().observe(welcome, batch)
        view[-1] = len(batch.speech)
        return view

    def commands(self, action, welcome, batch):
        if self.actions[action] == "greet":
            return [hamlet.Say("hello")]
        return super().commands(action, welcome, batch)


def test_a_subclass_sees_and_does_more():
    env = start(["Ada", "Bo"], coding=Talking(), settings=FETCH)
    take(env, "west", "greet")
    assert planes(env, 1)["heard"].all() and not planes(env)["heard"].any()
    assert planes(env)["wall"].sum() == 3


@pytest.mark.parametrize("world, name, coding", [
    ("mines", "Red1", None), ("gather", "Blue2", None), ("tower", "Guest", None),
    ("town", "Bruno", Talking())])
def test_a_policy_on_a_server_sees_and_does_the_same(world, name, coding, tmp_path):
    def policy_with(seen):
        random = np.random.default_rng(1)
        return lambda view: seen.append(view.tobytes()) or random.integers(len(env.coding.actions))

    env = start([name], 3, world, coding, max_steps=150, record=tmp_path)
    in_process, served = [], []
    policy = policy_with(in_process)
    for _ in range(151):
        env.step([policy(env.outcomes[0].observation)])
    with hamlet.LocalServer("run", world, "--seed=3", "--ticks=301", f"--cast={name}=remote",
                            "--transport=inproc", "--no-record", *LOCKSTEP) as server:
        hamlet.run_bot(PolicyBot(policy_with(served), env.coding), server.url, name)
        summary = server.wait()
    assert served == in_process and len(set(served)) > 10
    replayed = run(HAMLET, "replay", tmp_path / "seed3-1.hamlet", "--verify", "--json")
    assert json.loads(replayed.stdout)["hash"] == summary["hash"]
