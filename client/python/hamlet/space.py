"""Locations, cells and the map."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Sequence

if TYPE_CHECKING:
    from .messages import Event

TICKS_PER_SECOND = 4
CELL_SIZE = 200
"""Units, of about a centimetre each, along a cell's side."""
FULL_TURN = 65536
"""Yaw 0 faces +x, and a quarter turn faces +y."""
_KINDS = frozenset(".#~H>v<^")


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


class Grid:
    """The map. All that lies outside it counts as wall."""

    def __init__(self, size: Cell = Cell(), cells: str = "") -> None:
        self.size = size
        self._cells = cells
        self._changes: dict[int, str] = {}
        """What `_cells` lacks, so that a change copies nothing."""

    @property
    def cells(self) -> str:
        """A character a cell: row by row, then layer by layer. '#' is wall. The text is made anew
        after a change, so kind_at() is quicker for a few cells."""
        if self._changes:
            cells = bytearray(self._cells, "ascii")
            for index, kind in self._changes.items():
                cells[index] = ord(kind)
            self._cells, self._changes = cells.decode("ascii"), {}
        return self._cells

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Grid) and (self.size, self.cells) == (other.size, other.cells)

    def __hash__(self) -> int:
        return hash((self.size, self.cells))

    def __repr__(self) -> str:
        return f"Grid(size={self.size!r})"

    def __copy__(self) -> Grid:
        return Grid(self.size, self.cells)

    def contains(self, cell: Cell) -> bool:
        size = self.size
        return 0 <= cell.x < size.x and 0 <= cell.y < size.y and 0 <= cell.z < size.z

    def index_of(self, cell: Cell) -> int:
        return (cell.z * self.size.y + cell.y) * self.size.x + cell.x

    def is_open(self, cell: Cell) -> bool:
        return self.kind_at(cell) != "#"

    def kind_at(self, cell: Cell) -> str:
        """The cell's character."""
        if not self.contains(cell):
            return "#"
        index = self.index_of(cell)
        return self._changes.get(index) or self._cells[index]

    def follow(self, event: Event) -> bool:
        """Takes in a `cell` event. False if it only repeats what the map holds."""
        at = event.attributes.get("cell")
        if (event.kind != "cell" or event.actor or event.detail not in _KINDS
                or not isinstance(at, list) or len(at) != 3 or not self.contains(Cell(*at))):
            return True
        is_news = self.kind_at(Cell(*at)) != event.detail
        if is_news:
            self._changes[self.index_of(Cell(*at))] = event.detail
        return is_news


@dataclass(frozen=True)
class Place:
    """A named box of cells, both corners included. Going to it leads to `spot`."""

    name: str
    low: Cell
    high: Cell
    spot: Cell

    def contains(self, location: Vec3) -> bool:
        return all(low <= at <= high for low, at, high in zip(self.low, location.cell, self.high))
