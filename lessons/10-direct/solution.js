import * as hamlet from "hamlet-client";

function standsIn(turn, actor, where) {
  const body = turn.sees(actor);
  return turn.world.places.some(
    (place) => body && place.name === where && place.contains(body.location),
  );
}

class Director {
  scene = "";
  nextBeat = 0;

  /** @param {hamlet.Turn} turn */
  think(turn) {
    let action = ""; // The one that is heard in this tick, if any.
    for (const line of turn.heard) {
      if (line.text.startsWith("the scene is ")) this.scene = line.text.split(" ").at(-1);
      if (line.chat.kind === "action") action = line.chat.subject;
    }
    if (this.beat(0, this.scene !== "")) {
      turn.sayTo("Romeo", "go to " + this.scene);
      turn.sayTo("Juliet", "go to " + this.scene);
    }
    const haveMet = standsIn(turn, "Romeo", this.scene) && standsIn(turn, "Juliet", this.scene);
    if (this.beat(1, haveMet)) turn.sayTo("Romeo", "compliment juliet");
    if (this.beat(2, action === "COMPLIMENT")) turn.sayTo("Tybalt", "go to " + this.scene);
    if (this.beat(3, standsIn(turn, "Tybalt", this.scene))) turn.sayTo("Tybalt", "insult romeo");
    if (this.beat(4, action === "INSULT")) turn.sayTo("Juliet", "slap tybalt");
    if (this.beat(5, action === "SLAP")) turn.sayTo("Tybalt", "go to wings");
    if (this.beat(6, standsIn(turn, "Tybalt", "wings"))) turn.sayTo("Juliet", "kiss romeo");
  }

  /** True once: when that beat is the next, and its condition holds. */
  beat(number, condition) {
    if (number !== this.nextBeat || !condition) return false;
    this.nextBeat++;
    return true;
  }
}

hamlet.botMain(new Director());
