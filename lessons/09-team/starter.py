import hamlet


class Relay(hamlet.Bot):
    def __init__(self) -> None:
        self.mates: set[str] = set()

    def think(self, turn: hamlet.Turn) -> None:
        if turn.tick == 1:
            turn.say("here")
        for line in turn.heard:
            if line.text == "here":
                self.mates.add(line.speaker)
            # Your part: pass each code on, once.
        if turn.tick == 4:
            # Your part: all three go to the same post. Your own name is turn.me.name.
            turn.go_to("post1")


hamlet.bot_main(Relay())
