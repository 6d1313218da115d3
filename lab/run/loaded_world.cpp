#include "lab/run/loaded_world.h"

#include <fmt/core.h>

#include "engine/loader/looks.h"
#include "engine/loader/script_words.h"
#include "engine/match/moment.h"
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

/// With no rule module, the loader has already doubted every kind that is not there.
void doubt_kinds_that_rules_make(const Section& root, const WorldSpec& spec) {
  if (spec.rules.children.empty()) return;
  const std::vector<std::string> kinds = possible_item_kinds(spec);
  for (const auto& [table, key] :
       {std::pair("scores", "pick_up"), {"scores", "deliver"}, {"doors", "key"}}) {
    for (const Section& entry : root.sections(table)) {
      doubt_near_misses(entry, key, entry.texts(key), kinds);
    }
  }
}

void doubt_coding(const Section& table, const WorldSpec& spec) {
  if (!table.has("planes") && !table.has("actions")) return;
  const std::vector<std::string> kinds = possible_item_kinds(spec);
  const std::vector<std::string> acts = script_words(spec);
  for (const std::string& name : table.texts("planes")) {
    using enum learning::Plane::Kind;
    const learning::Plane plane = learning::parse_plane(name);
    const std::vector<std::string_view> parts = split(plane.subject, '.');
    if ((plane.kind == kItem || plane.kind == kCarrying) && !plane.subject.empty()) {
      doubt_near_misses(table, "planes", {plane.subject}, kinds);
    } else if (plane.kind == kPercept && parts.size() > 2 && parts[0] == "door") {
      doubt_near_misses(table, "planes", {std::string(parts[1])}, spec.door_names());
    }
  }
  for (const std::string& name : table.texts("actions")) {
    using enum learning::Action::Kind;
    const auto [kind, subject] = learning::parse_action(name);
    if (subject.empty() || kind == kGoTo || kind == kSay) continue;
    doubt_near_misses(table, "actions", {subject}, kind == kAct || kind == kActOn ? acts : kinds);
  }
}

/// A script that asks for the events of a misspelt kind would never get any.
void doubt_event_kinds(const Section& root, const WorldSpec& spec) {
  constexpr std::string_view kAsking = ":events(\"";
  std::vector<std::string> known = world_moment_kinds();
  std::vector<std::pair<std::string, std::string>> asked;  // Where, and for what.
  WorldSpec rest{.rules = spec.rules};
  for (const Script& script : spec.scripts) {
    std::string& text = rest.scripts.emplace_back().text;
    int number = 0;
    for (std::string_view line : split_lines(script.text)) {
      ++number;
      if (const std::size_t at = line.find(kAsking); at != std::string_view::npos) {
        line.remove_prefix(at + kAsking.size());
        const std::string_view kind = line.substr(0, line.find('"'));
        asked.emplace_back(fmt::format("{}:{}", script.path, number), kind);
        line.remove_prefix(kind.size());
      }
      text += line;
    }
  }
  std::ranges::move(script_words(rest), std::back_inserter(known));
  for (const auto& [origin, kind] : asked) {
    const std::string hint = is_listed(known, kind) ? "" : did_you_mean(kind, known);
    if (!hint.empty()) root.doubt(origin, "no event is of the kind " + quote(kind) + hint);
  }
}

void doubt_spellings(const Section& root, const WorldSpec& spec) {
  doubt_kinds_that_rules_make(root, spec);
  doubt_coding(root.section("learning"), spec);
  doubt_event_kinds(root, spec);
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
