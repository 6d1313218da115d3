import hamlet


class Relay(hamlet.Bot):
    def __init__(self) -> None:
        self.mates: set[str] = set()
        self.passed: set[str] = set()

    def think(self, turn: hamlet.Turn) -> None:
        if turn.tick == 1:
            turn.say("here")
        for line in turn.heard:
            if line.text == "here":
                self.mates.add(line.speaker)
            if line.text.startswith("code ") and line.text not in self.passed:
                self.passed.add(line.text)
                turn.say(line.text)
        if turn.tick == 4:
            turn.go_to(f"post{1 + sum(mate < turn.me.name for mate in self.mates)}")


hamlet.bot_main(Relay())
