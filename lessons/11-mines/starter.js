import * as hamlet from "hamlet-client";

class Miner {
  /** @param {hamlet.Turn} turn */
  think(turn) {
    // Both of you run this, and both end up in front of a shut door. Compare turn.me.name with
    // turn.percepts.mate to settle who goes to "north_plate".
    if (turn.moving) return;
    turn.goTo(turn.percepts["open.north"] ? "north_vault" : "north_porch");
    // Gold in sight is in turn.items. Walk to its location, and turn.pickUp(its id).
  }
}

hamlet.botMain(new Miner());
