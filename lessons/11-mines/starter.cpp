#include "hamlet/client/hamlet.h"

class Miner : public hamlet::Bot {
  void think(hamlet::Turn& turn) override {
    // Both of you run this, and both end up in front of a shut door. Compare turn.self().name with
    // hamlet::text_attribute(percepts, "mate") to settle who goes to "north_plate".
    const hamlet::Attributes& percepts = turn.batch().percepts;
    if (turn.moving()) return;
    const bool is_open = hamlet::find_attribute<bool>(percepts, "open.north") != nullptr;
    turn.go_to(is_open ? "north_vault" : "north_porch");
    // Gold in sight is in turn.items(). Walk to its location, and turn.pick_up(its id).
  }
};

int main(int argc, char** argv) {
  Miner bot;
  return hamlet::bot_main(bot, argc, argv);
}
