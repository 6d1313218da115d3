#include <map>

#include "hamlet/client/hamlet.h"
#include "hamlet/proto/text.h"

class Seeker : public hamlet::Bot {
  void think(hamlet::Turn& turn) override {
    const std::vector<hamlet::Place>& rooms = turn.world().places;
    if (!turn.moving() && visited_ < rooms.size()) turn.go_to(rooms[visited_++].name);
    for (const hamlet::Body& body : turn.agents()) {
      for (const hamlet::Place& room : rooms) {
        if (room.contains(body.location)) room_of_[hamlet::lower(body.name)] = room.name;
      }
    }
    for (const hamlet::Heard& line : turn.heard()) {
      if (!line.text.starts_with("where is ")) continue;
      const std::string name = line.text.substr(9);
      turn.say(room_of_.contains(name) ? room_of_[name] : "no idea");
    }
  }

  std::size_t visited_ = 0;
  std::map<std::string, std::string> room_of_;
};

int main(int argc, char** argv) {
  Seeker bot;
  return hamlet::bot_main(bot, argc, argv);
}
