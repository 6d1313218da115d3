"""A bot with states, AgentSpeak plans and emotions; see docs/guides/characters.md."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any, Callable, TypeVar

from ..batch import Body
from ..commands import name_of
from ..driver import Bot
from ..errors import WrongTime
from ..turn import Turn
from ._mind import Mind, text, texts
from ._turn import SharedTurn
from .affect import AffectModel, Agency, meaning, model_in
from .bdi import Plans

Method = TypeVar("Method", bound=Callable[[Any, Turn], None])


def state(method: Method) -> Method:
    """Makes a character's method a state of that name. It starts in the first that is written."""
    vars(method)["is_state"] = True
    return method


class Character(Bot):
    """Each tick it feels what it perceives, calls react(), runs its plans and its state, and
    reports them. Each part is optional."""

    _own_states: tuple[str, ...] = ()
    """Those that the native character has already."""

    def __init__(self, world: str | os.PathLike[str] = "", role: str = "", *,
                 settings: Iterable[str] = (), affect: AffectModel | None = None) -> None:
        """It takes the tables of actions and appraisals from `world`, with `settings` as for
        `--set`, and its personality, feelings and actions from `role`, one of that world's cast.
        A copy of `affect` takes the place of the world's model."""
        if affect is not None and not isinstance(affect, AffectModel):
            raise TypeError(f"affect must be a model, such as Alma(), not {affect!r}")
        self._mind = Mind("character", world=os.fspath(world), role=text(role, "the role"),
                          settings=texts(settings, "the settings"),
                          affect=affect and affect._mind._as_parameter_.value,
                          townsperson=bool(self._own_states))
        self._welcomed = False
        self.affect = model_in(self._mind)
        """Its emotions and mood."""
        self.plans = Plans(self._mind)
        """Its AgentSpeak agent, which it runs once a program is loaded."""
        for name in ("react", *self._own_states):
            self._call_each_tick(name, getattr(self, name))
        marked = {name: None for kind in reversed(type(self).__mro__)
                  for name, member in vars(kind).items() if getattr(member, "is_state", False)}
        for name in marked:
            if name in vars(Character):
                raise TypeError(f"a state cannot be called {name!r}, since every character has "
                                "a member of that name")
            if name not in self._own_states:
                self.add_state(name, getattr(self, name))

    def think(self, turn: Turn) -> None:
        if self._mind.turn:
            raise WrongTime("think() was called from within think()")
        shared = self._mind.turn = SharedTurn(turn)
        try:
            reply, last = self._mind("think", None if self._welcomed else shared.welcome(),
                                     shared.batch(), shared.give())
        finally:
            self._mind.turn = None
        self._welcomed = True
        shared.take(last)
        shared.finish(reply)

    def react(self, turn: Turn) -> None:
        """Override it for what the character does in any state."""

    @property
    def turn(self) -> Turn:
        """The present turn, for actions and decisions."""
        if not self._mind.turn:
            raise WrongTime("a character can do this only during its turn")
        return self._mind.turn.own

    def add_state(self, name: str, tick: Callable[[Turn], None]) -> None:
        """As @state does, before the first turn."""
        self._mind("add_state", text(name, "a state's name"))
        self._call_each_tick(f"state {name}", tick)

    def go(self, state: str, reason: str = "") -> None:
        """Takes effect when the present state's tick ends, or else before the next one starts.
        The new state then ticks at once. Of several calls the last counts."""
        self._mind("go", text(state, "a state's name"), str(reason))

    @property
    def state(self) -> str:
        """Empty if it has no states."""
        return str(self._mind("state"))

    @property
    def entering(self) -> bool:
        """Whether this is the first tick since the state was entered."""
        return bool(self._mind("entering"))

    @property
    def seconds_in_state(self) -> float:
        return float(self._mind("seconds_in_state"))

    def feeling(self, other: str | Body) -> float:
        """Above 1 is friendship, above 2 love and below -1 hate. 0 for a stranger."""
        return float(self._mind("feeling", name_of(other)))

    def feel(self, event: str, cause: str | Body = "", target: str | Body = "") -> None:
        """Feels an event of the world's table. `target` is whom it befell, if someone else."""
        self._mind("feel", text(event, "the event"), name_of(cause), name_of(target))

    def appraise(self, event: str, cause: str | Body = "", *, desirability: float = 0,
                 praiseworthiness: float = 0, appealingness: float = 0, likelihood: float = 0,
                 liking: float = 0, realization: float = 0, agency: Agency | None = None) -> None:
        """Feels an event that no table has. The rest is as for the model's own appraise()."""
        self._mind("appraise", text(event, "the event"), name_of(cause), meaning(
            desirability=desirability, praiseworthiness=praiseworthiness,
            appealingness=appealingness, likelihood=likelihood, liking=liking,
            realization=realization, agency=agency))

    def actions_for(self, other: str | Body) -> list[str]:
        """The actions of the world's table that are fitting and due now, and need no consent."""
        return list(self._mind("actions_for", name_of(other)))

    def perform(self, other: str | Body, action: str) -> None:
        """Performs any action, and feels it if the world's table has it."""
        self._mind("perform", name_of(other), text(action, "the action"))

    def say_to(self, other: str | Body, words: str) -> None:
        """Says it with the smilies of what it feels for them."""
        self._mind("say_to", name_of(other), str(words))

    def _call_each_tick(self, name: str, method: Callable[[Turn], object]) -> None:
        def tick() -> None:
            if isinstance(result := method(self.turn), str):
                raise TypeError(f"{name} returned {result!r}; to change state, call "
                                f"self.go({result!r}, reason)")

        self._mind.callbacks[name] = tick
