"""Episodes on the engine, for any number of learners. It needs NumPy alone."""

from __future__ import annotations

import copy
import ctypes
import hashlib
import operator
import os
import secrets
from dataclasses import dataclass, field
from typing import Any, Mapping, NamedTuple, Sequence

import numpy as np

from .. import native
from ..errors import InputError, WrongTime
from ..messages import Reply, Welcome
from ..net.lines import encode
from . import library
from .coding import GridCoding, Observation, runs_natively
from .lazy_batch import LazyBatch, decode

GREATEST_SEED = 2**53 - 1


@dataclass(frozen=True)
class Setup:
    world: str | os.PathLike[str]
    """A built-in name or a path, as for `hamlet run`."""
    max_steps: int | None = None
    """None leaves the world's own time limit."""
    ticks_per_step: int = 2
    """At the usual speed, a body crosses a cell in two."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """As for `--set`, such as {"senses.sight": 5}."""
    without: Sequence[str] = ()
    """Cast members who stay away. The others play, but for those whose names the learners take."""
    record: str | os.PathLike[str] | None = None
    """A folder that gets a recording of each episode."""

    def __post_init__(self) -> None:
        if isinstance(self.without, str):
            raise TypeError(f"without must be a list of names, such as [{self.without!r}]")

    def own_coding(self) -> GridCoding:
        return GridCoding.of(self.world, self.settings)

    def task(self, learners: Sequence[str], coding: GridCoding,
             max_episode_steps: int | None = None) -> bytes:
        """As the native library takes it."""
        return native.document(library.plain({
            **vars(self), "settings": library.overrides(self.settings),
            "without": list(self.without), "learners": list(learners),
            "max_episode_steps": max_episode_steps,
            "coding": {"radius": coding.radius, "planes": coding.planes,
                       "actions": coding.actions}}))


class Outcome(NamedTuple):
    """Of one step or reset, for one learner."""

    observation: Observation
    reward: float
    terminated: bool
    truncated: bool
    info: dict[str, Any]


class State(native.Object):
    """A moment of an episode. It never changes, and may be restored any number of times."""

    task = b""

    def __deepcopy__(self, memo: dict[int, Any]) -> State:
        return self


def world_seed(seed: int | None) -> int:
    """One that is too large is hashed, since its low bits alone would repeat a small seed's run.
    None gives a random one."""
    if seed is None:
        return secrets.randbelow(GREATEST_SEED + 1)
    seed = operator.index(seed)
    if seed < 0:
        raise InputError(f"a seed is a whole number from 0 up, not {seed}")
    if seed <= GREATEST_SEED:
        return seed
    return int(hashlib.sha256(hex(seed).encode()).hexdigest(), 16) % (GREATEST_SEED + 1)


class Environment:
    """Lists of actions and of outcomes are in the order of `learners`."""

    def __init__(self, setup: Setup, learners: Sequence[str],
                 coding: GridCoding | None = None) -> None:
        self.coding = coding or setup.own_coding()
        self._count = len(learners)
        self._calls_python = not runs_natively(self.coding)
        native_coding = GridCoding(0) if self._calls_python else self.coding
        self._task = setup.task(learners, native_coding)
        self._shape = (self._count, *native_coding.shape)
        self._attach(library.environment_new(self._task))

    def _attach(self, handle: int) -> None:
        self._native = native.Object(handle)
        self._actions = (ctypes.c_int64 * self._count)()
        self._views = np.empty(self._shape, np.float32)
        self._raw_outcomes = np.empty(self._count, library.OUTCOME)
        self._arrays = (self._views.ctypes.data, self._views.size,
                        self._raw_outcomes.ctypes.data, self._count)
        self._is_seeded = False
        self._welcomes: list[Welcome] = []
        self.outcomes: list[Outcome] = []
        """The last ones. Empty while there is no episode."""

    def reset(self, seed: int | None = None) -> list[Outcome]:
        """With no seed, it takes the next of those that follow from the last one given."""
        chosen = library.NEXT_SEED if seed is None and self._is_seeded else world_seed(seed)
        self.outcomes = []
        library.environment_reset(self._native, chosen)
        self._is_seeded = True
        return self._read_first()

    def step(self, actions: Sequence[int | None]) -> list[Outcome]:
        """A learner whose action is None goes on with what it was doing."""
        if not self.outcomes:
            raise WrongTime("call reset() first")
        if self._calls_python:
            self._send_commands(actions)
            actions = [None] * self._count
        self._actions[:] = [library.NO_ACTION if action is None else self.coding.checked(action)
                            for action in actions]
        library.environment_step(self._native, self._actions, self._count)
        return self._read()

    def save(self) -> State:
        state = State(library.environment_save(self._native))
        state.task = self._task
        return state

    def restore(self, state: State) -> list[Outcome]:
        if not isinstance(state, State) or state.task != self._task:
            raise InputError("restore() takes what save() gave, in an environment with the same "
                             "options")
        library.environment_restore(self._native, state)
        self._is_seeded = True
        return self._read_first()

    def close(self) -> None:
        """Ends the episode, and closes its recording. reset() starts another."""
        self.outcomes = []
        library.environment_finish(self._native)

    def __deepcopy__(self, memo: dict[int, Any]) -> Environment:
        twin = copy.copy(self)
        twin.coding = copy.deepcopy(self.coding, memo)
        twin._attach(library.environment_twin(self._native))
        if self.outcomes:
            twin.restore(self.save())
        return twin

    def _send_commands(self, actions: Sequence[int | None]) -> None:
        chosen = [[] if action is None
                  else self.coding.commands(action, welcome, last.info["batch"])
                  for action, welcome, last in zip(actions, self._welcomes, self.outcomes)]
        for learner, commands in enumerate(chosen):
            lines = encode(Reply(commands=list(commands)))
            library.environment_send(self._native, learner, native.text(lines))

    def _read_first(self) -> list[Outcome]:
        self._welcomes = []
        for learner in range(self._count if self._calls_python else 0):
            welcome = decode(library.environment_welcome(self._native, learner))
            assert isinstance(welcome, Welcome)
            self._welcomes.append(welcome)
        return self._read()

    def _read(self) -> list[Outcome]:
        batches = library.environment_read(self._native, *self._arrays).split(b"\n\n")
        self.outcomes = []
        for learner, fields in enumerate(self._raw_outcomes.tolist()):
            reward, score, tick, seed, terminated, truncated = fields
            batch = LazyBatch.of(batches[learner])
            if self._calls_python:
                for event in batch.events:
                    self._welcomes[learner].map.follow(event)
                view = self.coding.observe(self._welcomes[learner], batch)
            else:
                view = self._views[learner].copy()
            self.outcomes.append(Outcome(
                view, float(reward), terminated != 0, truncated != 0,
                {"seed": seed, "tick": tick, "score": float(score), "batch": batch}))
        return self.outcomes
