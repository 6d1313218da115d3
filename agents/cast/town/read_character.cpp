#include <algorithm>

#include "agents/cast/affect/settings.h"
#include "agents/cast/town/reading.h"
#include "engine/loader/layout.h"
#include "hamlet/proto/input_error.h"

namespace hamlet::cast {
namespace {

/// For kin whom `feelings` leaves out.
constexpr double kFeelingForKin = 0.5;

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
  const std::vector<std::string> named = feelings.keys();
  // `has` keeps each name that it is asked for, to suggest it in place of a wrong one.
  const bool has_wrong_name = std::ranges::any_of(
      named, [&](const std::string& name) { return world.find_member(name) == nullptr; });
  for (const CastMember& other : world.cast) {
    if (other.name == section.name()) continue;
    if (!(has_wrong_name ? feelings.has(other.name) : is_listed(named, other.name))) continue;
    relations.push_back({other.name, feelings.number(other.name, -kAnyFeeling, kAnyFeeling, 0)});
    try {
      affect::Feelings(rules.feelings).preset(other.name, relations.back().feeling);
    } catch (const InputError& error) {
      feelings.fault(other.name, error.what());
    }
  }
  return relations;
}

void read_kin(const Section& section, const WorldSpec& world, const Rules& rules, Role& character) {
  if (!section.has("kin")) return;
  const std::vector<std::string> names = world.cast_names();
  for (const std::size_t index : section.choices("kin", names)) {
    if (names[index] == character.name) continue;  // So that a family can share one list.
    auto relation = std::ranges::find(character.relations, names[index], &Relation::name);
    if (relation == character.relations.end()) {
      relation = character.relations.insert(relation, {names[index], kFeelingForKin});
      try {
        affect::Feelings(rules.feelings).preset(names[index], kFeelingForKin);
      } catch (const InputError& error) {
        section.fault("kin", error.what());
      }
    }
    relation->kin = true;
  }
}

}  // namespace

void Rules::index_characters() {
  for (std::size_t i = 0; i < characters.size(); ++i) {
    character_by_name.try_emplace(lower(characters[i].name), i);
    if (characters[i].home) homes.push_back(*characters[i].home);
  }
  home_index = PlaceIndex(homes);
}

const Role* Rules::find_character(std::string_view name) const {
  const auto found = character_by_name.find(lower(name));
  return found == character_by_name.end() ? nullptr : &characters[found->second];
}

Role read_character(const Section& section, const WorldSpec& world, const Rules& rules) {
  Role character{.name = section.name(),
                 .personality = read_personality(section.section("personality")),
                 .goals = read_own_goals(section.section("goals"), rules.goals),
                 .manners = read_manners(section.section("manners"), rules.manners),
                 .phrases = read_phrases(section.section("phrases"), rules.phrases),
                 .relations = read_relations(section, world, rules),
                 .actions = read_rows(section, "actions", rules.actions)};
  character.haunts =
      section.has("haunts") ? read_place_names(section, "haunts", world) : world.places;
  return character;
}

void read_person(const Section& section, const WorldSpec& world, const Rules& rules,
                 Role& character) {
  character.attracted_to = section.texts("attracted_to");
  character.collects = section.texts("collects");
  character.knows = section.choices("knows", names_of(rules.facts));
  read_kin(section, world, rules, character);
  character.proposals = read_rows(section, "proposals", rules.proposals);
  for (const ProposalRule* proposal : character.proposals) {
    if (proposal->action != nullptr &&
        std::ranges::count(character.actions, proposal->action) == 0) {
      section.fault("proposals", quote(proposal->name) + " leads to " + proposal->action->name +
                                     ", which is not among this character's actions");
    }
  }
  if (section.has("home")) {
    const Place* home = read_place_name(section, "home", world);
    character.home = home != nullptr ? *home : Place{};
  }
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
