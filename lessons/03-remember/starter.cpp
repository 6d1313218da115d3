#include <map>

#include "hamlet/client/hamlet.h"
#include "hamlet/proto/text.h"

class Seeker : public hamlet::Bot {
  void think(hamlet::Turn& turn) override {
    const std::vector<hamlet::Place>& rooms = turn.world().places;
    // Your part: visit every room, and fill room_of_ from turn.agents().
    // hamlet::lower(name) gives a name in lower case.
    if (turn.tick() == 1) turn.go_to(rooms[0].name);
    for (const hamlet::Heard& line : turn.heard()) {
      if (!line.text.starts_with("where is ")) continue;
      const std::string name = line.text.substr(9);
      turn.say(room_of_.contains(name) ? room_of_[name] : "no idea");
    }
  }

  std::map<std::string, std::string> room_of_;
};

int main(int argc, char** argv) {
  Seeker bot;
  return hamlet::bot_main(bot, argc, argv);
}
