#include "agents/cast/town/part.h"

#include "agents/cast/cast.h"
#include "engine/loader/own_keys.h"
#include "hamlet/proto/input_error.h"

namespace hamlet::cast {
namespace {

Cast read_cast(const CharacterOptions& options) {
  WorldSource source = WorldSource::open(options.world, options.settings);
  const Setting settings = load_settings(source);
  SettingsReader reader(settings);
  Cast cast(reader.root(), read_world_spec(reader.root(), source), source);
  if (!options.settings.empty()) refuse_unknown_settings(options.world, reader);
  reader.throw_faults();
  return cast;
}

Cast cast_of_no_world() {
  WorldSource source("", "", {});
  const Setting settings;
  SettingsReader reader(settings);
  return {reader.root(), WorldSpec(), source};
}

}  // namespace

Part read_part(const CharacterOptions& options) {
  const bool has_world = !options.world.empty();
  if (!has_world && (!options.role.empty() || !options.settings.empty())) {
    throw InputError("a role and settings belong to a world, so name that too");
  }
  Part part = (has_world ? read_cast(options) : cast_of_no_world()).part(options.role);
  part.affect = options.affect;
  part.feels = has_world || options.affect != nullptr;
  return part;
}

}  // namespace hamlet::cast
