#include <cstdlib>
#include <deque>
#include <map>
#include <queue>

#include "hamlet/client/hamlet.h"

using hamlet::Cell;

// The cells to walk through, without the start and with the goal.
static std::deque<Cell> find_path(const hamlet::Grid& map, Cell start, Cell goal) {
  // Your part: this heads straight for the goal, walls or not.
  // map.index_of(cell) gives a cell a number, and map.cell_at(number) turns it back.
  if (start == goal || !map.is_open(goal)) return {};
  return {goal};
}

class Pathfinder : public hamlet::Bot {
  void think(hamlet::Turn& turn) override {
    for (const hamlet::Heard& line : turn.heard()) {
      for (const hamlet::Place& place : turn.world().places) {
        if (line.text != "go to " + place.name) continue;
        path_ = find_path(*turn.world().map, hamlet::cell_of(turn.self().location), place.spot);
      }
    }
    if (!turn.moving() && !path_.empty()) {
      turn.move(hamlet::centre_of(path_.front()));
      path_.pop_front();
    }
  }

  std::deque<Cell> path_;
};

int main(int argc, char** argv) {
  Pathfinder bot;
  return hamlet::bot_main(bot, argc, argv);
}
