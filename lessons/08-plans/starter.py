import hamlet


class Porter(hamlet.Bot):
    def __init__(self) -> None:
        self.wanted: list[str] = []

    def think(self, turn: hamlet.Turn) -> None:
        for line in turn.heard:
            order, _, kind = line.text.partition(" ")
            if order == "fetch":
                self.wanted.append(kind)
        if self.wanted and not turn.moving:
            self.deliver(turn, self.wanted[0])

    def deliver(self, turn: hamlet.Turn, kind: str) -> None:
        """Takes one step of the first plan whose context holds."""
        held = [item for item in turn.carried if item.kind == kind]
        if held and turn.place == "desk":
            turn.give(held[0], "Customer")
            self.wanted.remove(kind)
        elif held:
            turn.go_to("desk")
        # Your part: plans for a thing in turn.items, and for searching turn.world.places.
        # Also heed "forget", above.


hamlet.bot_main(Porter())
