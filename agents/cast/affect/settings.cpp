#include "agents/cast/affect/settings.h"

#include <fmt/core.h>

#include "hamlet/proto/commands.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "proto/limits.h"

namespace hamlet::cast {
namespace {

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

void read_goal(const Section& section, const std::string& name, affect::SimplexSettings& holder) {
  apply_setting(section, name,
                [&](const auto&, const auto& value) { holder.set("goal." + name, value); });
}

}  // namespace

void apply_setting(const Section& section, const std::string& key, const Setter& set,
                   const std::string& prefix) {
  const Setting* setting = section.raw(key);
  if (setting == nullptr) return;
  if (setting->is_table()) {
    const Section inner = section.section(key);
    for (const std::string& name : inner.keys())
      apply_setting(inner, name, set, prefix + key + '.');
    return;
  }
  try {
    set(prefix + key, text_of(*setting));
  } catch (const InputError& error) {
    section.fault(key, error.what());
  }
}

affect::Personality read_personality(const Section& section) {
  const auto trait = [&](std::string_view key) { return section.number(key, -1, 1, 0); };
  return {trait("openness"), trait("conscientiousness"), trait("extraversion"),
          trait("agreeableness"), trait("neuroticism")};
}

affect::AlmaSettings read_alma_settings(const Section& affect_table) {
  affect::AlmaSettings settings;
  for (const std::string& key : affect_table.keys()) {
    if (equals_any_case(key, "model") || equals_any_case(key, "simplex")) continue;
    apply_setting(affect_table, key,
                  [&](const auto& name, const auto& value) { settings.set(name, value); });
  }
  try {
    settings.check();
  } catch (const InputError& error) {
    affect_table.fault("", error.what());
  }
  if (settings.personality != affect::Personality{}) {
    affect_table.fault("", "a personality belongs in [cast.NAME.personality]");
  }
  return settings;
}

affect::SimplexSettings read_simplex_settings(const Section& affect_table) {
  const Section section = affect_table.section("simplex");
  affect::SimplexSettings settings;
  for (const std::string& key : section.keys()) {
    apply_setting(section, key,
                  [&](const auto& name, const auto& value) { settings.set(name, value); });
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
