"""Turns batches into arrays, and numbers into commands."""

from __future__ import annotations

import functools
import json
import operator
import os
from typing import Any, Callable, Mapping, Sequence

import numpy as np
import numpy.typing as npt

from .. import native
from ..batch import Batch
from ..chat import lower
from ..commands import Act, Command, Drop, Give, GoTo, Move, PickUp, Say, Stop
from ..errors import InputError
from ..messages import Welcome
from ..space import Vec3
from . import library

Observation = npt.NDArray[np.float32]

_PLANES = ("wall", "air", "climb", "agent", "item", "carrying")
_ACTIONS = ("wait", "north", "east", "south", "west", "up", "down", "pick_up", "drop")
_MARKS = {"wall": "#", "air": "~", "climb": "H", "agent": "A", "teammate": "T", "opponent": "O",
          "item": "*"}
_COMMANDS: dict[str, Callable[..., Command]] = {
    "move": Move, "go_to": GoTo, "stop": Stop, "say": Say, "pick_up": PickUp, "drop": Drop,
    "give": Give, "act": Act}


@functools.lru_cache(maxsize=1024)
def _compiled(radius: int = 0, planes: tuple[str, ...] = _PLANES,
              actions: tuple[str, ...] = _ACTIONS) -> native.Object:
    return native.Object(library.coding_new(
        native.document({"radius": radius, "planes": planes, "actions": actions})))


@functools.lru_cache(maxsize=4096)
def _is_built_in(plane: str = "wall", action: str = "wait") -> bool:
    """False for a name that a subclass has added for itself."""
    try:
        _compiled(0, (plane,), (action,))
    except InputError:
        return False
    return True


def _knowledge(welcome: Welcome, batch: Batch) -> tuple[bytes, bytes]:
    return native.document({
        "size": welcome.map.size,
        "places": [(place.name, place.low, place.high) for place in welcome.places],
        "location": batch.me.location,
        "agents": [(body.name, body.location, body.shown) for body in batch.agents],
        "items": [(item.id, item.kind, item.location) for item in batch.items],
        "carried": [(item.id, item.kind, item.location) for item in batch.carried],
        "percepts": batch.percepts}), native.text(welcome.map.cells)


class GridCoding:
    """The cells round an agent, on its layer and with north at the top, as planes from 0 to 1.

    `planes` and `actions` are names, which docs/guides/learning.md lists. After them, each of
    `item_kinds` and of `places` gets a plane of its own, and each of `acts` an action.
    Subclass it to see or do more.
    """

    def __init__(self, radius: int = 5, item_kinds: Sequence[str] = (), places: Sequence[str] = (),
                 acts: Sequence[str] = (), *, planes: Sequence[str] = _PLANES,
                 actions: Sequence[str] = _ACTIONS) -> None:
        for names in (item_kinds, places, acts, planes, actions):
            if isinstance(names, str):
                raise TypeError(f"expected a list of names, such as [{names!r}]")
        self.radius = operator.index(radius)
        self.planes = [*planes, *(f"item.{lower(kind)}" for kind in item_kinds),
                       *(f"place.{lower(place)}" for place in places)]
        self.actions = [*actions, *(f"act.{act}" for act in acts)]
        _compiled(self.radius, tuple(self.planes), tuple(self.actions))  # For its errors.

    @staticmethod
    def of(world: str | os.PathLike[str], settings: Mapping[str, Any] | None = None) -> GridCoding:
        """The one that the world declares under [learning], or else the default one."""
        return GridCoding(**json.loads(library.coding_of_world(
            native.text(os.fspath(world)), native.document(library.overrides(settings or {})))))

    @property
    def shape(self) -> tuple[int, int, int]:
        return len(self.planes), 2 * self.radius + 1, 2 * self.radius + 1

    def observe(self, welcome: Welcome, batch: Batch) -> Observation:
        view = np.zeros(self.shape, np.float32)
        known = [index for index, name in enumerate(self.planes) if _is_built_in(plane=name)]
        if known:
            part = view[known]
            library.coding_observe(
                _compiled(self.radius, tuple(self.planes[index] for index in known)),
                *_knowledge(welcome, batch), part.ctypes.data, part.size)
            view[known] = part
        return view

    def commands(self, action: int, welcome: Welcome, batch: Batch) -> list[Command]:
        name = self.actions[self.checked(action)]
        if not _is_built_in(action=name):
            return [Stop()]
        kind, *fields = json.loads(
            library.coding_command(_compiled(actions=(name,)), *_knowledge(welcome, batch), 0))
        return [_COMMANDS[kind](*(Vec3(*one) if isinstance(one, list) else one for one in fields))]

    def checked(self, action: int) -> int:
        """The action as a plain number. Raises unless there is such an action."""
        number = operator.index(action)
        if not 0 <= number < len(self.actions):
            raise InputError(f"an action is from 0 to {len(self.actions) - 1}, not {action}")
        return number

    def picture(self, view: Observation) -> str:
        """The observation as text, with `@` for the agent."""
        marks = np.full(self.shape[1:], ".")
        for name, plane in zip(self.planes, view):
            if mark := _MARKS.get(name.partition(".")[0]):
                marks[plane > 0] = mark
        marks[self.radius, self.radius] = "@"
        return "".join("".join(row) + "\n" for row in marks)


def runs_natively(coding: GridCoding) -> bool:
    """Whether the engine can do all of it without calling Python."""
    kind = type(coding)
    return kind.observe is GridCoding.observe and kind.commands is GridCoding.commands
