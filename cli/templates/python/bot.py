"""Your bot. think() is called four times a second of world time, and must return.
Hamlet's docs/guides/bots.md lists all that a turn holds and does."""

import hamlet


class MyBot(hamlet.Bot):
    def think(self, turn: hamlet.Turn) -> None:
        if not turn.moving and turn.world.places:
            place = turn.random.pick(turn.world.places).name
            if place != turn.place:
                turn.say(f"I am off to the {place}.")
                turn.go_to(place)
        for other in turn.agents:
            if turn.memory[other.name].first_seen == turn.tick:
                turn.say_to(other.name, "Hello! :-)")


hamlet.bot_main(MyBot())
