import hamlet


class Miner(hamlet.Bot):
    def think(self, turn: hamlet.Turn) -> None:
        # Both of you run this, and both end up in front of a shut door. Compare turn.me.name with
        # turn.percepts.get("mate") to settle who goes to "north_plate".
        if turn.moving:
            return
        if turn.percepts.get("open.north"):
            turn.go_to("north_vault")
        else:
            turn.go_to("north_porch")
        # Gold in sight is in turn.items. Walk to its location, and turn.pick_up(its id).


hamlet.bot_main(Miner())
