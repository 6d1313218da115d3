import hamlet


class Seeker(hamlet.Bot):
    def __init__(self) -> None:
        self.room_of: dict[str, str] = {}

    def think(self, turn: hamlet.Turn) -> None:
        rooms = turn.world.places
        # Your part: visit every room, and fill self.room_of from turn.agents.
        if turn.tick == 1:
            turn.go_to(rooms[0].name)
        for line in turn.heard:
            if line.text.startswith("where is "):
                turn.say(self.room_of.get(line.text.split()[-1], "no idea"))


hamlet.bot_main(Seeker())
