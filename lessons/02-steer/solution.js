import * as hamlet from "hamlet-client";

class Companion {
  /** @param {hamlet.Turn} turn */
  think(turn) {
    const guide = turn.sees("Guide");
    if (!guide) return;
    const gap = 450;
    const away = turn.me.location.minus(guide.location);
    const length = turn.me.location.distance(guide.location);
    turn.move(guide.location.plus(length > 0 ? away.times(gap / length) : [gap, 0, 0]));
  }
}

hamlet.botMain(new Companion());
