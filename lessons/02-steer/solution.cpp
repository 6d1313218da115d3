#include "hamlet/client/hamlet.h"

class Companion : public hamlet::Bot {
  void think(hamlet::Turn& turn) override {
    const hamlet::Body* guide = turn.sees("Guide");
    if (guide == nullptr) return;
    constexpr int kGap = 450;
    const hamlet::Vec3 away = turn.self().location - guide->location;
    const int length = hamlet::distance(turn.self().location, guide->location);
    const hamlet::Vec3 offset =
        length == 0 ? hamlet::Vec3{kGap, 0, 0}
                    : hamlet::Vec3{away.x * kGap / length, away.y * kGap / length, 0};
    turn.move(guide->location + offset);
  }
};

int main(int argc, char** argv) {
  Companion bot;
  return hamlet::bot_main(bot, argc, argv);
}
