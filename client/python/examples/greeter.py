import hamlet


class Greeter(hamlet.Bot):
    def think(self, turn: hamlet.Turn) -> None:
        if not turn.moving and turn.world.places:
            turn.go_to(turn.random.pick(turn.world.places).name)
        for other in turn.agents:
            if turn.memory[other.name].first_seen == turn.tick:
                turn.say_to(other.name, "Hello! :-)")
        for line in turn.heard:
            if line.for_me and line.chat.kind is hamlet.ChatKind.PROPOSAL:
                turn.accept(line)


hamlet.bot_main(Greeter())
