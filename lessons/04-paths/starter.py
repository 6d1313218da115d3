import hamlet
from hamlet import Cell


def find_path(map: hamlet.Grid, start: Cell, goal: Cell) -> list[Cell]:
    """The cells to walk through, without the start and with the goal."""
    # Your part: this heads straight for the goal, walls or not. The module heapq makes a queue.
    return [goal]


class Pathfinder(hamlet.Bot):
    def __init__(self) -> None:
        self.path: list[Cell] = []

    def think(self, turn: hamlet.Turn) -> None:
        for line in turn.heard:
            for place in turn.world.places:
                if line.text == "go to " + place.name:
                    self.path = find_path(turn.world.map, turn.me.location.cell, place.spot)
        if not turn.moving and self.path:
            turn.move(self.path.pop(0).centre)


hamlet.bot_main(Pathfinder())
