"""The focus of attention of Signoretti and others (2010); see docs/studies/attention.md."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from ._mind import Mind
from .affect import Pad


class Element(NamedTuple):
    """One thing that the senses report."""

    id: int
    """The same from one perception to the next, and once in each."""
    value: float
    """From 0 to 1."""
    aspects: Sequence[int] = ()
    """The indices of the interests that it belongs to."""
    watch: Literal["nothing", "rise", "fall", "both"] = "nothing"
    """Which changes of its value are worth noticing."""


class Focus:
    """Stands between an agent's senses and its reasoning."""

    def __init__(self, interests: Iterable[float], *, limit: int = 600, share: float = 0.8,
                 anxious_interests: Iterable[float] = (), rise: float = 0.1, fall: float = 0.1,
                 best_stress: float = 0.5, sharpness: float = 4) -> None:
        self._mind = Mind("focus", interests=list(map(float, interests)),
                          anxious_interests=list(map(float, anxious_interests)),
                          limit=operator.index(limit), share=float(share), rise=float(rise),
                          fall=float(fall), best_stress=float(best_stress),
                          sharpness=float(sharpness))

    def attend(self, elements: Iterable[Element], mood: Pad = Pad()) -> list[Element]:
        """Those that get through, in the order given."""
        given = list(elements)
        plain = [(operator.index(each.id), float(each.value),
                  list(map(operator.index, each.aspects)), each.watch) for each in given]
        return [given[index] for index in self._mind("attend", plain, list(map(float, mood)))]

    def stress(self, mood: Pad) -> float:
        """0 for the most relaxed mood, and 1 for the most anxious."""
        return float(self._mind("stress", list(map(float, mood))))

    def limit(self, mood: Pad) -> int:
        """How many elements get through at most."""
        return int(self._mind("limit", list(map(float, mood))))

    def interests(self, mood: Pad) -> list[float]:
        """They add up to 1."""
        return list(self._mind("interests", list(map(float, mood))))
