#include "hamlet/client/hamlet.h"

class Companion : public hamlet::Bot {
  void think(hamlet::Turn& turn) override {
    const hamlet::Body* guide = turn.sees("Guide");
    if (guide == nullptr) return;
    // Your part: this runs to where the Guide stood at the start, and stays there.
    if (turn.tick() == 1) turn.move(guide->location);
  }
};

int main(int argc, char** argv) {
  Companion bot;
  return hamlet::bot_main(bot, argc, argv);
}
