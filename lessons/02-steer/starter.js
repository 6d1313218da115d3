import * as hamlet from "hamlet-client";

class Companion {
  /** @param {hamlet.Turn} turn */
  think(turn) {
    const guide = turn.sees("Guide");
    if (!guide) return;
    // Your part: this runs to where the Guide stood at the start, and stays there.
    // Locations have a.plus(b), a.minus(b), a.times(number) and a.distance(b).
    if (turn.tick === 1) turn.move(guide.location);
  }
}

hamlet.botMain(new Companion());
