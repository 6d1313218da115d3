import * as hamlet from "hamlet-client";

class Guard {
  state = "patrol";
  since = 0;

  /** @param {hamlet.Turn} turn */
  think(turn) {
    for (const line of turn.heard) {
      if (this.state === "patrol" && line.text.startsWith("alarm at ")) {
        this.enter(turn, "alarm", line.text);
        turn.goTo(line.text.split(" ").at(-1));
      } else if (this.state === "patrol" && line.text === "take a break") {
        this.enter(turn, "rest", line.text);
        turn.goTo("hut");
      } else if (this.state === "alarm" && line.text === "all clear") {
        this.enter(turn, "patrol", line.text);
      }
    }
    if (this.state === "rest" && turn.seconds - this.since >= 20)
      this.enter(turn, "patrol", "rested");
    if (this.state === "patrol" && !turn.moving) turn.goTo(turn.place === "west" ? "east" : "west");
  }

  enter(turn, state, reason) {
    turn.report.transition(this.state, state, reason);
    this.state = state;
    this.since = turn.seconds;
  }
}

hamlet.botMain(new Guard());
