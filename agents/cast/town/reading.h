#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "agents/cast/town/rules.h"
#include "engine/loader/world_spec.h"

// From a world's settings to Rules. Faults go to the sections' reader.
namespace hamlet::cast {

/// All but the characters.
void read_rules(const Section& root, const WorldSpec& world, Rules& rules);
/// `[affect]`, `[feelings]`, `[goals]`, and each event's `[appraisal]` and `[consequences]`.
void read_affect(const Section& root, Rules& rules);

/// `[words]` and `[meanings]`, once the actions, proposals and facts are there.
void read_language(const Section& root, Rules& rules);

// Once all characters are there.
void list_own_lines(const Section& root, Rules& rules);
/// Notes each person who can never act, and each row that one of them can never use.
void doubt_idle_characters(const Section& root, const WorldSpec& world, const Rules& rules,
                           WorldSource& source);

/// The keys that every mind takes.
Role read_character(const Section& section, const WorldSpec& world, const Rules& rules);
void read_person(const Section& section, const WorldSpec& world, const Rules& rules,
                 Role& character);
void read_creature(const Section& section, const WorldSpec& world, const Rules& rules,
                   Role& character);

/// Whatever the section leaves out comes from `usual`.
Manners read_manners(const Section& section, const Manners& usual);
Phrases read_phrases(const Section& section, Phrases usual);
/// Leaves `lines` as they are if the key is missing.
void read_lines(const Section& section, std::string_view key, std::vector<std::string>& lines);
/// Finds or adds an event that is named after the section.
EventId add_event(const Section& section, const std::string& name, Rules& rules);
/// Seconds, or a list of the least and the most. Never less than a tick.
Span read_span(const Section& section, std::string_view key, Span fallback);

constexpr Span seconds(Tick least, Tick most) {
  return {least * kTicksPerSecond, most * kTicksPerSecond};
}

template <class List>
std::vector<std::string> names_of(const List& list) {
  std::vector<std::string> names;
  names.reserve(list.size());
  for (const auto& entry : list) names.emplace_back(entry.name);
  return names;
}

}  // namespace hamlet::cast
