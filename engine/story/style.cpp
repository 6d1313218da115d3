#include "engine/story/style.h"

#include <algorithm>

#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

constexpr double kAnyFeeling = 100;

using Names = std::vector<std::string>;

Ways read_any_ways(const Section& section, std::string_view key) {
  Ways ways = section.texts(key);
  if (!ways.empty()) return ways;
  section.fault(key, "give a sentence, or a list of at least one");
  return {""};
}

Ways read_ways(const Section& section, std::string_view key, const Names& blanks) {
  Ways ways = read_any_ways(section, key);
  for (const std::string& way : ways) {
    const std::string rest = expand(way, [&](std::string_view name) {
      const bool known =
          std::ranges::count(blanks, name) > 0 || name.find('|') != std::string_view::npos;
      return known ? std::string() : '{' + std::string(name) + '}';
    });
    if (const std::size_t brace = rest.find('{'); brace != std::string::npos) {
      const std::string unknown = rest.substr(brace, rest.find('}', brace) - brace + 1);
      section.fault(key, "cannot fill " + quote(unknown.empty() ? "{" : unknown) +
                             "; the blanks here are {" + join(blanks, "}, {") + '}');
    }
  }
  return ways;
}

void read_book(const Section& section, const Names& blanks, PhraseBook& book,
               const std::string& prefix = "") {
  for (const std::string& key : section.keys()) {
    book[lower(prefix + key)] = read_ways(section, key, blanks);
  }
}

void read_lines(const Section& section, PhraseBook& lines) {
  const auto read = [&](const char* key, const Names& blanks) {
    if (section.has(key)) lines[key] = read_ways(section, key, blanks);
  };
  for (const char* key : {"enters", "leaves", "arrives"}) read(key, {"who", "where"});
  read("talk", {"who", "whom", "where", "speech"});
  for (const char* key : {"yes", "no"}) read(key, {"who", "whom"});
  for (const char* key : {"accepted", "refused", "returned"}) read(key, {"it", "who", "whom"});
}

Reasons read_reasons(const Section& section) {
  Reasons reasons{.explains = section.texts("explains")};
  if (reasons.explains.empty()) section.fault("explains", "name what these are reasons for");
  for (const std::string& key : section.keys()) {
    if (key == "explains") continue;
    reasons.events[lower(key)] = read_ways(section, key, {"who", "cause", "target"});
  }
  return reasons;
}

/// Those of docs/reference/director.md, and then the world's own.
PhraseBook read_cues(const Section& section) {
  PhraseBook cues{{"meet", {"{who} is to meet {with}{where}"}},
                  {"go_to", {"{who} is to wait{where}"}},
                  {"just_did", {"{who} is not to propose {proposal} to {with} again for a while"}},
                  {"say", {"{who} is given a line to say"}},
                  {"set_feeling", {"{who} is to feel {value} towards {towards}"}},
                  {"set_affect", {"{who} is to change in temperament: {attributes}"}},
                  {"appraise", {"{who} is to feel as if this had happened: {event}"}}};
  for (const std::string& key : section.keys()) cues[lower(key)] = read_any_ways(section, key);
  return cues;
}

}  // namespace

PhraseBook usual_lines(bool is_short) {
  PhraseBook lines{
      {"arrives",
       {"{who} {arrives|arrive}{where}", "{who} {is|are} now{where}",
        "{who} {turns|turn} up{where}", "{who} {ends|end} up{where}"}},
      {"talk",
       {R"({who} to {whom}{where}: "{speech}")", R"({who} turns to {whom}{where}: "{speech}")",
        R"({who} speaks to {whom}{where}: "{speech}")", R"({who} addresses {whom}: "{speech}")",
        R"({who} has a word for {whom}{where}: "{speech}")",
        R"({who} says to {whom}{where}: "{speech}")"}},
      {"yes", {"{who} says yes to {whom}"}},
      {"no", {"{who} says no to {whom}"}},
      {"accepted",
       {"{it}, and {whom} says yes", "{it}, and {whom} agrees", "{it}, and {whom} is willing",
        "{it}, and gets a yes", "{it}, and {whom} accepts", "{it}, and {whom} goes along with it"}},
      {"refused",
       {"{it}, but {whom} says no", "{it}, but {whom} refuses", "{it}, but is turned down",
        "{it}, but {whom} will not hear of it", "{it}, but gets a no"}},
      {"returned",
       {"{it}, and {whom} does the same", "{it}, and {whom} answers in kind",
        "{it}, and {whom} does likewise"}}};
  if (!is_short) {
    for (auto& [name, ways] : lines) ways.resize(1);
  }
  return lines;
}

StoryStyle read_story_style(const Section& root) {
  const Section story = root.section("story");
  StoryStyle style{.small_talk = story.flag("small_talk", true),
                   .opening = story.text("opening", ""),
                   .once = story.texts("once"),
                   .first = story.texts("first"),
                   .filler = story.texts("filler")};
  const Section actions = story.section("actions");
  for (const std::string& key : actions.keys()) {
    const Names blanks =
        lower(key) == "failed" ? Names{"who", "reason"} : Names{"who", "whom", "item", "where"};
    style.actions[lower(key)] = read_ways(actions, key, blanks);
  }
  read_book(story.section("proposals"), {"who", "whom", "where", "what"}, style.proposals);
  read_book(story.section("events"), {"who", "cause", "target", "where"}, style.events);
  if (const Setting* facts = root.raw("facts")) {
    for (const Setting& fact : facts->children) {
      const Ways usual{"{who} {learns|learn} of \"" + lower(in_words(fact.key)) + '"'};
      style.events.try_emplace("fact_" + lower(fact.key), usual);
    }
  }
  for (const Section& from : story.sections("transitions")) {
    read_book(from, {"who", "reason", "where"}, style.transitions, from.name() + '.');
  }
  read_book(story.section("mutual"), {"who", "whom", "where"}, style.mutual);
  style.cues = read_cues(story.section("cues"));
  style.lines = usual_lines(!style.small_talk);
  read_lines(story.section("lines"), style.lines);
  // Only the viewer shows these.
  for (const char* condition : {"held", "dead"}) story.section("conditions").text(condition, "");
  const Section places = story.section("places");
  for (const std::string& key : places.keys()) style.places[lower(key)] = places.text(key);
  for (const Section& item : story.sections("items")) {
    style.one_item[lower(item.name())] = item.text("one");
    style.many_items[lower(item.name())] = item.text("many");
  }
  for (const Section& line : story.sections("feelings")) {
    style.feelings.push_back({line.name(),
                              line.number("above", -kAnyFeeling, kAnyFeeling, -kAnyFeeling),
                              line.number("below", -kAnyFeeling, kAnyFeeling, kAnyFeeling),
                              read_ways(line, "text", {"who", "whom"})});
  }
  for (const Section& each : story.sections("reasons")) style.reasons.push_back(read_reasons(each));
  return style;
}

}  // namespace hamlet
