#include "lab/run/loaded_world.h"

#include "engine/loader/looks.h"
#include "engine/world/rule_module.h"
#include "hamlet/proto/text.h"
#include "lab/analysis_spec/spec.h"
#include "lab/learning/coding_spec.h"
#include "lab/run/references.h"

namespace hamlet::lab {
namespace {

/// For words that may be anything, since guests bring their own: one that is nearly a word of
/// this world is likelier a slip.
void doubt_near_misses(const Section& section, std::string_view key,
                       const std::vector<std::string>& words,
                       const std::vector<std::string>& known) {
  for (const std::string& word : words) {
    const std::string hint = is_listed(known, word) ? "" : did_you_mean(word, known);
    if (hint.empty()) continue;
    section.doubt(section.origin(key.empty() ? word : key),
                  "this world has no " + quote(word) + hint);
  }
}

/// Those that the cast show, and that a guest is offered.
std::vector<std::string> genders_in(const Section& root, const WorldSpec& spec) {
  std::vector<std::string> genders;
  const Setting looks = with_borrowed_looks(root.raw("looks"));
  SettingsReader reader(looks);
  for (const Section& guest : reader.root().sections("guests")) {
    genders.push_back(guest.text("gender", ""));
  }
  for (const CastMember& member : spec.cast) {
    genders.emplace_back(text_attribute(member.entrance.shown, "gender"));
  }
  return genders;
}

void doubt_spellings(const Section& root, const WorldSpec& spec) {
  const std::vector<std::string> actions = root.section("actions").keys();
  std::vector<std::string> kinds;
  kinds.reserve(spec.items.size());
  for (const Item& item : spec.items) kinds.push_back(item.kind);
  const std::vector<std::string> genders = genders_in(root, spec);
  for (const Section& outcome : root.sections("outcome")) {
    doubt_near_misses(outcome, "actions", outcome.texts("actions"), actions);
  }
  for (const Section& member : root.sections("cast")) {
    if (!is_listed({"fsm", "model"}, member.text("mind", ""))) continue;
    doubt_near_misses(member, "attracted_to", member.texts("attracted_to"), genders);
    doubt_near_misses(member, "collects", member.texts("collects"), kinds);
  }
  const Section story = root.section("story");
  std::vector<std::string> told = story.section("actions").keys();
  // The world's own events are told there too, and are no misspelt actions.
  namespace kind = event_kind;
  for (const std::string_view event : {kind::kPickUp, kind::kDrop, kind::kGive, kind::kAppear,
                                       kind::kVanish, kind::kScored, kind::kFailed}) {
    std::erase(told, event);
  }
  doubt_near_misses(story.section("actions"), "", told, actions);
  const Section places = story.section("places");
  doubt_near_misses(places, "", places.keys(), spec.place_names());
}

}  // namespace

LoadedWorld load_world(WorldSource source) {
  const Setting settings = load_settings(source);
  SettingsReader reader(settings);
  WorldSpec spec = read_world_spec(reader.root(), source);
  read_rule_modules(reader.root().section("rules"), spec);
  cast::Cast cast(reader.root(), spec, source);
  StoryStyle story = read_story_style(reader.root());
  analysis::read_spec(reader.root());  // For its faults: a report reads it from the recording.
  read_references(reader.root(), spec, source);
  learning::read_coding(reader.root(), spec);
  reader.refuse_unknown_keys();
  reader.throw_faults();
  doubt_spellings(reader.root(), spec);
  return {std::move(source), std::move(spec), std::move(cast), std::move(story), reader.doubts()};
}

}  // namespace hamlet::lab
