"""A world as a Gymnasium environment, registered as Hamlet-v0."""

from __future__ import annotations

from typing import Any

import gymnasium
import numpy as np

from ..space import TICKS_PER_SECOND
from .coding import GridCoding, Observation
from .episode import GREATEST_SEED, Episode, Setup


def make_spaces(coding: GridCoding) -> tuple[Any, Any]:
    """Of observations, and of actions."""
    return (gymnasium.spaces.Box(0, 1, coding.shape, np.float32),
            gymnasium.spaces.Discrete(len(coding.actions)))


class HamletEnv(gymnasium.Env):
    """One learner, as a guest or in the role of the cast member of that name. The other options
    are those of Setup."""

    metadata: dict[str, Any] = {"render_modes": ["ansi"], "render_fps": TICKS_PER_SECOND}

    def __init__(self, world: str = "sandbox", name: str = "Learner",
                 coding: GridCoding | None = None, render_mode: str | None = None,
                 **options: Any) -> None:
        self.setup = Setup(world, **options)
        self.name = name
        self.coding = coding or GridCoding()
        self.render_mode = render_mode
        self.observation_space, self.action_space = make_spaces(self.coding)
        self._episode: Episode | None = None

    def reset(self, *, seed: int | None = None,
              options: dict[str, Any] | None = None) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self.close()
        drawn = int(self.np_random.integers(GREATEST_SEED))
        self._episode = Episode(self.setup, [self.name], drawn if seed is None else seed)
        return self._observe(), self._episode.info(self.name)

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        episode, name = self._running(), self.name
        commands = self.coding.commands(action, episode.welcomes[name], episode.batches[name])
        outcome = episode.step({name: commands})[name]
        return self._observe(), outcome.reward, outcome.terminated, outcome.truncated, outcome.info

    def render(self) -> str | None:
        return self.coding.picture(self._observe()) if self.render_mode == "ansi" else None

    def close(self) -> None:
        episode, self._episode = self._episode, None
        if episode:
            episode.close()

    def _running(self) -> Episode:
        if not self._episode:
            raise gymnasium.error.ResetNeeded("call reset() first")
        return self._episode

    def _observe(self) -> Observation:
        episode = self._running()
        return self.coding.observe(episode.welcomes[self.name], episode.batches[self.name])


gymnasium.register("Hamlet-v0", f"{__name__}:HamletEnv")
