#include "engine/loader/directions.h"

#include <array>
#include <cmath>

#include <fmt/core.h>

#include "engine/loader/time_range.h"
#include "hamlet/proto/text.h"
#include "proto/limits.h"

namespace hamlet {
namespace {

constexpr double kMostSeconds = 1e6;
constexpr double kNoBound = 1e9;

/// A name outside the cast is a guest's, unless it looks like a typo.
std::string read_agent(const Section& section, std::string_view key, const WorldSpec& world,
                       std::optional<std::string_view> fallback = {}) {
  std::string name = section.text(key, fallback);
  if (name.empty()) return name;
  if (const CastMember* member = world.find_member(name)) return member->name;
  if (const std::string hint = did_you_mean(name, world.cast_names()); !hint.empty()) {
    section.fault(key, "nobody in the cast is called " + quote(name) + hint);
  }
  return name;
}

Trigger read_time(const Section& section, const std::vector<std::string>& directions) {
  condition::Time time;
  if (section.has("after")) time.after = section.choice("after", directions);
  const std::optional<TimeRange> range = read_time_range(section, "time", kMostSeconds);
  return range ? condition::Time{range->least, range->most, time.after} : time;
}

/// In the order of ChatKind.
constexpr std::array kSpeechKeys{"says", "action", "proposes", "accepts", "rejects"};

Trigger read_trigger(const Section& section, const WorldSpec& world,
                     const std::vector<std::string>& directions) {
  if (section.has("time") || section.has("after")) return read_time(section, directions);
  if (section.has("feels")) {
    if (!section.has("above") && !section.has("below"))
      section.fault("feels", "add `above` or `below`");
    return condition::Feeling{read_agent(section, "agent", world),
                              read_agent(section, "feels", world),
                              section.number("above", -kNoBound, kNoBound, -kNoBound),
                              section.number("below", -kNoBound, kNoBound, kNoBound)};
  }
  std::string agent = read_agent(section, "agent", world, "");
  if (section.has("in")) {
    const Place* place = read_place_name(section, "in", world);
    return condition::InPlace{std::move(agent), place != nullptr ? *place : Place{}};
  }
  const TextPattern by = agent.empty() ? TextPattern::anything() : TextPattern::exactly(agent);
  if (section.has("event")) {
    MomentPattern event{.kind = TextPattern::exactly(section.text("event")), .by = by};
    if (section.has("item")) event.text = TextPattern::exactly(section.text("item"));
    return condition::Happened{std::move(event)};
  }
  for (std::size_t kind = 0; kind < kSpeechKeys.size(); ++kind) {
    if (!section.has(kSpeechKeys[kind])) continue;
    std::string to = read_agent(section, "to", world, "");
    const std::string words = section.text(kSpeechKeys[kind]);
    const bool is_talk = static_cast<ChatKind>(kind) == ChatKind::kTalk;
    return condition::Spoken{
        {.kind = TextPattern::exactly(kSpeechKinds[kind]),
         .by = by,
         .text = is_talk ? TextPattern::containing(words) : TextPattern::exactly(words)},
        std::move(to)};
  }
  section.fault("",
                "a condition needs time, after, in, feels, event, says, action, proposes, accepts "
                "or rejects");
  return {};
}

Spot read_spot(const Section& step, std::string_view key, const WorldSpec& world) {
  if (const Setting* setting = step.raw(key); setting != nullptr && setting->is_list()) {
    return centre_of(read_open_cell(step, key, *world.map).value_or(Cell{}));
  }
  const Place* place = read_place_name(step, key, world);
  return place != nullptr ? Spot(place->name) : Spot(Vec3{});
}

Intervention read_step(const Section& step, const WorldSpec& world) {
  if (step.has("cue")) {
    Cue cue = read_cue(step);
    cue.agent = read_agent(step, "agent", world, "");
    return cue;
  }
  if (step.has("move")) {
    return Respawn{read_agent(step, "move", world),
                   step.has("to") ? std::optional(read_spot(step, "to", world)) : std::nullopt};
  }
  if (step.has("spawn")) return SpawnItem{step.text("spawn"), read_spot(step, "at", world)};
  if (step.has("announce")) return Announce{step.text("announce")};
  if (step.has("end")) return EndScene{step.text("end")};
  step.fault("", "a step needs cue, move, spawn, announce or end");
  return Announce{};
}

}  // namespace

std::vector<Section> one_or_many(const Section& direction, std::string_view key) {
  const Setting* setting = direction.raw(key);
  if (setting == nullptr) return {};
  return setting->is_list() ? direction.sections(key) : std::vector{direction.section(key)};
}

Cue read_cue(const Section& step) {
  Cue cue{step.text("agent"), step.text("cue")};
  for (const std::string& key : step.keys()) {
    if (equals_any_case(key, "cue") || equals_any_case(key, "agent")) continue;
    const auto add_list = [&](Setting::List) {
      Field field;
      for (const double number : step.numbers(key, -limits::kCoordinate, limits::kCoordinate)) {
        if (number != std::floor(number)) step.fault(key, "a list here holds whole numbers");
        field.push_back(static_cast<std::int32_t>(number));
      }
      cue.attributes.push_back({key, std::move(field)});
    };
    std::visit(
        Overloaded{add_list, [&](Setting::Table) { step.fault(key, "a table cannot stand here"); },
                   [&](const auto& plain) { cue.attributes.push_back({key, plain}); }},
        step.raw(key)->value);
  }
  return cue;
}

Directions read_directions(const Section& root, const WorldSpec& world) {
  const std::vector<Section> sections = root.sections("director");
  std::vector<std::string> names;
  names.reserve(sections.size());
  for (const Section& section : sections) names.push_back(section.name());

  Directions directions;
  std::size_t steps = 0;
  for (const Section& section : sections) {
    Direction direction{.name = section.name()};
    if (section.has("every"))
      direction.every = ticks_of(section.number("every", seconds_of(1), kMostSeconds));
    for (const Section& when : one_or_many(section, "when")) {
      direction.when.push_back(read_trigger(when, world, names));
    }
    for (const Section& step : one_or_many(section, "do")) {
      direction.steps.push_back(read_step(step, world));
      if (const auto error = check(direction.steps.back())) step.fault("", error->text);
      ++steps;
    }
    directions.all.push_back(std::move(direction));
  }
  if (std::max(sections.size(), steps) > Directions::kMost) {
    root.fault("director", fmt::format("the limit is {} directions, and as many steps in all",
                                       Directions::kMost));
  }
  return directions;
}

}  // namespace hamlet
