#include "hamlet/agents/cast/fire/judgement.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <utility>

namespace hamlet::cast::fire {
namespace {

using attention::Element;

constexpr float kUnreachable = 1e6F;
/// The distance, in cells, at which a thing has half its value.
constexpr float kHalfValueCells = 6;
constexpr std::size_t kDirections = 8;
constexpr std::array<Cell, kDirections> kOffsets{
    {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}};
using ByDirection = std::array<float, kDirections>;

Cell beside(Cell cell, std::size_t direction) {
  return {cell.x + kOffsets[direction].x, cell.y + kOffsets[direction].y};
}

bool can_step(const Grid& map, Cell from, Cell to) {
  return map.is_open(to) && map.is_open({from.x, to.y}) && map.is_open({to.x, from.y});
}

float squared_cells(Cell a, Cell b) {
  return static_cast<float>((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

std::vector<float> walks_to(const Grid& map, const Place& door) {
  std::vector<float> walk(map.cells.size(), kUnreachable);
  std::deque<Cell> improved;
  for (std::size_t i = 0; i < walk.size(); ++i) {
    if (!map.is_open(map.cell_at(i)) || !door.contains(centre_of(map.cell_at(i)))) continue;
    walk[i] = 0;
    improved.push_back(map.cell_at(i));
  }
  for (; !improved.empty(); improved.pop_front()) {
    const Cell from = improved.front();
    for (std::size_t direction = 0; direction < kDirections; ++direction) {
      const Cell to = beside(from, direction);
      if (!can_step(map, from, to)) continue;
      const float length = walk[map.index_of(from)] + std::sqrt(squared_cells(from, to));
      // Rounding alone is no improvement.
      if (length + 0.01F >= walk[map.index_of(to)]) continue;
      walk[map.index_of(to)] = length;
      improved.push_back(to);
    }
  }
  return walk;
}

/// The ways to one exit, from each of the steps.
struct Routes {
  const Cinema::Exit* exit = nullptr;
  ByDirection length{};
  ByDirection risk{};

  /// A danger lies on a route to the extent that passing through it would be no detour.
  void add_danger(std::size_t cell, const ByDirection& distance, float cost) {
    const float onwards = exit->walk[cell];
    for (std::size_t i = 0; i < kDirections; ++i) {
      const float detour = distance[i] + onwards - length[i];
      risk[i] += cost / (1 + detour * detour);
    }
  }
};

}  // namespace

Cinema::Cinema(Grid room, const std::vector<Place>& doors) : map(std::move(room)) {
  for (const Place& door : doors) exits.push_back({door.name, door.spot, walks_to(map, door)});
}

Judgement::Judgement(const Cinema& cinema, const Costs& costs)
    : cinema_(cinema),
      costs_(costs),
      levels_(std::max(cinema.map.cells.size(), cinema.exits.size()) * kChannels) {
  for (std::size_t i = 0; i < cinema.map.cells.size(); ++i) cells_.push_back(cinema.map.cell_at(i));
}

float Judgement::nearness_of(std::size_t cell) const {
  return 1 / (1 + squared_cells(here_, cells_[cell]) / (kHalfValueCells * kHalfValueCells));
}

void Judgement::add(Channel channel, std::size_t subject, float level, float nearness,
                    AgentId source) {
  // The alarm is of no aspect: only its going off gets it noticed.
  static constexpr std::array<std::uint8_t, kChannels> kAspects{kDanger, kDanger, kDanger,
                                                                kDanger, kAgents, kExits};
  const auto id = static_cast<std::uint32_t>(subject * kChannels + channel);
  levels_[id] = level;
  Element& element = elements_.emplace_back();
  element.id = id;
  element.value = level * nearness;
  element.source = source;
  element.aspects = kAspects[channel];
  element.watch = attention::Watch::kRise;
}

void Judgement::add_cells(Channel channel, const Field* pairs) {
  for (std::size_t i = 0; pairs != nullptr && i + 1 < pairs->size(); i += 2) {
    const auto cell = static_cast<std::size_t>((*pairs)[i]);
    if (cell >= cells_.size()) continue;
    add(channel, cell, static_cast<float>(std::clamp((*pairs)[i + 1], 0, 100)) / 100,
        nearness_of(cell));
  }
}

std::span<const Element> Judgement::perceive(const Batch& batch) {
  const Grid& map = cinema_.map;
  elements_.clear();
  here_ = cell_of(batch.self.location);
  if (!map.contains(here_)) return elements_;
  add_cells(kFlames, find_attribute<Field>(batch.percepts, "flames"));
  add_cells(kSmoke, find_attribute<Field>(batch.percepts, "smoke"));
  add_cells(kHeat, find_attribute<Field>(batch.percepts, "heat"));
  if (const auto* smell = find_attribute<std::int64_t>(batch.percepts, "smell")) {
    add(kSmell, 0, std::clamp(static_cast<float>(*smell) / 100, 0.0F, 1.0F), 1);
  }
  if (find_attribute<bool>(batch.percepts, "alarm") != nullptr) add(kAlarm, 0, 1, 1);
  for (std::size_t i = 0; i < cinema_.exits.size(); ++i) {
    const float walk = cinema_.exits[i].walk[map.index_of(here_)];
    if (walk < kUnreachable) add(kExit, i, 1, 1 / (1 + walk / kHalfValueCells));
  }
  const auto first_body = std::ssize(elements_);
  for (const Body& body : batch.agents) {
    if (!text_attribute(body.shown, "condition").empty()) continue;
    if (!map.contains(cell_of(body.location))) continue;
    const std::size_t cell = map.index_of(cell_of(body.location));
    const auto in_that_cell = [&](const Element& other) { return other.id / kChannels == cell; };
    if (std::any_of(elements_.begin() + first_body, elements_.end(), in_that_cell)) continue;
    add(kCrowd, cell, 1, nearness_of(cell), body.id);
  }
  return elements_;
}

Cell Judgement::cell_of_element(const Element& element) const {
  const std::uint32_t channel = element.id % kChannels;
  if (channel == kSmell || channel == kAlarm) return here_;
  const std::size_t subject = element.id / kChannels;
  return channel == kExit ? cinema_.exits[subject].spot : cells_[subject];
}

Verdict Judgement::weigh(std::span<const Element> elements, float caution) const {
  const Grid& map = cinema_.map;
  Verdict verdict;
  std::vector<Routes> ways;
  for (const Element& element : elements) {
    if (element.id % kChannels != kExit) continue;
    Routes& routes = ways.emplace_back(Routes{&cinema_.exits[element.id / kChannels]});
    for (std::size_t i = 0; i < kDirections; ++i) {
      const Cell step = beside(here_, i);
      routes.length[i] = map.contains(step) ? routes.exit->walk[map.index_of(step)] : kUnreachable;
    }
  }

  const std::array danger_costs{costs_.flames, costs_.smoke, costs_.heat};
  ByDirection nearby{};
  for (const Element& element : elements) {
    const std::uint32_t channel = element.id % kChannels;
    if (channel == kAlarm) verdict.alarm = true;
    if (element.aspects == kDanger) verdict.threat = std::max(verdict.threat, element.value);
    if (channel == kHeat || channel == kSmell) verdict.pain = std::max(verdict.pain, element.value);
    if (channel > kHeat && channel != kCrowd) continue;
    const std::size_t cell = element.id / kChannels;
    const float danger =
        channel == kCrowd ? 0 : danger_costs[channel] * levels_[element.id] * caution;
    const float cost = channel == kCrowd ? costs_.crowd : danger * costs_.nearby;
    ByDirection distance{};
    for (std::size_t i = 0; i < kDirections; ++i) {
      const float squared = squared_cells(beside(here_, i), cells_[cell]);
      nearby[i] += cost / ((1 + squared) * (1 + squared));
      distance[i] = std::sqrt(squared);
    }
    if (danger == 0) continue;
    for (Routes& routes : ways) routes.add_danger(cell, distance, danger * costs_.route);
  }

  for (std::size_t i = 0; i < kDirections; ++i) {
    const Cell step = beside(here_, i);
    if (!can_step(map, here_, step)) continue;
    Option best{.step = step, .utility = ways.empty() ? 0 : -HUGE_VALF};
    for (const Routes& routes : ways) {
      const float utility = -routes.length[i] - routes.risk[i];
      if (utility > best.utility) best = {step, routes.exit, utility};
    }
    best.utility -= nearby[i];
    verdict.options.push_back(best);
  }
  return verdict;
}

}  // namespace hamlet::cast::fire
