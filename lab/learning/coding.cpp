#include "lab/learning/coding.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include <fmt/core.h>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/terrain.h"
#include "hamlet/proto/text.h"

namespace hamlet::learning {
namespace {

std::string_view team_of(const Body& body) { return text_attribute(body.shown, "team"); }

std::string with_own_team(std::string text, const Batch& batch) {
  const std::size_t at = text.find(kOwnTeam);
  if (at != std::string::npos) {
    text.replace(at, kOwnTeam.size(), text_attribute(batch.percepts, "team"));
  }
  return text;
}

bool is_of_kind(const Item& item, std::string_view kind) {
  return kind.empty() || equals_any_case(item.kind, kind);
}

float share(double value, double most) {
  return std::isnan(value) ? 0 : static_cast<float>(std::clamp(value / most, 0.0, 1.0));
}

float level_of(const Attributes& attributes, const Plane& plane, const Batch& batch) {
  const Attribute* found = find_named(attributes, with_own_team(plane.subject, batch));
  if (found == nullptr) return 0;
  if (plane.equals) {
    return equals_any_case(plain_text(found->value), with_own_team(*plane.equals, batch)) ? 1 : 0;
  }
  return std::visit(
      [&]<class Type>(const Type& value) {
        if constexpr (std::is_arithmetic_v<Type>) {
          return share(static_cast<double>(value), plane.most);
        } else {
          return value.empty() ? 0.0F : 1.0F;
        }
      },
      found->value);
}

bool is_plain(char kind) { return kind == kFloor || kind == kWall; }

/// Fills the planes of one observation, which start as 0.
class PlanePainter {
 public:
  PlanePainter(const Knowledge& known, std::int32_t radius)
      : known_(known),
        batch_(known.batch),
        here_(cell_of(batch_.self.location)),
        corner_(here_ + Cell{-radius, -radius, 0}),
        side_(2 * radius + 1) {
    thread_local std::string kept;
    const auto cells = static_cast<std::size_t>(side_) * static_cast<std::size_t>(side_);
    if (kept.size() < cells) kept.resize(cells);
    const std::span window(kept.data(), cells);
    std::ranges::fill(window, kWall);
    const Grid& map = known.map;
    for_each_row({}, map.size + Cell{-1, -1, -1}, [&](Cell first, std::int32_t length) {
      std::copy_n(&map.cells[map.index_of(first)], length, &window[index_of(first)]);
    });
    terrain_ = window;
    unsigned char others = 0;
    for (const char kind : window) others |= static_cast<unsigned char>(!is_plain(kind));
    is_all_plain_ = others == 0;
  }

  void paint(const Plane& plane, std::span<float> out) const {
    using enum Plane::Kind;
    switch (plane.kind) {
      case kWall:
        return paint_terrain(out, [](char kind) { return kind == hamlet::kWall; });
      case kAir:
        if (is_all_plain_) return;
        return paint_terrain(out, [](char kind) { return kind == hamlet::kAir; });
      case kClimb:
        if (is_all_plain_) return;
        return paint_terrain(out,
                             [](char kind) { return !is_plain(kind) && kind != hamlet::kAir; });
      case kAgent:
      case kTeammate:
      case kOpponent:
      case kShown:
        for (const Body& body : batch_.agents) {
          raise(out, cell_of(body.location), level_of_body(body, plane));
        }
        return;
      case kItem:
        for (const Item& item : batch_.items) {
          if (is_meant(item, plane)) raise(out, cell_of(item.location), 1);
        }
        return;
      case kCarrying:
        return fill(out, std::ranges::any_of(batch_.carried, [&](const Item& item) {
                      return is_meant(item, plane);
                    }));
      case kPlace:
        return paint_place(plane, out);
      case kColumn:
        return fill(out, share(here_.x, std::max(known_.map.size.x - 1, 1)));
      case kRow:
        return fill(out, share(here_.y, std::max(known_.map.size.y - 1, 1)));
      case kPercept:
        return fill(out, level_of(batch_.percepts, plane, batch_));
      case kCells:
        return paint_cells(plane, out);
    }
  }

 private:
  std::size_t index_of(Cell cell) const {
    return static_cast<std::size_t>((cell.y - corner_.y) * side_ + cell.x - corner_.x);
  }

  /// Visits the rows of that box which are in view.
  template <class Visit>
  void for_each_row(Cell low, Cell high, Visit visit) const {
    const std::int32_t left = std::max(low.x, corner_.x);
    const std::int32_t right = std::min(high.x, corner_.x + side_ - 1);
    if (here_.z < low.z || here_.z > high.z || right < left) return;
    const std::int32_t bottom = std::min(high.y, corner_.y + side_ - 1);
    for (std::int32_t y = std::max(low.y, corner_.y); y <= bottom; ++y) {
      visit(Cell{left, y, here_.z}, right - left + 1);
    }
  }

  void raise(std::span<float> out, Cell cell, float level) const {
    for_each_row(cell, cell, [&](Cell, std::int32_t) {
      out[index_of(cell)] = std::max(out[index_of(cell)], level);
    });
  }

  static void fill(std::span<float> out, float level) {
    if (level != 0) std::ranges::fill(out, level);
  }

  template <class Test>
  void paint_terrain(std::span<float> out, Test test) const {
    // With integer bit operations, so that the compiler vectorises the loop.
    std::ranges::transform(terrain_, out.begin(), [&](char kind) {
      return std::bit_cast<float>(-static_cast<std::int32_t>(test(kind)) &
                                  std::bit_cast<std::int32_t>(1.0F));
    });
  }

  bool is_meant(const Item& item, const Plane& plane) const {
    return plane.subject.empty() || is_of_kind(item, with_own_team(plane.subject, batch_));
  }

  float level_of_body(const Body& body, const Plane& plane) const {
    if (plane.kind == Plane::Kind::kAgent) return 1;
    if (plane.kind == Plane::Kind::kShown) return level_of(body.shown, plane, batch_);
    const bool is_mate = team_of(body) == text_attribute(batch_.percepts, "team");
    return !team_of(body).empty() && is_mate == (plane.kind == Plane::Kind::kTeammate) ? 1 : 0;
  }

  void paint_place(const Plane& plane, std::span<float> out) const {
    const Place* place = find_named(known_.places, with_own_team(plane.subject, batch_));
    if (place == nullptr) return;
    for_each_row(place->from, place->to, [&](Cell first, std::int32_t length) {
      std::fill_n(&out[index_of(first)], length, 1.0F);
    });
  }

  /// The percept holds pairs of a cell's index and a value.
  void paint_cells(const Plane& plane, std::span<float> out) const {
    const Attribute* found = find_named(batch_.percepts, with_own_team(plane.subject, batch_));
    const Field* pairs = found != nullptr ? std::get_if<Field>(&found->value) : nullptr;
    for (std::size_t i = 0; pairs != nullptr && i + 1 < pairs->size(); i += 2) {
      const auto index = static_cast<std::size_t>((*pairs)[i]);
      if (index >= known_.map.cells.size()) continue;
      raise(out, known_.map.cell_at(index), share((*pairs)[i + 1], plane.most));
    }
  }

  const Knowledge& known_;
  const Batch& batch_;
  Cell here_;
  Cell corner_;
  std::int32_t side_;
  std::span<const char> terrain_;
  bool is_all_plain_ = true;
};

Command step_by(Cell step, const Knowledge& known) {
  const Cell here = cell_of(known.batch.self.location);
  // Stairs lead over the cell beyond them, which may be wall on this layer.
  const bool may_go = known.map.is_open(here + step) || is_stairs(kind_at(known.map, here));
  return Move{centre_of(may_go ? here + step : here)};
}

/// The first among equals, or null.
template <class Thing, class Test>
const Thing* nearest(const std::vector<Thing>& things, const Batch& batch, Test test) {
  const Thing* best = nullptr;
  std::int32_t least = 0;
  for (const Thing& thing : things) {
    if (!test(thing)) continue;
    const std::int32_t away = distance(batch.self.location, thing.location);
    if (best != nullptr && away >= least) continue;
    best = &thing;
    least = away;
  }
  return best;
}

}  // namespace

Coding::Coding(const CodingSpec& spec) : radius_(spec.radius) {
  if (radius_ < 0 || radius_ > CodingSpec::kMostRadius) {
    throw InputError(fmt::format("the radius must be from 0 to {}", CodingSpec::kMostRadius));
  }
  for (const std::size_t count : {spec.planes.size(), spec.actions.size()}) {
    if (count >= 1 && count <= CodingSpec::kMostNames) continue;
    throw InputError(
        fmt::format("a coding has from 1 to {} planes, and actions", CodingSpec::kMostNames));
  }
  for (const std::string& name : spec.planes) planes_.push_back(parse_plane(name));
  for (const std::string& name : spec.actions) actions_.push_back(parse_action(name));
}

void Coding::check_action(std::int64_t action) const {
  if (action >= 0 && action < std::ssize(actions_)) return;
  throw InputError(fmt::format("an action is from 0 to {}, not {}", actions_.size() - 1, action));
}

void Coding::observe(const Knowledge& known, std::span<float> out) const {
  std::ranges::fill(out, 0.0F);
  const PlanePainter painter(known, radius_);
  const std::size_t cells = side() * side();
  for (std::size_t i = 0; i < planes_.size(); ++i) {
    painter.paint(planes_[i], out.subspan(i * cells, cells));
  }
}

Command Coding::command(std::int64_t action, const Knowledge& known) const {
  check_action(action);
  const Action& chosen = actions_[static_cast<std::size_t>(action)];
  const Batch& batch = known.batch;
  const std::string subject = chosen.subject.empty() ? "" : with_own_team(chosen.subject, batch);
  const auto item_in = [&](const std::vector<Item>& items) {
    return nearest(items, batch, [&](const Item& item) { return is_of_kind(item, subject); });
  };
  const auto neighbour = [&] {
    return nearest(batch.agents, batch, [](const Body&) { return true; });
  };
  using enum Action::Kind;
  switch (chosen.kind) {
    case kWait:
      break;
    case kNorth:
      return step_by({0, -1, 0}, known);
    case kEast:
      return step_by({1, 0, 0}, known);
    case kSouth:
      return step_by({0, 1, 0}, known);
    case kWest:
      return step_by({-1, 0, 0}, known);
    case kUp:
      return step_by({0, 0, 1}, known);
    case kDown:
      return step_by({0, 0, -1}, known);
    case kPickUp:
      if (const Item* item = item_in(batch.items)) return PickUp{item->id};
      break;
    case kDrop:
      if (const Item* item = item_in(batch.carried)) return Drop{item->id};
      break;
    case kGive:
      if (const Item* item = item_in(batch.carried); item != nullptr && !batch.agents.empty()) {
        return Give{item->id, neighbour()->name};
      }
      break;
    case kGoTo:
      return GoTo{subject};
    case kApproach:
      if (const Item* item = item_in(batch.items)) return GoTo{item->location};
      break;
    case kAct:
      return Act{subject};
    case kActOn:
      if (const Body* body = neighbour()) return Act{subject, body->name};
      break;
    case kSay:
      return Say{subject};
  }
  return Stop{};
}

}  // namespace hamlet::learning
