import * as hamlet from "hamlet-client";

class Artist {
  joy = 0;
  anger = 0;
  mood = 0;
  shown = "";

  /** @param {hamlet.Turn} turn */
  think(turn) {
    this.joy *= 0.85;
    this.anger *= 0.85;
    this.mood *= 0.98;
    for (const line of turn.heard) {
      const action = line.chat.kind === "action" ? line.chat.subject : "";
      if (action === "PRAISE") {
        this.joy = 1;
        this.mood += 0.3;
      } else if (action === "INSULT") {
        this.anger = 1;
        this.mood -= 0.3;
      } else if (line.chat.kind === "proposal") {
        if (this.mood > 0) turn.accept(line);
        else turn.reject(line);
      }
    }
    let expression = this.joy > this.anger ? "joy" : "anger";
    if (Math.max(this.joy, this.anger) < 0.1) expression = "calm";
    if (expression !== this.shown) turn.show({ expression });
    this.shown = expression;
    turn.report.level("emotion", "joy", this.joy);
    turn.report.level("emotion", "anger", this.anger);
    turn.report.level("mood", "pleasure", this.mood);
  }
}

hamlet.botMain(new Artist());
