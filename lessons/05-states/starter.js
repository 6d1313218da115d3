import * as hamlet from "hamlet-client";

class Guard {
  state = "patrol";
  since = 0;

  /** @param {hamlet.Turn} turn */
  think(turn) {
    for (const line of turn.heard) {
      // Your part: the transitions. This one only takes note.
      if (line.text === "all clear") this.enter(turn, "patrol", line.text);
    }
    if (this.state === "patrol" && !turn.moving) turn.goTo(turn.place === "west" ? "east" : "west");
  }

  enter(turn, state, reason) {
    turn.report.transition(this.state, state, reason);
    this.state = state;
    this.since = turn.seconds;
  }
}

hamlet.botMain(new Guard());
