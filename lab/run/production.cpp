#include "hamlet/lab/run/production.h"

#include "hamlet/lab/analysis/spec.h"
#include "hamlet/server/world/rule_module.h"

namespace hamlet::lab {

Production load_production(WorldSource source) {
  const Setting settings = load_settings(source);
  SettingsReader reader(settings);
  WorldSpec spec = read_world_spec(reader.root(), source);
  read_rule_modules(reader.root().section("rules"), spec);
  cast::Cast cast(reader.root(), spec, source);
  StoryStyle story = read_story_style(reader.root());
  analysis::read_spec(reader.root());  // For its faults: a report reads it from the recording.
  reader.refuse_unknown_keys();
  reader.throw_faults();
  return {std::move(source), std::move(spec), std::move(cast), std::move(story), reader.doubts()};
}

}  // namespace hamlet::lab
