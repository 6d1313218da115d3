// Your bot. think() is called four times a second of world time, and must return.
// Hamlet's docs/guides/bots.md lists what a turn holds and does; javascript.md has its names here.
import * as hamlet from "hamlet-client";

class MyBot {
  /** @param {hamlet.Turn} turn */
  think(turn) {
    if (!turn.moving && turn.world.places.length > 0) {
      const place = turn.random.pick(turn.world.places).name;
      if (place !== turn.place) {
        turn.say(`I am off to the ${place}.`);
        turn.goTo(place);
      }
    }
    for (const other of turn.agents) {
      if (turn.memory.get(other.name)?.firstSeen === turn.tick) turn.sayTo(other, "Hello! :-)");
    }
  }
}

hamlet.botMain(new MyBot());
