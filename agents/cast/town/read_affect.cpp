#include <fmt/core.h>

#include "agents/cast/affect/settings.h"
#include "agents/cast/town/reading.h"
#include "engine/loader/directions.h"
#include "hamlet/agents/affect/alma.h"

namespace hamlet::cast {
namespace {

ModelMaker read_alma(const Section& affect_table) {
  return [settings = read_alma_settings(affect_table)](const Role& character) {
    affect::AlmaSettings own = settings;
    own.personality = character.personality;
    return std::make_unique<affect::Alma>(own);
  };
}

ModelMaker read_simplex(const Section& affect_table) {
  return [settings = read_simplex_settings(affect_table)](const Role& character) {
    affect::SimplexSettings own = settings;
    own.personality = character.personality;
    own.goals = character.goals;
    return std::make_unique<affect::Simplex>(std::move(own));
  };
}

struct Model {
  std::string_view name;
  ModelMaker (*read)(const Section&);
};

constexpr std::array kModels{Model{"alma", read_alma}, Model{"simplex", read_simplex}};

void read_feelings(const Section& section, Rules& rules) {
  for (const char* key : {"lowering", "weight"}) {
    apply_setting(section, key,
                  [&](const auto& name, const auto& value) { rules.feelings.set(name, value); });
  }
  rules.forgiveness = {
      .slow = section.choice("forgiveness", {"slow", "paper"}, 0) == 0,
      .deepest_trace = section.number("deepest_trace", 0, kAnyFeeling, 2),
      .hurt_below = section.number("hurt_below", -kAnyFeeling, 0, -0.5),
      .recovery = section.number("recovery", 0, kAnyFeeling, 0.03) / kTicksPerSecond,
      .fading = section.number("fading", 0, kAnyFeeling, 0) / kTicksPerSecond,
      .trace_of_anger = section.number("trace_of_anger", -10, 10, 0.8),
      .trace_of_gratitude = section.number("trace_of_gratitude", -10, 10, -0.1)};
}

Facts read_facts(const Section& section, std::string_view key) {
  Facts facts = 0;
  for (const std::size_t bit : section.choices(key, {fact::kNames.begin(), fact::kNames.end()})) {
    facts |= 1U << bit;
  }
  return facts;
}

Towards read_towards(const Section& section) {
  return static_cast<Towards>(
      section.choice("towards", {"cause", "target", "beloved", "rival", "nobody"}, 0));
}

Reaction read_reaction(const Section& section) {
  Reaction reaction{.when = read_facts(section, "when"),
                    .unless = read_facts(section, "unless"),
                    .towards = read_towards(section),
                    .eec = {.agency = affect::Agency::kOther},
                    .per_feeling = section.number("per_feeling", -10, 10, 0),
                    .trace = section.number("trace", -10, 10, 0),
                    .provokes = section.flag("provokes", false)};
  for (const std::string& key : affect::Eec::keys()) {
    apply_setting(section, key,
                  [&](const auto& name, const auto& value) { reaction.eec.set(name, value); });
  }
  if (reaction.towards == Towards::kBeloved || reaction.towards == Towards::kRival) {
    reaction.when |= fact::kJealous;
  }
  return reaction;
}

std::vector<affect::Consequence> read_changes(const Section& section, const Rules& rules) {
  std::vector<affect::Consequence> changes;
  for (const affect::Goal& goal : rules.goals) {
    if (section.has(goal.name)) changes.push_back({goal.name, section.number(goal.name, -1, 1)});
  }
  return changes;
}

Impact read_impact(const Section& section, const std::string& event, const Rules& rules) {
  constexpr std::array<std::optional<affect::Agency>, 3> kDeeds{std::nullopt, affect::Agency::kSelf,
                                                                affect::Agency::kOther};
  Impact impact{
      .when = read_facts(section, "when"),
      .unless = read_facts(section, "unless"),
      .towards = read_towards(section),
      .happening = {.name = section.text("prospect", event),
                    .consequences = read_changes(section.section("mine"), rules),
                    .agency = kDeeds[section.choice("deed", {"none", "mine", "theirs"}, 0)],
                    .likelihood = section.number("likelihood", 0, 1, 0),
                    .one_shot = section.flag("one_shot", false),
                    .responsibility = section.number("responsibility", 0, 1, 1),
                    .unexpectedness = section.number("unexpectedness", 0, 1, 1),
                    .publicness = section.number("publicness", 0, 1, 1)},
      .theirs = read_changes(section.section("theirs"), rules),
      .targets = read_changes(section.section("target"), rules)};
  if (impact.happening.name.size() > affect::kMaxElicitorBytes) {
    section.fault("prospect", fmt::format("the limit is {} bytes", affect::kMaxElicitorBytes));
  }
  if (impact.towards == Towards::kBeloved || impact.towards == Towards::kRival) {
    impact.when |= fact::kJealous;
  }
  return impact;
}

}  // namespace

void read_affect(const Section& root, Rules& rules) {
  const Section section = root.section("affect");
  const Model& chosen = kModels[section.choice("model", names_of(kModels), 0)];
  // Every model's settings are checked, so that one key switches a world between them.
  for (const Model& model : kModels) {
    ModelMaker maker = model.read(section);
    if (&model == &chosen) rules.make_model = std::move(maker);
  }
  read_feelings(root.section("feelings"), rules);

  rules.goals = read_goals(root.section("goals"));
  if (chosen.read == read_simplex && rules.goals.empty()) {
    section.fault("model", "SIMPLEX needs [goals] and [consequences], and this world has none");
  }

  const Section appraisals = root.section("appraisal");
  const Section consequences = root.section("consequences");
  for (EventRule& rule : rules.events) {
    for (const Section& line : one_or_many(appraisals, rule.name)) {
      rule.reactions.push_back(read_reaction(line));
    }
    for (const Section& line : one_or_many(consequences, rule.name)) {
      rule.impacts.push_back(read_impact(line, rule.name, rules));
    }
  }
}

}  // namespace hamlet::cast
