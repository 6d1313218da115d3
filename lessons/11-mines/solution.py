import hamlet


class Miner(hamlet.Bot):
    def think(self, turn: hamlet.Turn) -> None:
        mate = str(turn.percepts.get("mate", ""))
        if turn.moving or not mate:
            return
        if turn.me.name < mate:
            turn.go_to("north_plate")
        elif len(turn.carried) == turn.percepts["hands"]:
            turn.go_to("depot")
        elif turn.place != "north_vault":
            turn.go_to("north_vault" if turn.percepts.get("open.north") else "north_porch")
        elif turn.items:
            gold = turn.items[0]
            if turn.me.location.distance(gold.location) < hamlet.CELL_SIZE:
                turn.pick_up(gold.id)
            else:
                turn.go_to(gold.location)


hamlet.bot_main(Miner())
