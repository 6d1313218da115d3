"""Many environments that step in one call. gymnasium.make_vec() makes it for Hamlet-v0."""

from __future__ import annotations

import operator
import os
from typing import Any, Sequence

import gymnasium
import numpy as np
import numpy.typing as npt
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space

from .. import native
from ..errors import InputError
from . import library
from .coding import GridCoding, Observation, runs_natively
from .environment import Setup, world_seed
from .single import HamletEnv, make_spaces

Flags = npt.NDArray[np.bool_]
Step = tuple[Observation, npt.NDArray[np.float64], Flags, Flags, dict[str, Any]]

_MODES = (AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP, AutoresetMode.DISABLED)


def _info(outcomes: npt.NDArray[Any], mask: Flags) -> dict[str, Any]:
    if not mask.all():
        outcomes = np.where(mask, outcomes, np.zeros_like(outcomes))
    return {"seed": outcomes["seed"].copy(), "tick": outcomes["tick"].copy(),
            "score": outcomes["score"].astype(np.float64),
            "_seed": mask.copy(), "_tick": mask.copy(), "_score": mask.copy()}


class HamletVectorEnv(gymnasium.vector.VectorEnv):
    """`num_envs` of HamletEnv, with the same options. `threads` share them out: by default, one
    for each core that this process may use. `max_episode_steps` is as for gymnasium.make()."""

    metadata: dict[str, Any] = {**HamletEnv.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(self, num_envs: int = 1, world: str = "sandbox", name: str = "Learner",
                 coding: GridCoding | None = None, render_mode: str | None = None,
                 autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
                 threads: int | None = None, max_episode_steps: int | None = None,
                 **options: Any) -> None:
        self.setup = Setup(world, **options)
        self.coding = coding or self.setup.own_coding()
        if not runs_natively(self.coding):
            raise InputError("a coding with its own observe() or commands() runs in Python, so "
                             "give make_vec() vectorization_mode='sync' or 'async'")
        self.num_envs = operator.index(num_envs)
        self.render_mode = render_mode
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}
        threads = len(os.sched_getaffinity(0)) if threads is None else threads
        self._native = native.Object(library.vector_new(
            self.setup.task([name], self.coding, max_episode_steps), min(self.num_envs, 2**31),
            _MODES.index(self.autoreset_mode), min(threads, 2**31)))
        self.single_observation_space, self.single_action_space = make_spaces(self.coding)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._everyone = np.ones(self.num_envs, np.bool_)
        self._final_views, self._final_outcomes = self._new_arrays()
        self._finals = self._final_views.ctypes.data, self._final_outcomes.ctypes.data
        self._views: Observation | None = None

    def reset(self, *, seed: int | Sequence[int | None] | None = None,
              options: dict[str, Any] | None = None) -> tuple[Observation, dict[str, Any]]:
        """One seed gives the environments that seed, the next one, and so on.
        options={"reset_mask": flags} resets only some."""
        if isinstance(seed, (int, np.integer)):
            super().reset(seed=int(seed))
            seed = range(int(seed), int(seed) + self.num_envs)
        seeds = [None] * self.num_envs if seed is None else seed
        mask = np.asarray((options or {}).get("reset_mask", self._everyone), np.bool_)
        if len(seeds) != self.num_envs or mask.shape != (self.num_envs,):
            raise InputError(f"a list of seeds or a reset_mask must be {self.num_envs} long")
        chosen = np.array([library.NEXT_SEED if one is None and self._views is not None
                           else world_seed(one) for one in seeds], np.int64)
        chosen[~mask] = library.NO_RESET
        views, outcomes = self._new_arrays()
        library.vector_reset(self._native, chosen.ctypes.data, views.ctypes.data, views.size,
                             outcomes.ctypes.data, outcomes.size)
        self._views = views
        return views, _info(outcomes, mask)

    def step(self, actions: npt.ArrayLike) -> Step:
        chosen = np.asarray(actions)
        if chosen.shape != (self.num_envs,) or chosen.dtype.kind not in "iu":
            raise InputError(f"expected {self.num_envs} whole numbers as actions, not an array of "
                             f"{chosen.dtype} with the shape {chosen.shape}")
        chosen = np.ascontiguousarray(chosen, np.int64)
        views, outcomes = self._new_arrays()
        library.vector_step(self._native, chosen.ctypes.data, views.ctypes.data, views.size,
                            outcomes.ctypes.data, outcomes.size, *self._finals)
        self._views = views
        terminated, truncated = outcomes["terminated"] != 0, outcomes["truncated"] != 0
        info = _info(outcomes, self._everyone)
        if self.autoreset_mode is AutoresetMode.SAME_STEP and (terminated | truncated).any():
            info.update(self._final_info(terminated | truncated))
        return views, outcomes["reward"].astype(np.float64), terminated, truncated, info

    def render(self) -> tuple[str, ...] | None:
        if self.render_mode != "ansi" or self._views is None:
            return None
        return tuple(map(self.coding.picture, self._views))

    def close_extras(self, **options: Any) -> None:
        try:
            library.vector_finish(self._native)
        finally:
            self.closed = True
            self._native.close()

    def _new_arrays(self) -> tuple[Observation, npt.NDArray[Any]]:
        """New for each call, so that the caller may keep them and nothing is copied."""
        return (np.empty((self.num_envs, *self.coding.shape), np.float32),
                np.zeros(self.num_envs, library.OUTCOME))

    def _final_info(self, ended: Flags) -> dict[str, Any]:
        views = np.full(self.num_envs, None, object)
        for index in np.flatnonzero(ended):
            views[index] = self._final_views[index].copy()
        return {"final_obs": views, "_final_obs": ended.copy(),
                "final_info": _info(self._final_outcomes, ended), "_final_info": ended.copy()}
