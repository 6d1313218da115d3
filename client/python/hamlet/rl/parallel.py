"""A world as a PettingZoo parallel environment."""

from __future__ import annotations

from typing import Any, Mapping, Sequence

import pettingzoo

from .coding import GridCoding, Observation
from .environment import Environment, Outcome, Setup, State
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
        self._environment = Environment(self.setup, self.possible_agents, coding)
        self.coding = self._environment.coding
        self.render_mode = render_mode
        self._spaces = {name: make_spaces(self.coding) for name in self.possible_agents}

    def observation_space(self, agent: str) -> Any:
        return self._spaces[agent][0]

    def action_space(self, agent: str) -> Any:
        return self._spaces[agent][1]

    def reset(self, seed: int | None = None,
              options: dict[str, Any] | None = None) -> tuple[dict[str, Observation], Infos]:
        return self._begin(self._environment.reset(seed))

    def step(self, actions: Mapping[str, int]) -> Step:
        """An agent that is given no action goes on with what it was doing."""
        if unknown := set(actions) - set(self.possible_agents):
            raise ValueError(f"no learner is called {unknown.pop()!r}")
        playing = set(self.agents)
        live = self._of_agents(self._environment.step(
            [actions.get(name) if name in playing else None for name in self.possible_agents]))
        self.agents = [name for name, one in live.items() if not (one.terminated or one.truncated)]
        return ({name: one.observation for name, one in live.items()},
                {name: one.reward for name, one in live.items()},
                {name: one.terminated for name, one in live.items()},
                {name: one.truncated for name, one in live.items()},
                {name: one.info for name, one in live.items()})

    def save(self) -> State:
        """This moment, for restore(). It raises while a built-in mind plays."""
        return self._environment.save()

    def restore(self, state: State) -> tuple[dict[str, Observation], Infos]:
        """Goes back to that moment, and returns what reset() would."""
        return self._begin(self._environment.restore(state))

    def render(self) -> str | None:
        if self.render_mode != "ansi":
            return None
        return "".join(f"{name}\n{self.coding.picture(one.observation)}"
                       for name, one in self._of_agents(self._environment.outcomes).items())

    def close(self) -> None:
        self.agents = []
        self._environment.close()

    def _of_agents(self, outcomes: Sequence[Outcome]) -> dict[str, Outcome]:
        playing = set(self.agents)
        return {name: one for name, one in zip(self.possible_agents, outcomes) if name in playing}

    def _begin(self, outcomes: Sequence[Outcome]) -> tuple[dict[str, Observation], Infos]:
        self.agents = [name for name, one in zip(self.possible_agents, outcomes)
                       if not (one.terminated or one.truncated)]
        live = self._of_agents(outcomes)
        return ({name: one.observation for name, one in live.items()},
                {name: one.info for name, one in live.items()})
