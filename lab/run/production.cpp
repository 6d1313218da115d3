#include "hamlet/lab/run/production.h"

#include "hamlet/proto/text.h"
#include "hamlet/server/world/rule_module.h"

namespace hamlet::lab {

StoryStyle read_story_style(const Section& root) {
  const Section story = root.section("story");
  StoryStyle style{.small_talk = story.flag("small_talk", true)};
  const Section actions = story.section("actions");
  for (const std::string& key : actions.keys()) style.actions[upper(key)] = actions.text(key);
  const Section proposals = story.section("proposals");
  for (const std::string& key : proposals.keys()) style.proposals[lower(key)] = proposals.text(key);
  return style;
}

Production load_production(WorldSource source) {
  const Setting settings = load_settings(source);
  SettingsReader reader(settings);
  WorldSpec spec = read_world_spec(reader.root(), source);
  read_rule_modules(reader.root().section("rules"), spec);
  cast::Cast cast(reader.root(), spec);
  StoryStyle story = read_story_style(reader.root());
  reader.refuse_unknown_keys();
  reader.throw_faults();
  return {std::move(source), std::move(spec), std::move(cast), std::move(story), reader.doubts()};
}

}  // namespace hamlet::lab
