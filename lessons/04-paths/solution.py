import heapq

import hamlet
from hamlet import Cell


def find_path(map: hamlet.Grid, start: Cell, goal: Cell) -> list[Cell]:
    """The cells to walk through, without the start and with the goal."""
    queue = [(0, start)]
    cost = {start: 0}
    came_from: dict[Cell, Cell] = {}
    while queue and queue[0][1] != goal:
        _, cell = heapq.heappop(queue)
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            near = Cell(cell.x + dx, cell.y + dy, cell.z)
            if map.is_open(near) and (near not in cost or cost[cell] + 1 < cost[near]):
                cost[near], came_from[near] = cost[cell] + 1, cell
                estimate = abs(goal.x - near.x) + abs(goal.y - near.y)
                heapq.heappush(queue, (cost[near] + estimate, near))
    path: list[Cell] = []
    while goal in came_from:
        path.insert(0, goal)
        goal = came_from[goal]
    return path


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
