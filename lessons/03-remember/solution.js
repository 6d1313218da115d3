import * as hamlet from "hamlet-client";

class Seeker {
  visited = 0;
  roomOf = new Map();

  /** @param {hamlet.Turn} turn */
  think(turn) {
    const rooms = turn.world.places;
    if (!turn.moving && this.visited < rooms.length) turn.goTo(rooms[this.visited++].name);
    for (const body of turn.agents) {
      const room = rooms.find((place) => place.contains(body.location));
      if (room) this.roomOf.set(body.name.toLowerCase(), room.name);
    }
    for (const line of turn.heard) {
      if (line.text.startsWith("where is ")) {
        turn.say(this.roomOf.get(line.text.split(" ").at(-1)) ?? "no idea");
      }
    }
  }
}

hamlet.botMain(new Seeker());
