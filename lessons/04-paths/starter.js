import * as hamlet from "hamlet-client";

/** The cells to walk through, without the start and with the goal. */
function findPath(map, start, goal) {
  // Your part: this heads straight for the goal, walls or not. A cell is new hamlet.Cell(x, y, z),
  // map.isOpen(cell) is false for a wall, and map.indexOf(cell) makes a key for a Map.
  return [goal];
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
