#include <set>

#include "hamlet/client/hamlet.h"

class Relay : public hamlet::Bot {
  void think(hamlet::Turn& turn) override {
    if (turn.tick() == 1) turn.say("here");
    for (const hamlet::Heard& line : turn.heard()) {
      if (line.text == "here") mates_.insert(line.from);
      if (line.text.starts_with("code ") && passed_.insert(line.text).second) turn.say(line.text);
    }
    if (turn.tick() == 4) {
      int post = 1;
      for (const std::string& mate : mates_) post += mate < turn.self().name ? 1 : 0;
      turn.go_to("post" + std::to_string(post));
    }
  }

  std::set<std::string> mates_;
  std::set<std::string> passed_;
};

int main(int argc, char** argv) {
  Relay bot;
  return hamlet::bot_main(bot, argc, argv);
}
