import hamlet


class Host(hamlet.Bot):
    def think(self, turn: hamlet.Turn) -> None:
        if turn.tick == 1:
            for other in turn.agents:
                turn.propose(other.name, "picnic")
        for proposal in turn.proposals.settled:
            if proposal.answer is hamlet.Answer.ACCEPTED:
                turn.perform(proposal.to, "INVITE")
            if proposal.answer is hamlet.Answer.IGNORED:
                turn.propose(proposal.to, "picnic")


hamlet.bot_main(Host())
