"""Steps and resets in a second of CPU time, on one thread, beside MiniGrid and, if it is installed,
Griddly. Actions are random, and a step's time includes the resets after episodes. The row for
all cores is by the wall clock."""

import importlib.util
import itertools
import statistics
import time

import gymnasium
import numpy as np

HAMLET = "hamlet.rl.single:Hamlet-v0"
SANDBOX = {"world": "sandbox", "max_steps": 200,
           "settings": {"scores": [{"pick_up": "ball", "points": 1}]}}
ALONE = {"name": "Red1", "without": ["Red2", "Blue1", "Blue2"]}
ROUNDS = 9
SECONDS = 0.2


def rate(work, clock=time.process_time):
    start, calls = clock(), 0
    while (spent := clock() - start) < SECONDS:
        for _ in range(20):
            work()
        calls += 20
    return calls / spent


def single(env):
    actions = itertools.cycle(np.random.default_rng(1).integers(env.action_space.n, size=9973))

    def step():
        if any(env.step(next(actions))[2:4]):
            env.reset()

    env.reset(seed=1)
    return lambda: (rate(step), rate(env.reset))


def vector(size, threads=1, **options):
    envs = gymnasium.make_vec(HAMLET, size, threads=threads, **options)
    clock = time.process_time if threads == 1 else time.perf_counter
    actions = itertools.cycle(
        np.random.default_rng(1).integers(envs.single_action_space.n, size=(997, size)))
    envs.reset(seed=1)
    return lambda: (size * rate(lambda: envs.step(next(actions)), clock),
                    size * rate(envs.reset, clock))


def copies(**options):
    env = gymnasium.make(HAMLET, **options).unwrapped
    env.reset(seed=1)
    state = env.save()
    return f"{1e6 / rate(env.save):.0f} µs, restore {1e6 / rate(lambda: env.restore(state)):.0f} µs"


def griddly():
    from griddly import GymWrapperFactory, gd
    import gym
    GymWrapperFactory().build_gym_from_yaml("Doggo", "Single-Player/Mini-Grid/minigrid-doggo.yaml",
                                            player_observer_type=gd.ObserverType.VECTOR)
    env = gym.make("GDY-Doggo-v0", disable_env_checker=True).unwrapped
    env.reset()
    actions = itertools.cycle([env.action_space.sample() for _ in range(9973)])

    def step():
        if env.step(next(actions))[2]:
            env.reset()

    return lambda: (rate(step), rate(env.reset))


def main():
    cases = {"MiniGrid DoorKey-8x8": single(gymnasium.make("minigrid:MiniGrid-DoorKey-8x8-v0")),
             "sandbox": single(gymnasium.make(HAMLET, **SANDBOX)),
             "sandbox, vector of 256": vector(256, **SANDBOX),
             "the same on all cores": vector(256, threads=None, **SANDBOX),
             "gather alone, vector of 16": vector(16, world="gather", **ALONE),
             "gather with its cast": single(gymnasium.make(HAMLET, world="gather", name="Red1"))}
    if importlib.util.find_spec("griddly"):
        cases["Griddly Doggo"] = griddly()
    # In turns, so that a change in the machine's speed falls on all alike.
    rounds = [[measure() for measure in cases.values()] for _ in range(ROUNDS)]
    medians = [[statistics.median(column) for column in zip(*case)] for case in zip(*rounds)]
    print(f"{'':28}{'steps/s':>10}{'x MiniGrid':>12}{'resets/s':>10}{'x MiniGrid':>12}")
    for name, (steps, resets) in zip(cases, medians):
        print(f"{name:28}{steps:10,.0f}{steps / medians[0][0]:12.1f}"
              f"{resets:10,.0f}{resets / medians[0][1]:12.1f}")
    print("sandbox: save", copies(**SANDBOX))
    print("gather alone: save", copies(world="gather", **ALONE))


if __name__ == "__main__":
    main()
