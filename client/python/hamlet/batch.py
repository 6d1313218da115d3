"""What an agent perceives."""

from __future__ import annotations

from dataclasses import dataclass, field

from .space import Vec3
from .values import Attributes


@dataclass
class Body:
    """An agent as it can be seen."""

    id: int = 0
    name: str = ""
    location: Vec3 = Vec3()
    velocity: Vec3 = Vec3()
    yaw: int = 0
    shown: Attributes = field(default_factory=dict)
    """What anyone can tell by looking, such as `gender`."""


@dataclass
class Item:
    id: int
    kind: str
    location: Vec3


@dataclass
class Speech:
    id: int
    speaker: str
    text: str


@dataclass
class Event:
    kind: str
    actor: str = ""
    target: str = ""
    detail: str = ""
    item: Item | None = None
    attributes: Attributes = field(default_factory=dict)


@dataclass
class Batch:
    """All that one agent perceives in one tick."""

    tick: int = 0
    last: bool = False
    """The world ends after the answer to this batch."""
    missed: int = 0
    """How many deadlines this agent has missed so far."""
    me: Body = field(default_factory=Body)
    place: str = ""
    moving: bool = False
    carried: list[Item] = field(default_factory=list)
    agents: list[Body] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    speech: list[Speech] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    percepts: Attributes = field(default_factory=dict)
    """Senses that a world's own rules add."""
