#include "lab/analysis_spec/spec.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::analysis {
namespace {

constexpr double kLongestSeconds = 86'400;
constexpr double kGreatestFeeling = 1e6;

Tick ticks_at(const Section& section, std::string_view key, std::optional<double> seconds = {}) {
  return std::llround(section.number(key, 0, kLongestSeconds, seconds) * kTicksPerSecond);
}

/// Turns what a parser throws into a fault at that key.
template <class Parse>
void parse_at(const Section& section, std::string_view key, Parse parse) {
  try {
    parse();
  } catch (const InputError& error) {
    section.fault(key, error.what());
  }
}

TextPattern required_pattern(const Section& section, std::string_view key) {
  TextPattern pattern{section.texts(key)};
  if (pattern.alternatives.empty()) section.fault(key, "needs a pattern, or a list of them");
  return pattern;
}

/// The state, and the place if there is one.
std::vector<ScenePart> usual_parts() {
  const auto given = [](const char* fact) { return Match{{{fact, {{"?*"}}}}}; };
  return {
      {"state", true, {{given("state"), "{state}", "My state was '{state}'"}, {{}, "", "I was"}}},
      {"place", false, {{given("place"), "at {place}", "at {place}"}, {{}, "", "on the map"}}}};
}

class SpecReader {
 public:
  Spec read(const Section& top) && {
    spec_.characters = top.texts("characters");
    if (spec_.characters.size() > Spec::kMostCharacters) {
      top.fault("characters", fmt::format("lists more than {}", Spec::kMostCharacters));
    }
    if (spec_.characters == std::vector<std::string>{"*"}) {
      spec_.characters.clear();
      spec_.most_characters = Spec::kMostCharacters;
    }
    const std::array parts{&spec_.with_feelings, &spec_.with_scenes, &spec_.with_movement};
    for (const std::size_t part : top.choices("without", {"feelings", "scenes", "movement"})) {
      *parts[part] = false;
    }
    spec_.timelines = top.texts("timelines");
    if (spec_.timelines.empty()) spec_.timelines = {"state", "place", "companion"};
    for (std::string& fact : spec_.timelines) fact = lower(fact);
    spec_.facts = {"who", "state", "place"};
    spec_.facts.insert(spec_.timelines.begin(), spec_.timelines.end());
    spec_.pair_within = ticks_at(top, "pair_within", 15);
    spec_.plot = {top.has("plot") ? top.texts("plot") : std::vector<std::string>{"*"}};
    spec_.similar = top.number("similar", 0, 1, 0.4);
    const Section words = top.section("words");
    for (const std::string& key : words.keys()) spec_.words[lower(key)] = words.text(key);

    spec_.distinct = {top.texts("distinct")};
    read_lead(top.section("lead"));
    read_scenes(top.section("scenes"));
    read_feelings(top.section("feelings"));
    read_conditions(top.section("endings"), ConditionKind::kEnding);
    read_conditions(top.section("key_points"), ConditionKind::kKeyPoint);
    read_suspicions(top.section("suspicious"));
    if (top.has("clusters")) read_clustering(top.section("clusters"));
    for (const Section& tie : top.sections("ties")) {
      spec_.ties.push_back({tie.name(),
                            required_pattern(tie, "made"),
                            {tie.texts("broken")},
                            tie.flag("mutual", false)});
    }
    read_references(top.section("reference"));
    return std::move(spec_);
  }

 private:
  /// Lower-cases each `{name}` in the text, and adds it to the facts to follow.
  std::string with_blanks(const std::string& text) {
    return expand(text, [this](std::string_view blank) {
      const std::string name = lower(blank);
      spec_.facts.insert(name.starts_with("first.") ? name.substr(name.find('.') + 1) : name);
      return '{' + name + '}';
    });
  }

  Match match_at(const Section& parent, std::string_view key) {
    const Section section = parent.section(key);
    Match match;
    for (const std::string& fact : section.keys()) {
      TextPattern pattern = required_pattern(section, fact);
      for (std::string& text : pattern.alternatives) text = with_blanks(text);
      spec_.facts.insert(lower(fact));
      match.patterns.emplace_back(lower(fact), std::move(pattern));
    }
    return match;
  }

  std::vector<std::string> part_names() const {
    std::vector<std::string> names;
    names.reserve(spec_.parts.size());
    for (const ScenePart& part : spec_.parts) names.push_back(part.name);
    return names;
  }

  void read_lead(const Section& lead) {
    const std::vector<std::string> sections{
        "clusters", "ties",      "differences", "endings",  "story",    "feelings", "sub-scenes",
        "stories",  "timelines", "actions",     "movement", "messages", "outliers"};
    spec_.lead = {lead.text("question", ""), lead.texts("figures")};
    for (const std::size_t index : lead.choices("sections", sections)) {
      spec_.lead.sections.push_back(sections[index]);
    }
  }

  void read_scenes(const Section& scenes) {
    spec_.shortest_scene = ticks_at(scenes, "shortest", 5);
    const Section parts = scenes.section("parts");
    for (const std::string& name : parts.keys()) {
      ScenePart part{lower(name)};
      for (const Section& rule : parts.sections(name)) {
        const std::string is = with_blanks(rule.text("is"));
        part.rules.push_back({match_at(rule, "when"), is, with_blanks(rule.text("tell", is))});
      }
      if (part.rules.empty()) parts.fault(name, "needs a list of rules");
      spec_.parts.push_back(std::move(part));
    }
    spec_.keeps_all_parts_if_stateless = spec_.parts.empty() && !scenes.has("kept");
    if (spec_.parts.empty()) spec_.parts = usual_parts();
    if (!scenes.has("kept")) return;
    for (ScenePart& part : spec_.parts) part.kept = false;
    for (const std::size_t index : scenes.choices("kept", part_names())) {
      spec_.parts[index].kept = true;
    }
  }

  void read_feelings(const Section& feelings) {
    spec_.conflict = feelings.number("conflict", -kGreatestFeeling, kGreatestFeeling, -1);
    spec_.recovery = feelings.number("recovery", -kGreatestFeeling, kGreatestFeeling, 1);
    spec_.too_fast = ticks_at(feelings, "too_fast", 30);
    for (const Section& section : feelings.sections("bands")) {
      Band band{.name = section.name(), .tell = section.text("tell", "")};
      const std::string bound = section.text("is");
      parse_at(section, "is", [&] { band.bound = Bound::parse(bound); });
      spec_.bands.push_back(std::move(band));
    }
    if (!spec_.bands.empty()) return;
    spec_.bands = {{"positive", {">", 0}, "I liked {whom}"},
                   {"negative", {"<", 0}, "I disliked {whom}"}};
  }

  void read_conditions(const Section& section, ConditionKind group) {
    for (const std::string& name : section.keys()) {
      NamedCondition condition{name, group};
      for (const std::string& line : section.texts(name)) {
        parse_at(section, name, [&] { condition.when.add_line(line); });
      }
      spec_.conditions.push_back(std::move(condition));
    }
  }

  void check_parts(const Section& rule, std::string_view key, const Match& match) const {
    const std::vector<std::string> names = part_names();
    for (const auto& [name, pattern] : match.patterns) {
      if (name == "who" || std::ranges::count(names, name) != 0) continue;
      rule.fault(key, fmt::format("{} is not a part of a sub-scene ({}){}", quote(name),
                                  join(names, ", "), did_you_mean(name, names)));
    }
  }

  void read_suspicions(const Section& suspicious) {
    read_conditions(suspicious.section("endings"), ConditionKind::kSuspicious);
    for (const Section& rule : suspicious.sections("scenes")) {
      SuspiciousPair pair{rule.name(), match_at(rule, "first"), match_at(rule, "second")};
      check_parts(rule, "first", pair.first);
      check_parts(rule, "second", pair.second);
      spec_.scene_pairs.push_back(std::move(pair));
    }
    for (const Section& rule : suspicious.sections("changes")) {
      spec_.changes.push_back({rule.name(), match_at(rule, "first"), match_at(rule, "second")});
    }
    for (const Section& rule : suspicious.sections("actions")) {
      spec_.action_pairs.push_back(
          {rule.name(), required_pattern(rule, "first"), required_pattern(rule, "second")});
    }
    for (const Section& rule : suspicious.sections("stretches")) {
      spec_.stretches.push_back({rule.name(), match_at(rule, "when"), ticks_at(rule, "lasts"),
                                 rule.flag("standing", false)});
    }
    for (const Section& rule : suspicious.sections("appraisals")) {
      spec_.appraisals.push_back({rule.name(),
                                  required_pattern(rule, "event"),
                                  {rule.texts("emotions")},
                                  {rule.texts("after")},
                                  ticks_at(rule, "within", seconds_of(spec_.pair_within))});
    }
  }

  void read_clustering(const Section& clusters) {
    spec_.clustering = {
        .deeds = clusters.texts("deeds"),
        .period =
            clusters.integer("period", 1, std::llround(kLongestSeconds), 300) * kTicksPerSecond,
        .apart = clusters.number("apart", 0, 1, 0.4)};
    if (spec_.clustering.deeds.empty() || spec_.clustering.deeds.size() > Clustering::kMostDeeds) {
      clusters.fault("deeds", fmt::format("name from 1 to {} deeds", Clustering::kMostDeeds));
    }
  }

  void read_references(const Section& reference) {
    spec_.reference_source = reference.text("source", "reference");
    const Section percent = reference.section("percent");
    for (const std::string& name : percent.keys()) {
      spec_.references[lower(name)] = percent.number(name, 0, 100);
    }
  }

  Spec spec_;
};

}  // namespace

bool Spec::follows(std::string_view name, std::size_t followed) const {
  return characters.empty() ? followed < most_characters : is_listed(characters, name);
}

Spec read_spec(const Section& root) { return SpecReader().read(root.section("analysis")); }

}  // namespace hamlet::analysis
