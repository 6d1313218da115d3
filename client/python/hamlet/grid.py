"""The map."""

from __future__ import annotations

from .batch import Event
from .space import Cell

_KINDS = frozenset(".#~H>v<^")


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
