"""Empties the vaults in turn. Of two mates, the first by name holds the doors, and the other
carries. The carrier says "hold north" or "hold south", as miner.asl does."""

from collections.abc import Iterator
from typing import Optional

import hamlet

PATIENCE = 40  # ticks at a shut door


class Miner(hamlet.Bot):
    turn: hamlet.Turn

    def __init__(self) -> None:
        self.plan: Optional[Iterator[None]] = None

    def think(self, turn: hamlet.Turn) -> None:
        self.turn = turn
        mate = str(turn.percepts.get("mate", ""))
        if mate and mate < turn.me.name:
            self.plan = self.plan or self.carry(mate)
            next(self.plan)
        for line in turn.heard:
            if line.speaker == mate and line.chat.body in ("hold north", "hold south"):
                turn.go_to(line.chat.body.removeprefix("hold ") + "_plate")

    # Each `yield` waits for the next tick.
    def carry(self, mate: str) -> Iterator[None]:
        vault, other = self.turn.random.pick([("north", "south"), ("south", "north")])
        while True:
            self.turn.say_to(mate, f"hold {vault}")
            yield from self.walk_to(f"{vault}_porch")
            for _ in range(PATIENCE):
                if self.turn.percepts.get(f"open.{vault}"):
                    yield from self.walk_to(f"{vault}_vault")
                    yield from self.fill_hands()
                    yield from self.walk_to(f"{vault}_porch")
                    break
                yield
            vault, other = other, vault
            if self.turn.carried:
                self.turn.say_to(mate, f"hold {vault}")
                yield from self.walk_to("depot")

    def walk_to(self, place: str) -> Iterator[None]:
        self.turn.go_to(place)
        yield
        while self.turn.moving:
            yield

    def fill_hands(self) -> Iterator[None]:
        while self.turn.items and len(self.turn.carried) != self.turn.percepts["hands"]:
            here = self.turn.me.location
            gold = min(self.turn.items, key=lambda item: here.distance(item.location))
            if here.distance(gold.location) < hamlet.CELL_SIZE:
                self.turn.pick_up(gold.id)
            else:
                self.turn.go_to(gold.location)
            yield


hamlet.bot_main(Miner())
