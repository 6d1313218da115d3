import * as hamlet from "hamlet-client";

class Relay {
  mates = new Set();
  passed = new Set();

  /** @param {hamlet.Turn} turn */
  think(turn) {
    if (turn.tick === 1) turn.say("here");
    for (const line of turn.heard) {
      if (line.text === "here") this.mates.add(line.speaker);
      if (line.text.startsWith("code ") && !this.passed.has(line.text)) {
        this.passed.add(line.text);
        turn.say(line.text);
      }
    }
    if (turn.tick === 4) {
      turn.goTo(`post${1 + [...this.mates].filter((mate) => mate < turn.me.name).length}`);
    }
  }
}

hamlet.botMain(new Relay());
