#include <algorithm>

#include "agents/cast/affect/settings.h"
#include "agents/cast/town/reading.h"
#include "hamlet/proto/input_error.h"

namespace hamlet::cast {
namespace {

/// The rows that a list names, in the order of their table.
template <class Rule>
std::vector<const Rule*> read_rows(const Section& section, std::string_view key,
                                   const std::vector<Rule>& table) {
  const std::vector<std::size_t> chosen = section.choices(key, names_of(table));
  std::vector<const Rule*> rows;
  for (const Rule& row : table) {
    if (std::ranges::find(chosen, row.index) != chosen.end()) rows.push_back(&row);
  }
  return rows;
}

std::vector<Relation> read_relations(const Section& section, const WorldSpec& world,
                                     const Rules& rules) {
  const Section feelings = section.section("feelings");
  std::vector<Relation> relations;
  for (const CastMember& other : world.cast) {
    if (other.name == section.name()) continue;
    if (!feelings.has(other.name)) continue;
    relations.push_back({other.name, feelings.number(other.name, -kAnyFeeling, kAnyFeeling, 0)});
    try {
      affect::Feelings(rules.feelings).preset(other.name, relations.back().feeling);
    } catch (const InputError& error) {
      feelings.fault(other.name, error.what());
    }
  }
  return relations;
}

Place read_place(const Section& section, std::string_view key, const WorldSpec& world) {
  const std::size_t index = section.choice(key, world.place_names());
  return index < world.places.size() ? world.places[index] : Place{};
}

}  // namespace

Role read_character(const Section& section, const WorldSpec& world, const Rules& rules) {
  Role character{.name = section.name(),
                      .personality = read_personality(section.section("personality")),
                      .goals = read_own_goals(section.section("goals"), rules.goals),
                      .manners = read_manners(section.section("manners"), rules.manners),
                      .phrases = read_phrases(section.section("phrases"), rules.phrases),
                      .relations = read_relations(section, world, rules),
                      .actions = read_rows(section, "actions", rules.actions)};
  for (const std::size_t index : section.choices("haunts", world.place_names())) {
    character.haunts.push_back(world.places[index]);
  }
  if (!section.has("haunts")) character.haunts = world.places;
  return character;
}

void read_person(const Section& section, const WorldSpec& world, const Rules& rules,
                 Role& character) {
  character.attracted_to = section.texts("attracted_to");
  character.collects = section.texts("collects");
  character.proposals = read_rows(section, "proposals", rules.proposals);
  for (const ProposalRule* proposal : character.proposals) {
    if (proposal->action != nullptr &&
        std::ranges::count(character.actions, proposal->action) == 0) {
      section.fault("proposals", quote(proposal->name) + " leads to " + proposal->action->name +
                                     ", which is not among this character's actions");
    }
  }
  if (section.has("home")) character.home = read_place(section, "home", world);
  character.goes_home = section.choice("when_alone", {"explore", "go_home"}, 0) == 1;
  if (character.goes_home && !character.home) {
    section.fault("when_alone", "this character has no `home` to go to");
  }
}

void read_creature(const Section& section, const WorldSpec& /*world*/, const Rules& /*rules*/,
                   Role& character) {
  character.instincts = {.curiosity = section.number("curiosity", 0, 1, 0.5),
                         .temper = section.number("temper", 0, 1, 0.1)};
}

}  // namespace hamlet::cast
