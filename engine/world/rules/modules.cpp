#include "engine/world/rules/modules.h"

#include <algorithm>
#include <array>

#include "engine/loader/built_in.h"
#include "engine/loader/directions.h"
#include "engine/world/lua/script_module.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

struct KnownModule {
  std::string_view name;
  std::unique_ptr<RuleModule> (*read)(const Section&, const WorldSpec&);
};

constexpr std::array kModules{KnownModule{"fire", read_fire}, KnownModule{"quest", read_quest},
                              KnownModule{"school", read_school}};

/// A built-in world's NAME.lua is the module NAME of any world.
std::vector<Script> built_in_scripts() {
  constexpr std::string_view kEnding = ".lua";
  std::vector<Script> scripts;
  for (const auto& [path, text] : built_in_world_files()) {
    if (!path.ends_with(kEnding)) continue;
    const std::string_view file = split(path, '/').back();
    scripts.push_back({std::string(file.substr(0, file.size() - kEnding.size())), std::string(file),
                       std::string(path), std::string(text)});
  }
  return scripts;
}

}  // namespace

RuleModules read_rule_modules(const Section& rules, const WorldSpec& world) {
  RuleModules modules;
  // Asking for each lets the reader suggest the right name for a misspelt one.
  for (const KnownModule& known : kModules) rules.has(known.name);
  static const std::vector<Script> kBuiltIn = built_in_scripts();
  for (const Script& script : kBuiltIn) rules.has(script.name);
  for (const std::string& key : rules.keys()) {
    const Setting& table = *world.rules.find("rules")->find(key);
    if (const Script* script = find_named(world.scripts, key)) {
      modules.push_back(read_script(*script, rules.section(key), world));
    } else if (table.find("script") != nullptr) {
      // The loader has said why it cannot be read, so its other keys are only marked as read.
      for (const Setting& setting : table.children) rules.section(key).raw(setting.key);
    } else if (const Script* built_in = find_named(kBuiltIn, key)) {
      modules.push_back(read_script(*built_in, rules.section(key), world));
    } else if (const auto known = std::ranges::find(kModules, lower(key), &KnownModule::name);
               known != kModules.end()) {
      modules.push_back(known->read(rules.section(key), world));
    }
  }
  return modules;
}

RuleModules rule_modules_of(const WorldSpec& world) {
  SettingsReader reader(world.rules);
  RuleModules modules = read_rule_modules(reader.root().section("rules"), world);
  reader.refuse_unknown_keys();
  reader.throw_faults();
  if (!world.teams.empty()) modules.insert(modules.begin(), make_teams());
  if (!modules.empty() || !world.scores.empty()) modules.push_back(make_scoring(world));
  if (!world.doors.empty()) modules.insert(modules.begin(), make_doors(world));
  return modules;
}

bool plays_alike_under(std::int32_t rules_version, const WorldSpec& world) {
  if (rules_version != 1) return rules_version == kRulesVersion;
  if (world.has_tiled_map) return false;  // It took other shapes for walls.
  // Its `gather` differs for items that are no fruit, which a direction may spawn too.
  const Setting* rules = world.rules.find("rules");
  return rules == nullptr || rules->find("gather") == nullptr ||
         (world.items.empty() && world.directions->all.empty());
}

}  // namespace hamlet
