import * as hamlet from "hamlet-client";

class Host {
  /** @param {hamlet.Turn} turn */
  think(turn) {
    if (turn.tick === 1) {
      for (const other of turn.agents) turn.propose(other.name, "picnic");
    }
    for (const proposal of turn.proposals.settled) {
      // Your part: the answer is "accepted", "rejected" or "ignored".
      if (proposal.answer === "accepted") turn.sayTo(proposal.to, "Lovely!");
    }
  }
}

hamlet.botMain(new Host());
