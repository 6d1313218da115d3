import hamlet


class Guard(hamlet.Bot):
    state = "patrol"
    since = 0.0

    def think(self, turn: hamlet.Turn) -> None:
        for line in turn.heard:
            # Your part: the transitions. This one only takes note.
            if line.text == "all clear":
                self.enter(turn, "patrol", line.text)
        if self.state == "patrol" and not turn.moving:
            turn.go_to("east" if turn.place == "west" else "west")

    def enter(self, turn: hamlet.Turn, state: str, reason: str) -> None:
        turn.report.transition(self.state, state, reason)
        self.state, self.since = state, turn.seconds


hamlet.bot_main(Guard())
