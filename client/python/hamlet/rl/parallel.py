"""A world as a PettingZoo parallel environment."""

from __future__ import annotations

from typing import Any, Mapping, Sequence

import numpy as np
import pettingzoo

from .coding import GridCoding, Observation
from .episode import GREATEST_SEED, Episode, Setup
from .single import HamletEnv, make_spaces

Infos = dict[str, dict[str, Any]]
Step = tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]


class HamletParallelEnv(pettingzoo.ParallelEnv):
    """Learners with those names, or so many guests. The other options are those of Setup."""

    metadata: dict[str, Any] = {**HamletEnv.metadata, "name": "hamlet_v0"}

    def __init__(self, world: str = "sandbox", agents: int | Sequence[str] = 2,
                 coding: GridCoding | None = None, render_mode: str | None = None,
                 **options: Any) -> None:
        self.setup = Setup(world, **options)
        self.possible_agents = ([f"learner_{number}" for number in range(agents)]
                                if isinstance(agents, int) else list(agents))
        if isinstance(agents, str) or not self.possible_agents:
            raise ValueError(f"agents must be a positive number or a list of names, not {agents!r}")
        self.agents: list[str] = []
        self.coding = coding or GridCoding()
        self.render_mode = render_mode
        self._spaces = {name: make_spaces(self.coding) for name in self.possible_agents}
        self._seeds = np.random.default_rng()
        self._episode: Episode | None = None

    def observation_space(self, agent: str) -> Any:
        return self._spaces[agent][0]

    def action_space(self, agent: str) -> Any:
        return self._spaces[agent][1]

    def reset(self, seed: int | None = None,
              options: dict[str, Any] | None = None) -> tuple[dict[str, Observation], Infos]:
        self.close()
        if seed is None:
            seed = int(self._seeds.integers(GREATEST_SEED))
        else:
            self._seeds = np.random.default_rng(seed)
        self._episode = Episode(self.setup, self.possible_agents, seed)
        self.agents = list(self.possible_agents)
        return self._observe(), {name: self._episode.info(name) for name in self.agents}

    def step(self, actions: Mapping[str, int]) -> Step:
        """An agent that is given no action goes on with what it was doing."""
        episode = self._running()
        outcomes = episode.step({
            name: self.coding.commands(action, episode.welcomes[name], episode.batches[name])
            for name, action in actions.items() if name in self.agents})
        observations = self._observe()
        live = {name: outcomes[name] for name in self.agents}
        self.agents = [name for name, one in live.items() if not (one.terminated or one.truncated)]
        return (observations,
                {name: one.reward for name, one in live.items()},
                {name: one.terminated for name, one in live.items()},
                {name: one.truncated for name, one in live.items()},
                {name: one.info for name, one in live.items()})

    def render(self) -> str | None:
        if self.render_mode != "ansi":
            return None
        return "".join(f"{name}\n{self.coding.picture(view)}"
                       for name, view in self._observe().items())

    def close(self) -> None:
        episode, self._episode, self.agents = self._episode, None, []
        if episode:
            episode.close()

    def _running(self) -> Episode:
        if not self._episode:
            raise RuntimeError("call reset() first")
        return self._episode

    def _observe(self) -> dict[str, Observation]:
        episode = self._running()
        return {name: self.coding.observe(episode.welcomes[name], episode.batches[name])
                for name in self.agents}
