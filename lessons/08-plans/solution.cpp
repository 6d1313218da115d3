#include "hamlet/client/hamlet.h"

class Porter : public hamlet::Bot {
  void think(hamlet::Turn& turn) override {
    for (const hamlet::Heard& line : turn.heard()) {
      if (line.text.starts_with("fetch ")) wanted_.push_back(line.text.substr(6));
      if (line.text.starts_with("forget ")) std::erase(wanted_, line.text.substr(7));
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
    for (const hamlet::Item& item : turn.items()) {
      if (item.kind != kind) continue;
      if (hamlet::within(turn.self().location, item.location, hamlet::kCellSize)) {
        return turn.pick_up(item.id);
      }
      return turn.go_to(item.location);
    }
    const std::vector<hamlet::Place>& rooms = turn.world().places;
    turn.go_to(rooms[searches_++ % rooms.size()].name);
  }

  std::vector<std::string> wanted_;
  std::size_t searches_ = 0;
};

int main(int argc, char** argv) {
  Porter bot;
  return hamlet::bot_main(bot, argc, argv);
}
