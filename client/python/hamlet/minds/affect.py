"""Emotions and mood, by ALMA (docs/reference/affect.md) or SIMPLEX (docs/reference/simplex.md)."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, NamedTuple, Union

from ._mind import Mind, text

Agency = Literal["self", "other"]
Setting = Union[float, str, Iterable[float], Mapping[str, "Setting"]]


class Pad(NamedTuple):
    """A mood. Each axis runs from -1 to 1."""

    pleasure: float = 0
    arousal: float = 0
    dominance: float = 0


class Personality(NamedTuple):
    """The Big Five, each from -1 to 1."""

    openness: float = 0
    conscientiousness: float = 0
    extraversion: float = 0
    agreeableness: float = 0
    neuroticism: float = 0


class Felt(NamedTuple):
    """An emotion, which fades from its intensity to its baseline."""

    emotion: str
    intensity: float
    baseline: float


class Goal(NamedTuple):
    """Both run from 0 to 1."""

    relevance: float = 1
    realization: float = 0.5


def _pairs(settings: Mapping[str, Setting], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in settings.items():
        if isinstance(value, Mapping):
            yield from _pairs(value, f"{prefix}{key}.")
        elif isinstance(value, Iterable) and not isinstance(value, str):
            yield prefix + key, ",".join(map(str, value))
        else:
            yield prefix + key, str(value)


def meaning(agency: Agency | None, **variables: float) -> dict[str, str]:
    if agency is None and variables["praiseworthiness"]:
        raise TypeError("with praiseworthiness, say who acted: agency='self' or agency='other'")
    return dict(_pairs({**variables, "agency": agency or "self"}))


class AffectModel:
    """What Alma and Simplex share. Intensities run from 0 to 1."""

    _mind: Mind

    def appraise(self, elicitor: str = "", *, desirability: float = 0, praiseworthiness: float = 0,
                 appealingness: float = 0, likelihood: float = 0, liking: float = 0,
                 realization: float = 0, agency: Agency | None = None) -> dict[str, float]:
        """Feels an event at once, and returns the new emotions. `elicitor` is whom or what it is
        about, and `agency` who acted, which praiseworthiness needs. Numbers run from -1 to 1."""
        variables = meaning(desirability=desirability, praiseworthiness=praiseworthiness,
                            appealingness=appealingness, likelihood=likelihood, liking=liking,
                            realization=realization, agency=agency)
        return dict(self._mind("affect.appraise", variables, text(elicitor, "the elicitor")))

    def step(self, count: int = 1) -> None:
        """Lets step_ms of time pass, `count` times. A character does this for its own model."""
        self._mind("affect.step", operator.index(count))

    @property
    def step_ms(self) -> int:
        return int(self._mind("affect.step_ms"))

    def intensity(self, emotion: str, towards: str | None = None) -> float:
        """With the level at which it rests; or, with `towards`, only what that elicitor caused."""
        return float(self._mind("affect.intensity", text(emotion, "the emotion"), towards))

    @property
    def dominant(self) -> Felt | None:
        """The emotion that stands furthest above its baseline."""
        felt = self._mind("affect.dominant")
        return Felt(*felt) if felt else None

    @property
    def mood(self) -> Pad:
        return Pad(*self._mind("affect.mood"))

    @property
    def mood_words(self) -> tuple[str, str]:
        """Such as ("slightly", "Hostile")."""
        strength, octant = self._mind("affect.mood_words")
        return strength, octant

    @property
    def personality(self) -> Personality:
        return Personality(**self._mind("affect.personality"))

    def set(self, **settings: Setting) -> None:
        """Changes traits or other settings from now on."""
        for pair in _pairs(settings):
            self._mind("affect.set", *pair)


class Alma(AffectModel):
    """A Layered Model of Affect (Gebhard, 2005). docs/reference/affect.md lists its settings."""

    def __init__(self, personality: Personality = Personality(), **settings: Setting) -> None:
        pairs = _pairs({"personality": personality, **settings})
        self._mind = Mind("affect", kind="alma", settings=list(pairs))


class Simplex(AffectModel):
    """Emotions that follow from goals (Kessler and others, 2008). A goal may be just its
    relevance. It takes the settings of docs/reference/simplex.md."""

    def __init__(self, personality: Personality = Personality(),
                 goals: Mapping[str, float | Goal] | None = None, **settings: Setting) -> None:
        pairs = _pairs({"personality": personality, "goal": dict(goals or {}), **settings})
        self._mind = Mind("affect", kind="simplex", settings=list(pairs))

    def experience(self, name: str, elicitor: str = "", *, mine: Mapping[str, float] | None = None,
                   others: Mapping[str, Mapping[str, float]] | None = None,
                   agency: Agency | None = None, likelihood: float = 0, one_shot: bool = False,
                   responsibility: float = 1, unexpectedness: float = 1,
                   publicness: float = 1) -> dict[str, float]:
        """Feels an event by how it changes one's own goals and, by their names, those of others.
        With `agency` it is a deed, and with `likelihood` a prospect, which the next event of that
        name settles. Returns the new emotions."""
        changes = [(goal, float(change), whose)
                   for whose, goals in {"": mine or {}, **(others or {})}.items()
                   for goal, change in goals.items()]
        event = {"name": text(name, "the name"), "consequences": changes, "agency": agency,
                 "likelihood": float(likelihood), "one_shot": bool(one_shot),
                 "responsibility": float(responsibility), "unexpectedness": float(unexpectedness),
                 "publicness": float(publicness)}
        return dict(self._mind("affect.experience", event, text(elicitor, "the elicitor")))

    @property
    def goals(self) -> dict[str, Goal]:
        return {name: Goal(*values) for name, values in self._mind("affect.goals").items()}

    @property
    def prospects(self) -> dict[str, float]:
        """Those that are open: the hope at first felt, or minus the fear."""
        return dict(self._mind("affect.prospects"))

    def relationship(self, other: str) -> Pad:
        """Its pleasure is the sympathy for them."""
        return Pad(*self._mind("affect.relationship", text(other, "the name")))


def model_in(mind: Mind) -> AffectModel:
    model: AffectModel = object.__new__(Alma if mind("affect.kind") == "alma" else Simplex)
    model._mind = mind
    return model
