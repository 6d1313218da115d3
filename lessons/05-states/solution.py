import hamlet


class Guard(hamlet.Bot):
    state = "patrol"
    since = 0.0

    def think(self, turn: hamlet.Turn) -> None:
        for line in turn.heard:
            if self.state == "patrol" and line.text.startswith("alarm at "):
                self.enter(turn, "alarm", line.text)
                turn.go_to(line.text.split()[-1])
            elif self.state == "patrol" and line.text == "take a break":
                self.enter(turn, "rest", line.text)
                turn.go_to("hut")
            elif self.state == "alarm" and line.text == "all clear":
                self.enter(turn, "patrol", line.text)
        if self.state == "rest" and turn.seconds - self.since >= 20:
            self.enter(turn, "patrol", "rested")
        if self.state == "patrol" and not turn.moving:
            turn.go_to("east" if turn.place == "west" else "west")

    def enter(self, turn: hamlet.Turn, state: str, reason: str) -> None:
        turn.report.transition(self.state, state, reason)
        self.state, self.since = state, turn.seconds


hamlet.bot_main(Guard())
