"""Locations, cells and places."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple, Sequence

TICKS_PER_SECOND = 4
CELL_SIZE = 200
"""Units, of about a centimetre each, along a cell's side."""
FULL_TURN = 65536
"""Yaw 0 faces +x, and a quarter turn faces +y."""


class Vec3(NamedTuple):
    """A location in units, or a velocity in units a second."""

    x: int = 0
    y: int = 0
    z: int = 0

    def __add__(self, other: Sequence[float]) -> Vec3:  # type: ignore[override]
        step = to_vec3(other)
        return Vec3(self.x + step.x, self.y + step.y, self.z + step.z)

    def __sub__(self, other: Sequence[float]) -> Vec3:
        return self + [-part for part in other]

    def __mul__(self, factor: float) -> Vec3:  # type: ignore[override]
        return to_vec3([part * factor for part in self])

    def __rmul__(self, factor: float) -> Vec3:  # type: ignore[override]
        return self * factor

    def __truediv__(self, divisor: float) -> Vec3:
        return to_vec3([part / divisor for part in self])

    def __neg__(self) -> Vec3:
        return self * -1

    def distance(self, other: Sequence[float]) -> int:
        """Rounded down."""
        return math.isqrt(sum(part * part for part in self - other))

    @property
    def cell(self) -> Cell:
        return Cell(self.x // CELL_SIZE, self.y // CELL_SIZE, self.z // CELL_SIZE)


class Cell(NamedTuple):
    """A column, a row (from the top) and a layer (from the ground)."""

    x: int = 0
    y: int = 0
    z: int = 0

    @property
    def centre(self) -> Vec3:
        return Vec3(*(index * CELL_SIZE + CELL_SIZE // 2 for index in self))


def to_vec3(location: Sequence[float]) -> Vec3:
    """Takes any two or three numbers as units, and a Cell as its centre."""
    if isinstance(location, Cell):
        return location.centre
    try:
        parts = [int(round(part)) for part in location]
    except (TypeError, ValueError, OverflowError):
        parts = []
    if len(parts) not in (2, 3):
        raise TypeError(f"expected a location, such as (x, y) or body.location, not {location!r}")
    return Vec3(*parts)


@dataclass(frozen=True)
class Place:
    """A named box of cells, both corners included. Going to it leads to `spot`."""

    name: str
    low: Cell
    high: Cell
    spot: Cell

    def contains(self, location: Vec3) -> bool:
        return all(low <= at <= high for low, at, high in zip(self.low, location.cell, self.high))
