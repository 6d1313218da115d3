"""What an agent can do. A movement command replaces the one in force."""

from __future__ import annotations

import abc
import functools
import numbers
import operator
import re
from dataclasses import dataclass, field
from typing import Any, Sequence, Union

from .batch import Body, Item
from .space import CELL_SIZE, FULL_TURN, Place, Vec3, to_vec3
from .values import Attributes, to_attributes

__all__ = ["Act", "Command", "Drop", "Follow", "Give", "GoTo", "Move", "PickUp", "Say", "Show",
           "Stop", "TurnTo"]

Line = tuple[str, dict[str, object]]
"""A command's word and pairs in the text dialect, without its attributes."""


@dataclass(frozen=True)
class Move:
    """Runs in a straight line, sliding along walls."""

    location: Vec3

    def line(self) -> Line:
        return "MOVE", {"FirstLocation": self.location}


@dataclass(frozen=True)
class GoTo:
    """Walks the shortest path to a named place or a location."""

    goal: str | Vec3

    def line(self) -> Line:
        return "GOTO", {"Place" if isinstance(self.goal, str) else "Location": self.goal}


@dataclass(frozen=True)
class Follow:
    """Keeps up with an agent, who must be in sight at the start."""

    name: str
    distance: int = CELL_SIZE

    def line(self) -> Line:
        return "FOLLOW", {"Name": self.name, "Distance": self.distance}


@dataclass(frozen=True)
class Stop:
    def line(self) -> Line:
        return "STOP", {}


@dataclass(frozen=True)
class TurnTo:
    """Faces an agent in sight, a location or a yaw."""

    target: str | Vec3 | int

    def line(self) -> Line:
        key = {str: "Name", int: "Yaw"}.get(type(self.target), "Location")
        return "TURNTO", {key: self.target}


@dataclass(frozen=True)
class Say:
    text: str

    def line(self) -> Line:
        return "MESSAGE", {"Text": self.text}


@dataclass(frozen=True)
class PickUp:
    item: int

    def line(self) -> Line:
        return "PICK", {"Id": self.item}


@dataclass(frozen=True)
class Drop:
    item: int

    def line(self) -> Line:
        return "DROP", {"Id": self.item}


@dataclass(frozen=True)
class Give:
    item: int
    to: str

    def line(self) -> Line:
        return "GIVE", {"Id": self.item, "To": self.to}


@dataclass(frozen=True)
class Show:
    """Changes what others can tell by looking. Empty text removes a name."""

    attributes: Attributes

    def line(self) -> Line:
        return "SHOW", {}


@dataclass(frozen=True)
class Act:
    """A named deed that onlookers see."""

    name: str
    target: str = ""
    attributes: Attributes = field(default_factory=dict)

    def line(self) -> Line:
        return "ACT", {"Name": self.name, "Target": self.target or None}


Command = Union[Move, GoTo, Follow, Stop, TurnTo, Say, PickUp, Drop, Give, Show, Act]


@functools.cache
def _snake_case(name: str) -> str:
    return re.sub(r"\B(?=[A-Z])", "_", name).lower()


def command_name(command: Command) -> str:
    """A PickUp's is pick_up."""
    return _snake_case(type(command).__name__)


def name_of(agent: str | Body) -> str:
    if not isinstance(agent, (str, Body)):
        raise TypeError(f"expected an agent or its name, not {agent!r}")
    return agent if isinstance(agent, str) else agent.name


def _id_of(item: int | Item) -> int:
    if isinstance(item, Item):
        return item.id
    try:
        return operator.index(item)
    except TypeError:
        raise TypeError(f"expected an item, such as turn.items[0], not {item!r}") from None


class Commander(abc.ABC):
    """A method for each command, which a Turn inherits."""

    @abc.abstractmethod
    def send(self, command: Command) -> None: ...

    def move(self, location: Sequence[float]) -> None:
        """Runs in a straight line, sliding along walls."""
        self.send(Move(to_vec3(location)))

    def go_to(self, goal: str | Place | Sequence[float]) -> None:
        """Walks the shortest path to a place, a cell or a location."""
        if isinstance(goal, Place):
            goal = goal.name
        self.send(GoTo(goal if isinstance(goal, str) else to_vec3(goal)))

    def follow(self, agent: str | Body, distance: float = CELL_SIZE) -> None:
        self.send(Follow(name_of(agent), int(distance)))

    def stop(self) -> None:
        self.send(Stop())

    def turn_to(self, target: str | Body | Sequence[float] | float) -> None:
        """Faces an agent in sight, a location or a yaw."""
        if isinstance(target, (str, Body)):
            self.send(TurnTo(name_of(target)))
        elif isinstance(target, (int, float, numbers.Real)):
            self.send(TurnTo(round(target) % FULL_TURN))
        else:
            self.send(TurnTo(to_vec3(target)))

    def pick_up(self, item: int | Item) -> None:
        self.send(PickUp(_id_of(item)))

    def drop(self, item: int | Item) -> None:
        self.send(Drop(_id_of(item)))

    def give(self, item: int | Item, to: str | Body) -> None:
        self.send(Give(_id_of(item), name_of(to)))

    def show(self, **attributes: Any) -> None:
        """Changes what others can tell by looking, as in show(expression="joy")."""
        self.send(Show(to_attributes(attributes)))

    def act(self, name: str, target: str | Body = "", /, **attributes: Any) -> None:
        """A named deed that onlookers see, and that a world's rules may heed."""
        self.send(Act(str(name), name_of(target), to_attributes(attributes)))

    def say(self, text: str) -> None:
        self.send(Say(str(text)))
