"""The adaptive personalities of Sandercock, Padgham and Zambetta (2006).

See docs/studies/school.md.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping

from ..chat import lower
from ._mind import Mind, text, texts


def _outcome(values: Mapping[str, float]) -> dict[str, float]:
    return {name: float(value) for name, value in values.items()}


class Learner:
    """Learns which plans to prefer from how their outcomes feel. It only names plans, so any kind
    of mind can carry them out."""

    def __init__(self, variables: Iterable[str], *, seed: int = 1,
                 learned: Mapping[str, str] | None = None, adapts: bool = True,
                 first_preference: int = 5, preference_spread: int = 0, initial_period: int = 15,
                 reactions_teach: bool = False, noise: float = 0.3, first_stage: int = 20,
                 patience: int = 3, impression: float = 0.5) -> None:
        """`variables` are what an outcome is measured by, and `learned` is what save() gave."""
        self._mind = Mind(
            "learner", variables=texts(variables, "the variables"),
            seed=operator.index(seed) % 2**64, learned=dict(learned or {}), adapts=bool(adapts),
            first_preference=first_preference, preference_spread=preference_spread,
            initial_period=initial_period, reactions_teach=bool(reactions_teach), noise=noise,
            first_stage=first_stage, patience=patience, impression=impression)

    def choose(self, situation: str, plans: Iterable[str]) -> str:
        """The most preferred. Ties go by lot."""
        names = texts(plans, "the plans")
        return names[int(self._mind("choose", _situation(situation), names))]

    def evaluate(self, outcome: Mapping[str, float], subjects: Iterable[str] = ()) -> float:
        """Weighs an outcome, whose values run from -1 to 1, feels it, and moves the opinions of
        the subjects. Returns the emotion event."""
        return float(self._mind("evaluate", _outcome(outcome), texts(subjects, "the subjects")))

    def react(self, outcome: Mapping[str, float], subjects: Iterable[str] = ()) -> float:
        """The same for something that merely happened."""
        return float(self._mind("react", _outcome(outcome), texts(subjects, "the subjects")))

    def learn(self, situation: str, plan: str, event: float) -> None:
        """Lets the emotion event that a plan led to move the preference for it."""
        self._mind("learn", _situation(situation), text(plan, "the plan"), float(event))

    def step(self) -> None:
        """Lets both emotions fade."""
        self._mind("step")

    @property
    def positive(self) -> float:
        return float(self._mind("emotions")[0])

    @property
    def negative(self) -> float:
        return float(self._mind("emotions")[1])

    @property
    def expressed(self) -> float:
        """The stronger of the emotions that are above their thresholds, with its sign, or 0."""
        return float(self._mind("emotions")[2])

    def opinion(self, subject: str) -> float:
        """From -1 to 1, and 0 for the unknown."""
        return float(self._mind("opinion", text(subject, "the subject")))

    def reappraise(self, subject: str, change: float) -> None:
        """Changes an opinion by thought alone."""
        self._mind("reappraise", text(subject, "the subject"), float(change))

    def preferences(self, situation: str) -> dict[str, int]:
        """By plan, from 0 to 9."""
        return dict(self._mind("preferences", _situation(situation)))

    def save(self) -> dict[str, str]:
        """Its personality, as a world's `learned` table holds it."""
        return dict(self._mind("save"))


def _situation(name: str) -> str:
    """A saved personality has them in lower case."""
    return lower(text(name, "the situation"))
