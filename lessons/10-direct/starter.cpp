#include "hamlet/client/hamlet.h"

static bool stands_in(const hamlet::Turn& turn, const std::string& actor,
                      const std::string& where) {
  const hamlet::Body* body = turn.sees(actor);
  for (const hamlet::Place& place : turn.world().places) {
    if (place.name == where) return body != nullptr && place.contains(body->location);
  }
  return false;
}

class Director : public hamlet::Bot {
  void think(hamlet::Turn& turn) override {
    std::string action;  // The one that is heard in this tick, if any.
    for (const hamlet::Heard& line : turn.heard()) {
      if (line.text.starts_with("the scene is ")) scene_ = line.text.substr(13);
      if (line.chat.kind == hamlet::ChatKind::kAction) action = line.chat.subject;
    }
    if (beat(0, !scene_.empty())) {
      turn.say_to("Romeo", "go to " + scene_);
      turn.say_to("Juliet", "go to " + scene_);
    }
    if (beat(1, stands_in(turn, "Romeo", scene_) && stands_in(turn, "Juliet", scene_))) {
      turn.say_to("Romeo", "compliment juliet");
    }
    if (beat(2, action == "COMPLIMENT")) turn.say_to("Tybalt", "go to " + scene_);
    // Your part: the rest of the story.
  }

  // True once: when that beat is the next, and its condition holds.
  bool beat(int number, bool condition) {
    if (number != next_beat_ || !condition) return false;
    ++next_beat_;
    return true;
  }

  std::string scene_;
  int next_beat_ = 0;
};

int main(int argc, char** argv) {
  Director bot;
  return hamlet::bot_main(bot, argc, argv);
}
