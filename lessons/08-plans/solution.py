import hamlet


class Porter(hamlet.Bot):
    def __init__(self) -> None:
        self.wanted: list[str] = []
        self.searches = 0

    def think(self, turn: hamlet.Turn) -> None:
        for line in turn.heard:
            order, _, kind = line.text.partition(" ")
            if order == "fetch":
                self.wanted.append(kind)
            if order == "forget" and kind in self.wanted:
                self.wanted.remove(kind)
        if self.wanted and not turn.moving:
            self.deliver(turn, self.wanted[0])

    def deliver(self, turn: hamlet.Turn, kind: str) -> None:
        """Takes one step of the first plan whose context holds."""
        held = [item for item in turn.carried if item.kind == kind]
        seen = [item for item in turn.items if item.kind == kind]
        if held and turn.place == "desk":
            turn.give(held[0], "Customer")
            self.wanted.remove(kind)
        elif held:
            turn.go_to("desk")
        elif seen and turn.me.location.distance(seen[0].location) <= hamlet.CELL_SIZE:
            turn.pick_up(seen[0])
        elif seen:
            turn.go_to(seen[0].location)
        else:
            rooms = turn.world.places
            turn.go_to(rooms[self.searches % len(rooms)].name)
            self.searches += 1


hamlet.bot_main(Porter())
