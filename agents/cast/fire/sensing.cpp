#include "agents/cast/fire/sensing.h"

#include <algorithm>
#include <array>

namespace hamlet::cast::fire {
namespace {

using attention::Element;

/// The distance, in cells, at which a thing has half its value.
constexpr float kHalfValueCells = 10;

/// Smoke is less noticeable than flames.
float dullness_of(Channel channel) { return channel == Channel::kSmoke ? 2 : 1; }

float level_of(std::int32_t percent) {
  return static_cast<float>(std::clamp(percent, 0, 100)) * 0.01F;
}

float dimming_between(Cinema::Spot a, Cinema::Spot b) {
  const float squared = (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
  return 1 + squared * (1 / (kHalfValueCells * kHalfValueCells));
}

}  // namespace

Sensing::Sensing(const Cinema& cinema)
    : cinema_(cinema),
      subjects_(static_cast<std::uint32_t>(std::max(cinema.spots.size(), cinema.exits.size()))) {}

inline float Sensing::dimming(Channel channel, std::uint32_t subject) const {
  if (channel == Channel::kSmell || channel == Channel::kAlarm) return 1;
  if (channel == Channel::kExit) {
    return 1 + cinema_.exits[subject].ways[here_].length / kHalfValueCells;
  }
  return dullness_of(channel) * dimming_between(cinema_.spots[here_], cinema_.spots[subject]);
}

Element Sensing::element_of(Channel channel, std::uint32_t subject, float level) const {
  // The alarm is of no aspect: only its going off gets it noticed.
  static constexpr std::array<std::uint8_t, 7> kAspects{kDanger, kDanger, kDanger, kAgents,
                                                        kDanger, 0,       kExits};
  const auto number = static_cast<std::uint32_t>(channel);
  return {.id = number * subjects_ + subject,
          .value = level / dimming(channel, subject),
          .aspects = kAspects[number],
          .watch = attention::Watch::kRise};
}

void Sensing::add_cells(Channel channel, std::span<const std::int32_t> pairs) {
  const Element first = element_of(channel, 0, 0);
  const Cinema::Spot eye = cinema_.spots[here_];
  const std::span<const Cinema::Spot> spots = cinema_.spots;
  const float dullness = dullness_of(channel);
  const std::span<Element> elements = elements_;
  std::size_t count = count_;
  for (std::size_t i = 0; i + 1 < pairs.size(); i += 2) {
    const auto cell = static_cast<std::uint32_t>(pairs[i]);
    if (cell >= spots.size()) continue;
    elements[count++] = {
        .id = first.id + cell,
        .value = level_of(pairs[i + 1]) / (dullness * dimming_between(eye, spots[cell])),
        .aspects = first.aspects,
        .watch = first.watch};
  }
  count_ = count;
}

void Sensing::add_crowd(const std::vector<Body>& bodies) {
  const std::size_t first = count_;
  for (const Body& body : bodies) {
    const Cell cell = cell_of(body.location);
    if (!cinema_.map.contains(cell) || !text_attribute(body.shown, "condition").empty()) continue;
    Element element =
        element_of(Channel::kCrowd, static_cast<std::uint32_t>(cinema_.map.index_of(cell)), 1);
    element.source = body.id;
    // Two people in one cell are one obstacle.
    const auto others = std::span(elements_).subspan(first, count_ - first);
    if (std::ranges::count(others, element.id, &Element::id) == 0) elements_[count_++] = element;
  }
}

std::span<const Element> Sensing::perceive(const Batch& batch) {
  const Cell cell = cell_of(batch.self.location);
  if (!cinema_.map.contains(cell)) return {};
  here_ = static_cast<std::uint32_t>(cinema_.map.index_of(cell));

  // By Channel.
  const std::array fields{find_attribute<Field>(batch.percepts, "flames"),
                          find_attribute<Field>(batch.percepts, "smoke"),
                          find_attribute<Field>(batch.percepts, "heat")};
  std::size_t most = batch.agents.size() + cinema_.exits.size() + 2;
  for (const Field* pairs : fields) most += pairs != nullptr ? pairs->size() / 2 : 0;
  if (elements_.size() < most) elements_.resize(2 * most);

  count_ = 0;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (fields[i] != nullptr) add_cells(static_cast<Channel>(i), *fields[i]);
  }
  add_crowd(batch.agents);
  if (const auto* smell = find_attribute<std::int64_t>(batch.percepts, "smell")) {
    elements_[count_++] =
        element_of(Channel::kSmell, 0, std::clamp(static_cast<float>(*smell) / 100, 0.0F, 1.0F));
  }
  if (find_attribute<bool>(batch.percepts, "alarm") != nullptr) {
    elements_[count_++] = element_of(Channel::kAlarm, 0, 1);
  }
  for (std::uint32_t i = 0; i < cinema_.exits.size(); ++i) {
    if (cinema_.exits[i].ways[here_].length == kUnreachable) continue;
    elements_[count_++] = element_of(Channel::kExit, i, 1);
  }
  return {elements_.data(), count_};
}

Meaning Sensing::meaning_of(const Element& element) const {
  const auto channel = static_cast<Channel>(element.id / subjects_);
  const std::uint32_t subject = element.id % subjects_;
  return {channel, subject, element.value * dimming(channel, subject)};
}

Cell Sensing::cell_of_element(const Element& element) const {
  const auto [channel, subject, level] = meaning_of(element);
  if (channel == Channel::kExit) return cinema_.exits[subject].spot;
  const bool is_own = channel == Channel::kSmell || channel == Channel::kAlarm;
  const Cinema::Spot spot = cinema_.spots[is_own ? here_ : subject];
  return {static_cast<std::int32_t>(spot.x), static_cast<std::int32_t>(spot.y)};
}

}  // namespace hamlet::cast::fire
