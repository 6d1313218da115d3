"""A world as a Gymnasium environment, registered as Hamlet-v0."""

from __future__ import annotations

from typing import Any

import gymnasium
import numpy as np

from ..space import TICKS_PER_SECOND
from .coding import GridCoding, Observation
from .environment import Environment, Outcome, Setup, State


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
        self._environment = Environment(self.setup, [name], coding)
        self.coding = self._environment.coding
        self.render_mode = render_mode
        self.observation_space, self.action_space = make_spaces(self.coding)

    def reset(self, *, seed: int | None = None,
              options: dict[str, Any] | None = None) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        first, = self._environment.reset(seed)
        return first.observation, first.info

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        self._last()
        return self._environment.step([self.coding.checked(action)])[0][:]

    def save(self) -> State:
        """This moment, for restore(). It raises while a built-in mind plays."""
        return self._environment.save()

    def restore(self, state: State) -> tuple[Observation, dict[str, Any]]:
        """Goes back to that moment, and returns what reset() would."""
        now, = self._environment.restore(state)
        return now.observation, now.info

    def render(self) -> str | None:
        return self.coding.picture(self._last().observation) if self.render_mode == "ansi" else None

    def close(self) -> None:
        self._environment.close()

    def _last(self) -> Outcome:
        if not self._environment.outcomes:
            raise gymnasium.error.ResetNeeded("call reset() first")
        return self._environment.outcomes[0]


gymnasium.register("Hamlet-v0", f"{__name__}:HamletEnv",
                   vector_entry_point=f"{__package__}.vector:HamletVectorEnv")
