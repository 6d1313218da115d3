// What `[doors]` does: a door opens for whoever may pass, and shuts when nobody is near.

#include <algorithm>
#include <cstdlib>
#include <unordered_map>

#include <fmt/core.h>

#include "engine/world/known_map.h"
#include "engine/world/rules/modules.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

/// True wherever a step of a route may need that cell of a door open: beside it, on stairs that
/// lead to it, or over it with no floor between.
bool is_at_door(const Grid& map, Cell body, Cell door) {
  if (std::abs(body.x - door.x) > 1 || std::abs(body.y - door.y) > 1) return false;
  if (body.z == door.z + 1) return kind_at(map, above(door)) == kAir;
  const char ground = kind_at(map, body);
  return body.z == door.z || (is_stairs(ground) && above(body + rise_of(ground)) == door);
}

/// The map alone says so, so that a script may open and shut doors too.
bool has_gap(const Grid& map, const Door& door) {
  return std::ranges::any_of(door.cells, [&](Cell cell) { return map.is_open(cell); });
}

bool is_all_open(const Grid& map, const Door& door) {
  return std::ranges::all_of(door.cells, [&](Cell cell) { return map.is_open(cell); });
}

Field field_of(Cell cell) { return {cell.x, cell.y, cell.z}; }

class Doors : public RuleModule {
 public:
  explicit Doors(const WorldSpec& world) {
    for (std::size_t door = 0; door < world.doors.size(); ++door) {
      for (const Cell cell : world.doors[door].cells) {
        mark_names_.push_back(fmt::format("door.{}.{}.{}", cell.x, cell.y, cell.z));
        for_each_in_box(cell + Cell{-1, -1, -1}, cell + Cell{1, 1, 1}, [&](Cell near) {
          if (world.map->contains(near)) near_[world.map->index_of(near)].push_back({door, cell});
        });
      }
    }
  }

  void step(Referee& referee) const override {
    const std::vector<Door>& doors = referee.spec().doors;
    std::vector<bool> is_held(doors.size());
    for (Actor* actor : referee.actors()) {
      const Cell here = cell_of(actor->body.location);
      const bool lives = actor->condition != Condition::kDead;
      for (const auto& [door, cell] : door_cells_near(referee.map(), here)) {
        if (!(lives ? is_at_door(referee.map(), here, cell) : here == cell)) continue;
        is_held[door] = true;
        if (!is_all_open(referee.map(), doors[door]) &&
            opens_for(doors[door], referee.state(), *actor)) {
          open(referee, doors[door], *actor);
        }
      }
    }
    shut_all_but(referee, is_held);
  }

  void finish(Referee& referee) const override {
    auto name = mark_names_.begin();
    for (const Door& door : referee.spec().doors) {
      for (const Cell cell : door.cells) {
        const char* kind = referee.map().is_open(cell) ? "open_door" : "door";
        referee.mark({*name++, kind, centre_of(cell), door.name});
      }
    }
  }

  void perceive(const Referee& referee, const Actor& actor, Batch& batch) const override {
    const std::int64_t range = std::int64_t{referee.spec().senses.sight} + kCellSize;
    const auto is_seen = [&](Cell cell) {
      return within(actor.body.location, centre_of(cell), range) &&
             referee.sight().sees_cell(actor.body, cell);
    };
    for (const Door& door : referee.spec().doors) {
      const auto seen = std::ranges::find_if(door.cells, is_seen);
      if (seen == door.cells.end()) continue;
      const auto add = [&](std::string_view what, Value value) {
        batch.percepts.push_back({fmt::format("door.{}.{}", door.name, what), std::move(value)});
      };
      add("state", std::string(referee.map().is_open(*seen) ? "open" : "shut"));
      add("from", field_of(door.cells.front()));
      add("to", field_of(door.cells.back()));
      if (!door.key.empty()) add("key", door.key);
      if (!door.team.empty()) add("team", door.team);
    }
  }

 private:
  struct DoorCell {
    std::size_t door;
    Cell cell;
  };

  const std::vector<DoorCell>& door_cells_near(const Grid& map, Cell cell) const {
    static const std::vector<DoorCell> kNone;
    const auto found = near_.find(map.index_of(cell));
    return found != near_.end() ? found->second : kNone;
  }

  static void open(Referee& referee, const Door& door, const Actor& actor) {
    for (const Cell cell : door.cells) {
      if (!referee.map().is_open(cell)) referee.set_cell(cell, kFloor);
    }
    referee.happen(event_kind::kDoorOpened, actor).detail = door.name;
    if (!door.uses_key) return;
    referee.remove_item(*std::ranges::find_if(actor.carried, [&](ItemId item) {
      return equals_any_case(referee.state().item(item).item.kind, door.key);
    }));
  }

  void shut_all_but(Referee& referee, std::vector<bool>& is_held) const {
    const std::vector<Door>& doors = referee.spec().doors;
    std::vector<std::size_t> due;
    for (std::size_t door = 0; door < doors.size(); ++door) {
      if (!is_held[door] && !doors[door].stays_open && has_gap(referee.map(), doors[door])) {
        due.push_back(door);
      }
    }
    if (due.empty()) return;
    // An item in the doorway holds it open, or a key could be lost in its own door.
    for (const ItemState& thing : referee.state().items) {
      if (thing.holder != 0) continue;
      const Cell there = cell_of(thing.item.location);
      for (const auto& [door, cell] : door_cells_near(referee.map(), there)) {
        if (cell == there) is_held[door] = true;
      }
    }
    for (const std::size_t door : due) {
      if (is_held[door]) continue;
      for (const Cell cell : doors[door].cells) referee.set_cell(cell, kWall);
      referee.log(event_kind::kDoorShut).detail = doors[door].name;
    }
  }

  /// By index into the map, the cells of doors that touch that cell.
  std::unordered_map<std::size_t, std::vector<DoorCell>> near_;
  std::vector<std::string> mark_names_;  ///< For each cell of each door.
};

}  // namespace

std::unique_ptr<RuleModule> make_doors(const WorldSpec& world) {
  return std::make_unique<Doors>(world);
}

}  // namespace hamlet
