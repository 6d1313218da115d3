import hamlet


class Artist(hamlet.Bot):
    joy = anger = mood = 0.0
    shown = ""

    def think(self, turn: hamlet.Turn) -> None:
        # Your part: let emotions and mood decay, feel insults, and answer by your mood.
        for line in turn.heard:
            action = line.chat.subject if line.chat.kind is hamlet.ChatKind.ACTION else ""
            if action == "PRAISE":
                self.joy = 1
            elif line.chat.kind is hamlet.ChatKind.PROPOSAL:
                turn.accept(line)
        expression = "joy" if self.joy > self.anger else "anger"
        if max(self.joy, self.anger) < 0.1:
            expression = "calm"
        if expression != self.shown:
            turn.show(expression=expression)
        self.shown = expression
        turn.report.level("emotion", "joy", self.joy)
        turn.report.level("emotion", "anger", self.anger)
        turn.report.level("mood", "pleasure", self.mood)


hamlet.bot_main(Artist())
