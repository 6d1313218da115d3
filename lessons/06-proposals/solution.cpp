#include "hamlet/client/hamlet.h"

class Host : public hamlet::Bot {
  void think(hamlet::Turn& turn) override {
    if (turn.tick() == 1) {
      for (const hamlet::Body& other : turn.agents()) turn.propose(other.name, "picnic");
    }
    for (const hamlet::SettledProposal& proposal : turn.proposals().settled()) {
      if (proposal.answer == hamlet::Answer::kAccepted) turn.perform(proposal.to, "INVITE");
      if (proposal.answer == hamlet::Answer::kIgnored) turn.propose(proposal.to, "picnic");
    }
  }
};

int main(int argc, char** argv) {
  Host bot;
  return hamlet::bot_main(bot, argc, argv);
}
