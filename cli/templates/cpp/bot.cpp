// Your bot. think() is called four times a second of world time, and must return.
// Hamlet's docs/guides/bots.md lists all that a turn holds and does.
#include "hamlet/client/hamlet.h"

class MyBot : public hamlet::Bot {
  void think(hamlet::Turn& turn) override {
    if (!turn.moving() && !turn.world().places.empty()) {
      const std::string place = turn.random().pick(turn.world().places).name;
      if (place != turn.place()) {
        turn.say("I am off to the " + place + ".");
        turn.go_to(place);
      }
    }
    for (const hamlet::Body& other : turn.agents()) {
      const bool stranger = turn.memory().find(other.name)->first_seen == turn.tick();
      if (stranger) turn.say_to(other.name, "Hello! :-)");
    }
  }
};

int main(int argc, char** argv) {
  MyBot bot;
  return hamlet::bot_main(bot, argc, argv);
}
