"""What an agent can do. A movement command replaces the one in force."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Union

from .space import CELL_SIZE, Vec3
from .values import Attributes


@dataclass(frozen=True)
class Move:
    """Runs in a straight line, sliding along walls."""

    location: Vec3


@dataclass(frozen=True)
class GoTo:
    """Walks the shortest path to a named place or a location."""

    goal: str | Vec3


@dataclass(frozen=True)
class Follow:
    """Keeps up with an agent, who must be in sight at the start."""

    name: str
    distance: int = CELL_SIZE


@dataclass(frozen=True)
class Stop:
    pass


@dataclass(frozen=True)
class TurnTo:
    """Faces an agent in sight, a location or a yaw."""

    target: str | Vec3 | int


@dataclass(frozen=True)
class Say:
    text: str


@dataclass(frozen=True)
class PickUp:
    item: int


@dataclass(frozen=True)
class Drop:
    item: int


@dataclass(frozen=True)
class Give:
    item: int
    to: str


@dataclass(frozen=True)
class Show:
    """Changes what others can tell by looking. Empty text removes a name."""

    attributes: Attributes


@dataclass(frozen=True)
class Act:
    """A named deed that onlookers see."""

    name: str
    target: str = ""
    attributes: Attributes = field(default_factory=dict)


Command = Union[Move, GoTo, Follow, Stop, TurnTo, Say, PickUp, Drop, Give, Show, Act]
