#include "hamlet/client/hamlet.h"

class Porter : public hamlet::Bot {
  void think(hamlet::Turn& turn) override {
    for (const hamlet::Heard& line : turn.heard()) {
      if (line.text.starts_with("fetch ")) wanted_.push_back(line.text.substr(6));
    }
    if (!wanted_.empty() && !turn.moving()) deliver(turn, wanted_.front());
  }

  // Takes one step of the first plan whose context holds.
  void deliver(hamlet::Turn& turn, const std::string& kind) {
    for (const hamlet::Item& item : turn.carried()) {
      if (item.kind != kind) continue;
      if (turn.place() != "desk") return turn.go_to("desk");
      turn.give(item.id, "Customer");
      wanted_.erase(wanted_.begin());
      return;
    }
    // Your part: plans for a thing in turn.items(), and for searching turn.world().places.
    // Also heed "forget", above.
  }

  std::vector<std::string> wanted_;
};

int main(int argc, char** argv) {
  Porter bot;
  return hamlet::bot_main(bot, argc, argv);
}
