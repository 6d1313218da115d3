import hamlet


class Artist(hamlet.Bot):
    joy = anger = mood = 0.0
    shown = ""

    def think(self, turn: hamlet.Turn) -> None:
        self.joy *= 0.85
        self.anger *= 0.85
        self.mood *= 0.98
        for line in turn.heard:
            action = line.chat.subject if line.chat.kind is hamlet.ChatKind.ACTION else ""
            if action == "PRAISE":
                self.joy = 1
                self.mood += 0.3
            elif action == "INSULT":
                self.anger = 1
                self.mood -= 0.3
            elif line.chat.kind is hamlet.ChatKind.PROPOSAL:
                if self.mood > 0:
                    turn.accept(line)
                else:
                    turn.reject(line)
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
