import hamlet


class Seeker(hamlet.Bot):
    def __init__(self) -> None:
        self.visited = 0
        self.room_of: dict[str, str] = {}

    def think(self, turn: hamlet.Turn) -> None:
        rooms = turn.world.places
        if not turn.moving and self.visited < len(rooms):
            turn.go_to(rooms[self.visited].name)
            self.visited += 1
        for body in turn.agents:
            for room in rooms:
                if room.contains(body.location):
                    self.room_of[body.name.lower()] = room.name
        for line in turn.heard:
            if line.text.startswith("where is "):
                turn.say(self.room_of.get(line.text.split()[-1], "no idea"))


hamlet.bot_main(Seeker())
