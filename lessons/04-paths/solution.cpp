#include <cstdlib>
#include <deque>
#include <map>
#include <queue>

#include "hamlet/client/hamlet.h"

using hamlet::Cell;

// The cells to walk through, without the start and with the goal.
static std::deque<Cell> find_path(const hamlet::Grid& map, Cell start, Cell goal) {
  using Entry = std::pair<int, std::size_t>;  // Cost plus estimate, and a cell's index.
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  std::map<std::size_t, int> cost{{map.index_of(start), 0}};
  std::map<std::size_t, Cell> came_from;
  queue.emplace(0, map.index_of(start));
  while (!queue.empty() && map.cell_at(queue.top().second) != goal) {
    const Cell cell = map.cell_at(queue.top().second);
    queue.pop();
    const int steps = cost[map.index_of(cell)] + 1;
    for (const Cell next : {Cell{cell.x + 1, cell.y}, Cell{cell.x - 1, cell.y},
                            Cell{cell.x, cell.y + 1}, Cell{cell.x, cell.y - 1}}) {
      if (!map.is_open(next)) continue;
      const std::size_t index = map.index_of(next);
      if (cost.contains(index) && cost[index] <= steps) continue;
      cost[index] = steps;
      came_from[index] = cell;
      queue.emplace(steps + std::abs(goal.x - next.x) + std::abs(goal.y - next.y), index);
    }
  }
  std::deque<Cell> path;
  for (Cell cell = goal; came_from.contains(map.index_of(cell));
       cell = came_from[map.index_of(cell)]) {
    path.push_front(cell);
  }
  return path;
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
