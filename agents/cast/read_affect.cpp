#include <fmt/core.h>

#include "hamlet/agents/affect/alma.h"
#include "hamlet/agents/cast/reading.h"
#include "hamlet/proto/commands.h"
#include "hamlet/proto/input_error.h"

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

void read_alma(const Section& section, Rules& rules) {
  affect::AlmaSettings settings;
  for (const std::string& key : section.keys()) {
    if (equals_any_case(key, "model")) continue;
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
  rules.make_model = [settings](const affect::Personality& personality) {
    affect::AlmaSettings own = settings;
    own.personality = personality;
    return std::make_unique<affect::Alma>(own);
  };
}

struct Model {
  std::string_view name;
  void (*read)(const Section&, Rules&);
};

constexpr std::array kModels{Model{"alma", read_alma}};

void read_feelings(const Section& section, Rules& rules) {
  for (const char* key : {"lowering", "weight"}) {
    pass_on(section, key,
            [&](const auto& name, const auto& value) { rules.feelings.set(name, value); });
  }
  rules.forgiveness = {
      .slow = section.choice("forgiveness", {"slow", "paper"}, 0) == 0,
      .deepest_trace = section.number("deepest_trace", 0, kAnyFeeling, 2),
      .hurt_below = section.number("hurt_below", -kAnyFeeling, 0, -0.5),
      .recovery = section.number("recovery", 0, kAnyFeeling, 0.03) / kTicksPerSecond};
}

Facts read_facts(const Section& section, std::string_view key) {
  Facts facts = 0;
  for (const std::size_t bit : section.choices(key, {fact::kNames.begin(), fact::kNames.end()})) {
    facts |= 1U << bit;
  }
  return facts;
}

Reaction read_reaction(const Section& section) {
  Reaction reaction{.when = read_facts(section, "when"),
                    .unless = read_facts(section, "unless"),
                    .towards = static_cast<Towards>(section.choice(
                        "towards", {"cause", "target", "beloved", "rival", "nobody"}, 0)),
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

void read_appraisals(const Section& table, Rules& rules) {
  for (EventRule& rule : rules.events) {
    const Setting* row = table.raw(rule.name);
    if (row == nullptr) continue;
    for (const Section& section :
         row->is_list() ? table.sections(rule.name) : std::vector{table.section(rule.name)}) {
      rule.reactions.push_back(read_reaction(section));
    }
  }
}

}  // namespace

void read_affect(const Section& root, Rules& rules) {
  const Section section = root.section("affect");
  kModels[section.choice("model", names_of(kModels), 0)].read(section, rules);
  read_feelings(root.section("feelings"), rules);
  read_appraisals(root.section("appraisal"), rules);
}

}  // namespace hamlet::cast
