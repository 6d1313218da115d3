#include "hamlet/engine/world_definition.h"

#include "engine/world/rule_module.h"

namespace hamlet {
namespace {

/// Counts as read each key that the world's own files have, since it may be meant for a mind.
void accept_keys_of(const Setting& files, const Section& section) {
  for (const Setting& own : files.children) {
    const Setting* given = section.raw(own.key);
    if (given != nullptr && given->is_table()) accept_keys_of(own, section.section(own.key));
  }
}

}  // namespace

WorldDefinition::WorldDefinition(const std::string& world, std::vector<std::string> settings) {
  auto source = std::make_shared<WorldSource>(WorldSource::open(world, std::move(settings)));
  const Setting all = load_settings(*source);
  SettingsReader reader(all);
  spec_ = std::make_shared<const WorldSpec>(read_world_spec(reader.root(), *source));
  if (!source->overrides().empty()) {
    read_rule_modules(reader.root().section("rules"), *spec_);
    WorldSource files = WorldSource::open(world);
    accept_keys_of(load_settings(files), reader.root());
    reader.refuse_unknown_keys();
  }
  reader.throw_faults();
  source_ = std::move(source);
  rule_modules_of(*spec_);  // For its errors, which would otherwise wait for the first engine.
}

const std::string& WorldDefinition::name() const { return spec_->name; }

std::vector<std::string> WorldDefinition::cast_names() const { return spec_->cast_names(); }

}  // namespace hamlet
