#include "engine/world/rules/modules.h"

#include <array>

#include "engine/loader/directions.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

struct KnownModule {
  std::string_view name;
  std::unique_ptr<RuleModule> (*read)(const Section&, const WorldSpec&);
};

constexpr std::array kModules{
    KnownModule{"fire", read_fire},     KnownModule{"quest", read_quest},
    KnownModule{"school", read_school}, KnownModule{"gather", read_gather},
    KnownModule{"tag", read_tag},
};

}  // namespace

RuleModules read_rule_modules(const Section& rules, const WorldSpec& world) {
  RuleModules modules;
  // Asking for each lets the reader suggest the right name for a misspelt one.
  for (const KnownModule& known : kModules) rules.has(known.name);
  for (const std::string& key : rules.keys()) {
    for (const KnownModule& known : kModules) {
      if (equals_any_case(key, known.name)) {
        modules.push_back(known.read(rules.section(key), world));
      }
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
