#include "hamlet/engine/world_definition.h"

#include "engine/loader/own_keys.h"
#include "engine/world/rule_module.h"

namespace hamlet {

WorldDefinition::WorldDefinition(const std::string& world, std::vector<std::string> settings) {
  auto source = std::make_shared<WorldSource>(WorldSource::open(world, std::move(settings)));
  const Setting all = load_settings(*source);
  SettingsReader reader(all);
  spec_ = std::make_shared<const WorldSpec>(read_world_spec(reader.root(), *source));
  if (!source->overrides().empty()) {
    read_rule_modules(reader.root().section("rules"), *spec_);
    refuse_unknown_settings(world, reader);
  }
  reader.throw_faults();
  source_ = std::move(source);
  rule_modules_of(*spec_);  // For its errors, which would otherwise wait for the first engine.
}

const std::string& WorldDefinition::name() const { return spec_->name; }

std::vector<std::string> WorldDefinition::cast_names() const { return spec_->cast_names(); }

}  // namespace hamlet
