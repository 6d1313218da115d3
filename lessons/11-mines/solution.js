import * as hamlet from "hamlet-client";

class Miner {
  /** @param {hamlet.Turn} turn */
  think(turn) {
    const { mate, hands } = turn.percepts;
    if (turn.moving || !mate) return;
    if (turn.me.name < mate) {
      turn.goTo("north_plate");
    } else if (turn.carried.length === hands) {
      turn.goTo("depot");
    } else if (turn.place !== "north_vault") {
      turn.goTo(turn.percepts["open.north"] ? "north_vault" : "north_porch");
    } else if (turn.items.length > 0) {
      const [gold] = turn.items;
      if (turn.me.location.distance(gold.location) < hamlet.CELL_SIZE) turn.pickUp(gold.id);
      else turn.goTo(gold.location);
    }
  }
}

hamlet.botMain(new Miner());
