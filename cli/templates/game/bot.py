"""A bot for this game. think() is called four times a second of world time. It knows nothing of
the key in the cave, nor of the crown, nor of turn.act("PUSH", name): that is left for you."""

import hamlet


class Collector(hamlet.Bot):
    def think(self, turn: hamlet.Turn) -> None:
        here = turn.me.location
        gems = [item for item in turn.items if item.kind == "gem"]
        if len(turn.carried) == 2 or (turn.carried and not gems):
            turn.go_to(f"{turn.percepts['team']}_home")
        elif not gems:
            turn.go_to("meadow")
        else:
            gem = min(gems, key=lambda item: here.distance(item.location))
            if here.distance(gem.location) < hamlet.CELL_SIZE:
                turn.pick_up(gem.id)
            else:
                turn.go_to(gem.location)


hamlet.bot_main(Collector())
