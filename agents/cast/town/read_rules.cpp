#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "agents/cast/town/reading.h"
#include "engine/loader/time_range.h"
#include "hamlet/proto/chat.h"
#include "proto/limits.h"

namespace hamlet::cast {
namespace {

constexpr double kMostSeconds = 1e8;
/// With its `To:` list and its smilies, a phrase must fit in one message.
constexpr std::size_t kMostPhraseBytes = 400;
constexpr std::size_t kMostPlotFacts = 256;
constexpr std::string_view kHome = "home";

struct Timer {
  std::string_view key;
  Span Manners::* field;
  Span usual;
};

constexpr std::array kTimers{
    Timer{"talk_every", &Manners::talk_every, seconds(3, 6)},
    Timer{"act_every", &Manners::act_every, seconds(2, 4)},
    Timer{"propose_every", &Manners::propose_every, seconds(5, 10)},
    Timer{"muse_every", &Manners::muse_every, seconds(15, 25)},
    Timer{"answer_within", &Manners::answer_within, seconds(5, 5)},
    Timer{"patience", &Manners::patience, seconds(22, 26)},
    Timer{"out_of_sight", &Manners::out_of_sight, seconds(6, 6)},
    Timer{"absence", &Manners::absence, seconds(20, 20)},
    Timer{"longest_stay", &Manners::longest_stay, seconds(60, 80)},
    Timer{"longest_interruption", &Manners::longest_interruption, seconds(12, 20)},
    Timer{"longest_chase", &Manners::longest_chase, seconds(30, 40)},
    Timer{"apart", &Manners::apart, seconds(45, 60)},
    Timer{"sulk", &Manners::sulk, seconds(30, 30)},
    Timer{"linger", &Manners::linger, seconds(2, 6)},
    Timer{"at_home", &Manners::at_home, seconds(40, 100)},
    Timer{"search", &Manners::search, seconds(90, 150)},
    Timer{"typing", &Manners::typing, seconds(20, 20)},
    Timer{"wearies_for", &Manners::wearies_for, seconds(30, 30)}};

struct Leaning {
  std::string_view key;
  double Manners::* field;
  double usual;
  double least;
  double most;
};

constexpr std::array kLeanings{
    Leaning{"companion_above", &Manners::companion_above, 0, -kAnyFeeling, kAnyFeeling},
    Leaning{"friend_above", &Manners::friend_above, 0.4, -kAnyFeeling, kAnyFeeling},
    Leaning{"wearies_after", &Manners::wearies_after, 3, 1, 1000},
    Leaning{"jealous_above", &Manners::jealous_above, 0.5, -kAnyFeeling, kAnyFeeling},
    Leaning{"gift_above", &Manners::gift_above, 1, -kAnyFeeling, kAnyFeeling},
    Leaning{"fickleness", &Manners::fickleness, 0.5, 0, 1},
    Leaning{"attention", &Manners::attention, 1, 0, kAnyFeeling},
    Leaning{"hesitation", &Manners::hesitation, 0.15, 0, 1},
    Leaning{"moodiness", &Manners::moodiness, 0.5, 0, 1}};

Manners usual_manners() {
  Manners manners{.earshot = 5 * kCellSize};
  for (const Timer& timer : kTimers) manners.*timer.field = timer.usual;
  for (const Leaning& leaning : kLeanings) manners.*leaning.field = leaning.usual;
  return manners;
}

Tick read_time(const Section& section, std::string_view key, double fallback) {
  return ticks_of(section.number(key, 0, kMostSeconds, fallback));
}

double read_feeling(const Section& section, std::string_view key, double fallback) {
  return section.number(key, -kAnyFeeling, kAnyFeeling, fallback);
}

Places read_places(const Section& section, std::string_view key, const WorldSpec& world) {
  std::vector<std::string> words = world.place_names();
  words.emplace_back(kHome);
  Places places;
  for (const std::size_t index : section.choices(key, words)) {
    if (index == world.places.size()) {
      places.home = true;
    } else {
      places.named.push_back(world.places[index]);
    }
  }
  return places;
}

/// The row's name, which must come through the chat grammar unchanged.
std::string read_word(const Section& section, ChatKind kind) {
  const Chat chat = parse_chat(chat_body(kind, section.name()));
  if (const auto error = check_name(section.name())) {
    section.fault("", error->text);
  } else if (chat.kind != kind || !equals_any_case(chat.subject, section.name())) {
    section.fault("", "this name cannot be said as one word");
  }
  return chat.subject;
}

EventId event_named(Rules& rules, const std::string& name) {
  if (const EventRule* known = find_named(rules.events, name)) {
    return static_cast<EventId>(known - rules.events.data());
  }
  rules.events.push_back({lower(name)});
  return rules.events.size() - 1;
}

PlotFact read_fact(const Section& section, const WorldSpec& world, Rules& rules) {
  PlotFact fact{.name = section.name(),
                .above = read_feeling(section, "above", 0.5),
                .about_below = read_feeling(section, "about_below", kAnyFeeling),
                .chance = section.number("chance", 0, 1, 0.3),
                .found_at = read_places(section, "found_at", world),
                .found_on = section.text("found_on", ""),
                .learnt = add_event(section, "fact_" + section.name(), rules),
                .betrayed = add_event(section, "fact_" + section.name() + "_told", rules)};
  if (fact.found_at.home) section.fault("found_at", "name the home's place");
  if (section.has("about")) {
    const std::vector<std::string> names = world.cast_names();
    const std::size_t index = section.choice("about", names);
    if (index < names.size()) fact.about = names[index];
  }
  for (const auto& [key, lines] :
       {std::pair("says", &fact.says), std::pair("admits", &fact.admits)}) {
    read_lines(section, key, *lines);
    for (const std::string& line : *lines) {
      const auto entry = rules.fact_by_words.emplace(plain_words(line), rules.facts.size()).first;
      if (entry->first.empty() || entry->second != rules.facts.size()) {
        section.fault(key, quote(line) + " must have words, and differ from every other fact's");
      }
    }
  }
  return fact;
}

Terms read_terms(const Section& section, const WorldSpec& world, const Rules& rules) {
  const std::vector<std::string> facts = names_of(rules.facts);
  Terms terms{.knows = section.choices("knows", facts),
              .unless_knows = section.choices("unless_knows", facts),
              .reveals = section.choices("reveals", facts),
              .has = section.text("has", ""),
              .gives = section.text("gives", ""),
              .once = section.flag("once", false)};
  if (section.has("whom")) {
    const std::vector<std::string> names = world.cast_names();
    for (const std::size_t index : section.choices("whom", names))
      terms.whom.push_back(names[index]);
  }
  read_lines(section, "says", terms.says);
  return terms;
}

ActionRule read_action(const Section& section, const WorldSpec& world, Rules& rules) {
  const std::string stem = "action_" + section.name();
  const std::string undergone = section.text("felt_as", stem + "_by");
  if (const auto error = check_name(undergone); error && section.has("felt_as")) {
    section.fault("felt_as", error->text);
  }
  ActionRule action{
      .name = read_word(section, ChatKind::kAction),
      .index = rules.actions.size(),
      .to = static_cast<Recipient>(
          section.choice("to", {"anyone", "person", "attractive", "animal", "kin"}, 0)),
      .tone = static_cast<Tone>(section.choice("tone", {"neutral", "kind", "hostile"}, 0)),
      .above = read_feeling(section, "above", -kAnyFeeling),
      .below = read_feeling(section, "below", kAnyFeeling),
      .at = read_places(section, "at", world),
      .every = read_time(section, "every", 10),
      .chance = section.number("chance", 0, 1, 1),
      .touch = section.flag("touch", false),
      .farewell = section.flag("farewell", false),
      .mutual = section.flag("mutual", false),
      .done = event_named(rules, stem),
      .undergone = event_named(rules, undergone),
      .witnessed = event_named(rules, stem + "_other"),
      .terms = read_terms(section, world, rules)};
  action.needs_consent = action.mutual;
  if (action.above >= action.below) section.fault("below", "this must be more than `above`");
  return action;
}

ProposalRule read_proposal(const Section& section, const WorldSpec& world, Rules& rules) {
  ProposalRule proposal{.name = read_word(section, ChatKind::kProposal),
                        .index = rules.proposals.size(),
                        .above = read_feeling(section, "above", -kAnyFeeling),
                        .at = read_places(section, "at", world),
                        .not_at = read_places(section, "not_at", world),
                        .again = read_time(section, "again", 60),
                        .retry = read_time(section, "retry", 10),
                        .chance = section.number("chance", 0, 1, 1),
                        .go_to = read_places(section, "go_to", world),
                        .stay = read_time(section, "stay", 0),
                        .dismisses_others = section.flag("dismisses_others", false),
                        .ends_visit = section.flag("ends_visit", false),
                        .terms = read_terms(section, world, rules)};
  proposal.accept_above = read_feeling(section, "accept_above", proposal.above);
  if (proposal.go_to.named.size() + (proposal.go_to.home ? 1 : 0) > 1) {
    section.fault("go_to", "name one place");
  }
  if (!proposal.go_to.empty()) {
    proposal.outing_over = event_named(rules, "outing_" + proposal.name);
  } else if (proposal.stay > 0) {
    section.fault("stay", "there is nowhere to stay without `go_to`");
  }
  const std::vector<std::size_t> actions = section.choices("action", names_of(rules.actions));
  if (actions.size() > 1) section.fault("action", "name one action");
  if (!actions.empty()) {
    rules.actions[actions[0]].needs_consent = true;
    proposal.action = &rules.actions[actions[0]];
  }
  return proposal;
}

}  // namespace

EventId add_event(const Section& section, const std::string& name, Rules& rules) {
  if (const auto error = check_name(name)) section.fault("", error->text);
  return event_named(rules, name);
}

void read_lines(const Section& section, std::string_view key, std::vector<std::string>& lines) {
  if (!section.has(key)) return;
  lines = section.texts(key);
  if (lines.empty()) section.fault(key, "give at least one phrase");
  for (const std::string& line : lines) {
    const Chat chat = parse_chat(addressed({"Anyone"}, line));
    if (line.size() > kMostPhraseBytes) {
      section.fault(key, fmt::format("the limit is {} bytes a phrase", kMostPhraseBytes));
    } else if (chat.kind != ChatKind::kTalk || chat.to->size() != 1) {
      section.fault(key, quote(line) + " would be heard as an action, a proposal or a name");
    }
  }
}

Span read_span(const Section& section, std::string_view key, Span fallback) {
  const std::optional<TimeRange> range = read_time_range(section, key, kMostSeconds);
  if (!range) return fallback;
  return {std::max<Tick>(range->least, 1), std::max<Tick>(range->most, 1)};
}

Manners read_manners(const Section& section, const Manners& usual) {
  const double cells = section.number("earshot", 2, 100, 1.0 * usual.earshot / kCellSize);
  Manners manners{.earshot = static_cast<std::int32_t>(std::lround(cells * kCellSize))};
  for (const Timer& timer : kTimers) {
    manners.*timer.field = read_span(section, timer.key, usual.*timer.field);
  }
  for (const Leaning& leaning : kLeanings) {
    manners.*leaning.field =
        section.number(leaning.key, leaning.least, leaning.most, usual.*leaning.field);
  }
  return manners;
}

Phrases read_phrases(const Section& section, Phrases usual) {
  for (const PhraseList& list : kPhraseLists) read_lines(section, list.key, usual.*list.lines);
  return usual;
}

void read_rules(const Section& root, const WorldSpec& world, Rules& rules) {
  rules.reach = world.reach;
  rules.places = world.places;
  rules.manners = read_manners(root.section("manners"), usual_manners());
  for (const PhraseList& list : kPhraseLists) rules.phrases.*list.lines = {std::string(list.usual)};
  rules.phrases = read_phrases(root.section("phrases"), rules.phrases);
  for (const std::string_view name : event::kNames) event_named(rules, std::string(name));
  for (const Section& section : root.sections("facts")) {
    if (rules.facts.size() == kMostPlotFacts) {
      section.fault("", fmt::format("the limit is {} facts", kMostPlotFacts));
    }
    rules.facts.push_back(read_fact(section, world, rules));
  }
  for (const Section& section : root.sections("actions")) {
    rules.actions.push_back(read_action(section, world, rules));
  }
  for (const Section& section : root.sections("proposals")) {
    rules.proposals.push_back(read_proposal(section, world, rules));
  }
  read_language(root, rules);
  read_affect(root, rules);
}

}  // namespace hamlet::cast
