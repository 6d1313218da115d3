#include <fmt/core.h>

#include "hamlet/agents/affect/alma.h"
#include "hamlet/agents/cast/reading.h"
#include "hamlet/proto/commands.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/limits.h"

namespace hamlet::cast {
namespace {

using Setter = std::function<void(const std::string& key, const std::string& value)>;

/// As the affect library's setters take it: a list has commas.
std::string text_of(const Setting& setting) {
  const auto list = [&](Setting::List) {
    std::vector<std::string> parts;
    parts.reserve(setting.children.size());
    for (const Setting& child : setting.children) parts.push_back(text_of(child));
    return join(parts, ",");
  };
  return std::visit(Overloaded{list, [](Setting::Table) { return std::string(); },
                               [](const auto& plain) { return fmt::format("{}", plain); }},
                    setting.value);
}

/// Hands a value to `set`, or each value of a table under a dotted name.
void pass_on(const Section& section, const std::string& key, const Setter& set,
             const std::string& prefix = "") {
  const Setting* setting = section.raw(key);
  if (setting == nullptr) return;
  if (setting->is_table()) {
    const Section inner = section.section(key);
    for (const std::string& name : inner.keys()) pass_on(inner, name, set, prefix + key + '.');
    return;
  }
  try {
    set(prefix + key, text_of(*setting));
  } catch (const InputError& error) {
    section.fault(key, error.what());
  }
}

ModelMaker read_alma(const Section& section) {
  affect::AlmaSettings settings;
  for (const std::string& key : section.keys()) {
    if (equals_any_case(key, "model") || equals_any_case(key, "simplex")) continue;
    pass_on(section, key, [&](const auto& name, const auto& value) { settings.set(name, value); });
  }
  try {
    settings.check();
  } catch (const InputError& error) {
    section.fault("", error.what());
  }
  if (settings.personality != affect::Personality{}) {
    section.fault("", "a personality belongs in [cast.NAME.personality]");
  }
  return [settings](const Character& character) {
    affect::AlmaSettings own = settings;
    own.personality = character.personality;
    return std::make_unique<affect::Alma>(own);
  };
}

ModelMaker read_simplex(const Section& affect_table) {
  return [settings = read_simplex_settings(affect_table)](const Character& character) {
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

void read_goal(const Section& section, const std::string& name, affect::SimplexSettings& holder) {
  pass_on(section, name,
          [&](const auto&, const auto& value) { holder.set("goal." + name, value); });
}

void read_feelings(const Section& section, Rules& rules) {
  for (const char* key : {"lowering", "weight"}) {
    pass_on(section, key,
            [&](const auto& name, const auto& value) { rules.feelings.set(name, value); });
  }
  rules.forgiveness = {
      .slow = section.choice("forgiveness", {"slow", "paper"}, 0) == 0,
      .deepest_trace = section.number("deepest_trace", 0, kAnyFeeling, 2),
      .hurt_below = section.number("hurt_below", -kAnyFeeling, 0, -0.5),
      .recovery = section.number("recovery", 0, kAnyFeeling, 0.03) / kTicksPerSecond,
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
    pass_on(section, key,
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

/// An event has one line, or a list of them.
std::vector<Section> lines_for(const Section& table, const std::string& event) {
  const Setting* row = table.raw(event);
  if (row == nullptr) return {};
  return row->is_list() ? table.sections(event) : std::vector{table.section(event)};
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
    for (const Section& line : lines_for(appraisals, rule.name)) {
      rule.reactions.push_back(read_reaction(line));
    }
    for (const Section& line : lines_for(consequences, rule.name)) {
      rule.impacts.push_back(read_impact(line, rule.name, rules));
    }
  }
}

affect::SimplexSettings read_simplex_settings(const Section& affect_table) {
  const Section section = affect_table.section("simplex");
  affect::SimplexSettings settings;
  for (const std::string& key : section.keys()) {
    pass_on(section, key, [&](const auto& name, const auto& value) { settings.set(name, value); });
  }
  if (settings.personality != affect::Personality{} || !settings.goals.empty()) {
    section.fault("", "a personality belongs in [cast.NAME.personality], and a goal in [goals]");
  }
  return settings;
}

std::vector<affect::Goal> read_goals(const Section& section) {
  affect::SimplexSettings holder;
  for (const std::string& name : section.keys()) {
    if (const auto fault = check_name(name)) section.fault(name, fault->text);
    read_goal(section, name, holder);
  }
  return holder.goals;
}

std::vector<affect::Goal> read_own_goals(const Section& section,
                                         const std::vector<affect::Goal>& usual) {
  affect::SimplexSettings holder{.goals = usual};
  for (const affect::Goal& goal : usual) read_goal(section, goal.name, holder);
  return holder.goals;
}

}  // namespace hamlet::cast
