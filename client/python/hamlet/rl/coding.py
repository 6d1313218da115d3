"""Turns batches into arrays, and numbers into commands."""

from __future__ import annotations

import operator
from typing import Sequence

import numpy as np
import numpy.typing as npt

from ..chat import lower
from ..commands import Act, Command, Drop, Move, PickUp, Stop
from ..messages import Batch, Welcome
from ..space import Cell

Observation = npt.NDArray[np.float32]

_STAIRS = "><v^"
_TERRAIN = {"wall": "#", "air": "~", "climb": "H" + _STAIRS}
_STEPS = {"north": (0, -1, 0), "east": (1, 0, 0), "south": (0, 1, 0), "west": (-1, 0, 0),
          "up": (0, 0, 1), "down": (0, 0, -1)}


class GridCoding:
    """The cells round an agent, on its layer and with north at the top, as planes of 0 and 1.

    Each of `item_kinds` and of `places` gets a plane of its own, and each of `acts` an action.
    Subclass it to see or do more.
    """

    def __init__(self, radius: int = 5, item_kinds: Sequence[str] = (), places: Sequence[str] = (),
                 acts: Sequence[str] = ()) -> None:
        if radius < 0:
            raise ValueError("the radius must be 0 or more")
        self.radius = radius
        self.planes = [*_TERRAIN, "agent", "item", "carrying",
                       *(f"item.{lower(kind)}" for kind in item_kinds),
                       *(f"place.{lower(place)}" for place in places)]
        self.actions = ["wait", *_STEPS, "pick_up", "drop", *(f"act.{act}" for act in acts)]

    @property
    def shape(self) -> tuple[int, int, int]:
        return len(self.planes), 2 * self.radius + 1, 2 * self.radius + 1

    def observe(self, welcome: Welcome, batch: Batch) -> Observation:
        view = np.zeros(self.shape, np.float32)
        planes = dict(zip(self.planes, view))
        here = batch.me.location.cell
        left, top = here.x - self.radius, here.y - self.radius

        def paint(plane: str, low: Cell, high: Cell) -> None:
            if plane in planes and low.z <= here.z <= high.z:
                planes[plane][max(low.y - top, 0):max(high.y - top + 1, 0),
                              max(low.x - left, 0):max(high.x - left + 1, 0)] = 1

        side = range(self.shape[1])
        kinds = np.array([[welcome.map.kind_at(Cell(left + x, top + y, here.z)) for x in side]
                          for y in side])
        for plane, characters in _TERRAIN.items():
            planes[plane][:] = np.isin(kinds, list(characters))
        for body in batch.agents:
            paint("agent", body.location.cell, body.location.cell)
        for item in batch.items:
            for plane in ("item", f"item.{lower(item.kind)}"):
                paint(plane, item.location.cell, item.location.cell)
        for place in welcome.places:
            paint(f"place.{lower(place.name)}", place.low, place.high)
        planes["carrying"][:] = bool(batch.carried)
        return view

    def commands(self, action: int, welcome: Welcome, batch: Batch) -> list[Command]:
        if not 0 <= operator.index(action) < len(self.actions):
            raise ValueError(f"an action is from 0 to {len(self.actions) - 1}, not {action}")
        name, location = self.actions[action], batch.me.location
        if name in _STEPS:
            here = location.cell
            goal = Cell(*map(operator.add, here, _STEPS[name]))
            # Stairs lead over the cell beyond them, which may be wall on this layer.
            may_go = welcome.map.is_open(goal) or welcome.map.kind_at(here) in _STAIRS
            return [Move((goal if may_go else here).centre)]
        if name == "pick_up" and batch.items:
            return [PickUp(min(batch.items, key=lambda item: location.distance(item.location)).id)]
        if name == "drop" and batch.carried:
            return [Drop(batch.carried[0].id)]
        return [Act(name.removeprefix("act.")) if name.startswith("act.") else Stop()]

    def picture(self, view: Observation) -> str:
        """The observation as text, with `@` for the agent."""
        marks = np.full(self.shape[1:], ".")
        for mark, plane in zip("#~HA*", view):
            marks[plane > 0] = mark
        marks[self.radius, self.radius] = "@"
        return "".join("".join(row) + "\n" for row in marks)
