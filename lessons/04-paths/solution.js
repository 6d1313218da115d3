import * as hamlet from "hamlet-client";

/** The cells to walk through, without the start and with the goal. */
function findPath(map, start, goal) {
  const estimate = (cell) => Math.abs(goal.x - cell.x) + Math.abs(goal.y - cell.y);
  const queue = [{ cell: start, path: [] }];
  const cost = new Map([[map.indexOf(start), 0]]);
  while (queue.length > 0) {
    queue.sort((a, b) => a.path.length + estimate(a.cell) - b.path.length - estimate(b.cell));
    const { cell, path } = queue.shift();
    if (estimate(cell) === 0) return path;
    for (const [dx, dy] of [
      [1, 0],
      [-1, 0],
      [0, 1],
      [0, -1],
    ]) {
      const near = new hamlet.Cell(cell.x + dx, cell.y + dy, cell.z);
      if (map.isOpen(near) && path.length + 1 < (cost.get(map.indexOf(near)) ?? Infinity)) {
        cost.set(map.indexOf(near), path.length + 1);
        queue.push({ cell: near, path: [...path, near] });
      }
    }
  }
  return [];
}

class Pathfinder {
  path = [];

  /** @param {hamlet.Turn} turn */
  think(turn) {
    for (const line of turn.heard) {
      const place = turn.world.places.find(({ name }) => line.text === "go to " + name);
      if (place) this.path = findPath(turn.world.map, turn.me.location.cell, place.spot);
    }
    if (!turn.moving && this.path.length > 0) turn.move(this.path.shift().centre);
  }
}

hamlet.botMain(new Pathfinder());
