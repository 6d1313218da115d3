#include <set>

#include "hamlet/client/hamlet.h"

class Relay : public hamlet::Bot {
  void think(hamlet::Turn& turn) override {
    if (turn.tick() == 1) turn.say("here");
    for (const hamlet::Heard& line : turn.heard()) {
      if (line.text == "here") mates_.insert(line.from);
      // Your part: pass each code on, once.
    }
    if (turn.tick() == 4) {
      // Your part: all three go to the same post. Your own name is turn.self().name.
      turn.go_to("post1");
    }
  }

  std::set<std::string> mates_;
};

int main(int argc, char** argv) {
  Relay bot;
  return hamlet::bot_main(bot, argc, argv);
}
