import hamlet


class Companion(hamlet.Bot):
    def think(self, turn: hamlet.Turn) -> None:
        guide = turn.sees("Guide")
        if guide is None:
            return
        gap = 450
        away = turn.me.location - guide.location
        length = turn.me.location.distance(guide.location)
        turn.move(guide.location + (away * (gap / length) if length else (gap, 0, 0)))


hamlet.bot_main(Companion())
