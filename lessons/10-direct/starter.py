import hamlet


def stands_in(turn: hamlet.Turn, actor: str, where: str) -> bool:
    body = turn.sees(actor)
    return body is not None and any(
        place.name == where and place.contains(body.location) for place in turn.world.places)


class Director(hamlet.Bot):
    scene = ""
    next_beat = 0

    def think(self, turn: hamlet.Turn) -> None:
        action = ""  # The one that is heard in this tick, if any.
        for line in turn.heard:
            if line.text.startswith("the scene is "):
                self.scene = line.text.split()[-1]
            if line.chat.kind is hamlet.ChatKind.ACTION:
                action = line.chat.subject
        if self.beat(0, self.scene != ""):
            turn.say_to("Romeo", "go to " + self.scene)
            turn.say_to("Juliet", "go to " + self.scene)
        if self.beat(1, all(stands_in(turn, name, self.scene) for name in ("Romeo", "Juliet"))):
            turn.say_to("Romeo", "compliment juliet")
        if self.beat(2, action == "COMPLIMENT"):
            turn.say_to("Tybalt", "go to " + self.scene)
        # Your part: the rest of the story.

    def beat(self, number: int, condition: bool) -> bool:
        """True once: when that beat is the next, and its condition holds."""
        if number != self.next_beat or not condition:
            return False
        self.next_beat += 1
        return True


hamlet.bot_main(Director())
