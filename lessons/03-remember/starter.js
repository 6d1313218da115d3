import * as hamlet from "hamlet-client";

class Seeker {
  roomOf = new Map();

  /** @param {hamlet.Turn} turn */
  think(turn) {
    const rooms = turn.world.places;
    // Your part: visit every room, and fill this.roomOf from turn.agents.
    if (turn.tick === 1) turn.goTo(rooms[0].name);
    for (const line of turn.heard) {
      if (line.text.startsWith("where is ")) {
        turn.say(this.roomOf.get(line.text.split(" ").at(-1)) ?? "no idea");
      }
    }
  }
}

hamlet.botMain(new Seeker());
