import hamlet


class Companion(hamlet.Bot):
    def think(self, turn: hamlet.Turn) -> None:
        guide = turn.sees("Guide")
        if guide is None:
            return
        # Your part: this runs to where the Guide stood at the start, and stays there.
        # Locations have + and -, * and / by a number, and a.distance(b).
        if turn.tick == 1:
            turn.move(guide.location)


hamlet.bot_main(Companion())
