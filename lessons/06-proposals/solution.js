import * as hamlet from "hamlet-client";

class Host {
  /** @param {hamlet.Turn} turn */
  think(turn) {
    if (turn.tick === 1) {
      for (const other of turn.agents) turn.propose(other.name, "picnic");
    }
    for (const proposal of turn.proposals.settled) {
      if (proposal.answer === "accepted") turn.perform(proposal.to, "INVITE");
      if (proposal.answer === "ignored") turn.propose(proposal.to, "picnic");
    }
  }
}

hamlet.botMain(new Host());
