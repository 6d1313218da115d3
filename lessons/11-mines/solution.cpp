#include "hamlet/client/hamlet.h"

class Miner : public hamlet::Bot {
  void think(hamlet::Turn& turn) override {
    const hamlet::Attributes& percepts = turn.batch().percepts;
    const std::string_view mate = hamlet::text_attribute(percepts, "mate");
    if (turn.moving() || mate.empty()) return;
    const bool is_open = hamlet::find_attribute<bool>(percepts, "open.north") != nullptr;
    if (turn.self().name < mate) {
      turn.go_to("north_plate");
    } else if (turn.carried().size() == 3) {
      turn.go_to("depot");
    } else if (turn.place() != "north_vault") {
      turn.go_to(is_open ? "north_vault" : "north_porch");
    } else if (!turn.items().empty()) {
      const hamlet::Item& gold = turn.items().front();
      if (hamlet::within(turn.self().location, gold.location, hamlet::kCellSize)) {
        turn.pick_up(gold.id);
      } else {
        turn.go_to(gold.location);
      }
    }
  }
};

int main(int argc, char** argv) {
  Miner bot;
  return hamlet::bot_main(bot, argc, argv);
}
