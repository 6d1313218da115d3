"""The town's own people, to extend; see docs/guides/characters.md."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterable

from ..turn import Turn
from ._mind import text, texts
from .affect import AffectModel
from .character import Character


class Townsperson(Character):
    """The mind `fsm`. Override a state or a decision, and keep the rest.

    Company and appointments decide which of its seven states holds, so going to any of them resumes
    the one that fits. The decisions choose among what the world's tables allow.
    """

    _own_states = ("agent_alone", "approach_boys", "wait", "with_somebody", "going_somewhere_with",
                   "follow_agent_with", "interrupted")

    def __init__(self, world: str | os.PathLike[str], role: str = "", *,
                 settings: Iterable[str] = (), affect: AffectModel | None = None) -> None:
        super().__init__(world, role, settings=settings, affect=affect)
        self._mind.callbacks["accepts"] = self._accepts
        for name in ("choose_proposal", "choose_action", "choose_words"):
            self._mind.callbacks[name] = functools.partial(self._choose, name)

    def agent_alone(self, turn: Turn) -> None:
        """With no company: keeps an appointment, or else explores or goes home."""
        self._mind("usual.agent_alone")

    def approach_boys(self, turn: Turn) -> None:
        """Tired of sitting at home: searches the town for a companion."""
        self._mind("usual.approach_boys")

    def wait(self, turn: Turn) -> None:
        """At the place of an appointment."""
        self._mind("usual.wait")

    def with_somebody(self, turn: Turn) -> None:
        """With the companion: talks, acts and proposes."""
        self._mind("usual.with_somebody")

    def going_somewhere_with(self, turn: Turn) -> None:
        """Leads an outing."""
        self._mind("usual.going_somewhere_with")

    def follow_agent_with(self, turn: Turn) -> None:
        """Follows on an outing."""
        self._mind("usual.follow_agent_with")

    def interrupted(self, turn: Turn) -> None:
        """Turns to whoever has the best claim."""
        self._mind("usual.interrupted")

    def accepts(self, other: str, proposal: str) -> bool:
        return bool(self._mind("usual.accepts", other, proposal))

    def choose_proposal(self, other: str, options: list[str]) -> str | None:
        """One of the options, or None."""
        return self._mind("usual.choose_proposal", other, texts(options, "the options")) or None

    def choose_action(self, other: str, options: list[str]) -> str | None:
        """One of the options, or None."""
        return self._mind("usual.choose_action", other, texts(options, "the options")) or None

    def choose_words(self, other: str) -> str | None:
        """The next line of talk, without its smilies, or None."""
        return self._mind("usual.choose_words", other) or None

    @property
    def companion(self) -> str | None:
        return self._mind("companion") or None

    @property
    def interrupters(self) -> list[str]:
        return list(self._mind("interrupters"))

    def _accepts(self, other: str, proposal: str) -> bool:
        if (answer := self.accepts(other, proposal)) is None:
            raise TypeError("accepts returned None; return True or False")
        return bool(answer)

    def _choose(self, decision: str, *given: object) -> str:
        return text(getattr(self, decision)(*given) or "", f"what {decision} returns")
