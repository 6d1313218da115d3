#include "hamlet/client/hamlet.h"

// Roams from place to place, greets whoever it meets, and accepts every proposal.
class Greeter : public hamlet::Bot {
  void think(hamlet::Turn& turn) override {
    const auto& places = turn.world().places;
    if (!turn.moving() && !places.empty()) turn.go_to(turn.random().pick(places).name);
    for (const hamlet::Body& other : turn.agents()) {
      const bool stranger = turn.memory().find(other.name)->first_seen == turn.tick();
      if (stranger) turn.say_to(other.name, "Hello! :-)");
    }
    for (const hamlet::Heard& line : turn.heard()) {
      if (line.for_me && line.chat.kind == hamlet::ChatKind::kProposal) turn.accept(line);
    }
  }
};

int main(int argc, char** argv) {
  Greeter bot;
  return hamlet::bot_main(bot, argc, argv);
}
