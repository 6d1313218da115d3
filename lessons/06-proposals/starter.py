import hamlet


class Host(hamlet.Bot):
    def think(self, turn: hamlet.Turn) -> None:
        if turn.tick == 1:
            for other in turn.agents:
                turn.propose(other.name, "picnic")
        for proposal in turn.proposals.settled:
            # Your part: the answer is hamlet.Answer.ACCEPTED, REJECTED or IGNORED.
            if proposal.answer is hamlet.Answer.ACCEPTED:
                turn.say_to(proposal.to, "Lovely!")


hamlet.bot_main(Host())
