import * as hamlet from "hamlet-client";

class Relay {
  mates = new Set();

  /** @param {hamlet.Turn} turn */
  think(turn) {
    if (turn.tick === 1) turn.say("here");
    for (const line of turn.heard) {
      if (line.text === "here") this.mates.add(line.speaker);
      // Your part: pass each code on, once.
    }
    if (turn.tick === 4) {
      // Your part: all three go to the same post. Your own name is turn.me.name.
      turn.goTo("post1");
    }
  }
}

hamlet.botMain(new Relay());
