#include "engine/story/narrator.h"

#include <algorithm>

#include <fmt/core.h>

#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

/// After a shorter silence, it is still the same conversation or the same scene.
constexpr Tick kMemory = 30 * kTicksPerSecond;

/// Words with blanks are a whole sentence, and others take their place in the `usual` one.
std::string sentence_of(const std::string& words, std::string_view usual) {
  return words.find('{') != std::string::npos ? words : fill(usual, {{"words", words}});
}

std::string in_brackets(const Attributes& attributes) {
  std::vector<std::string> pairs;
  for (const auto& [name, value] : attributes) pairs.push_back(name + ' ' + plain_text(value));
  return pairs.empty() ? "" : " (" + join(pairs, ", ") + ')';
}

}  // namespace

void Narrator::introduce(AgentId seat, const std::string& name, Vec3 location) {
  present_[seat] = {name, location};
  seats_[name] = seat;
}

void Narrator::note_moves(const Frame& frame) {
  for (const Arrival& each : frame.inputs.arrivals) introduce(each.agent, each.name, {});
  for (const Pose& pose : frame.results.poses) present_[pose.agent].location = pose.location;
}

void Narrator::note_departures(const Frame& frame) {
  for (const AgentId seat : frame.inputs.departures) {
    const std::string name = present_[seat].name;
    if (find(name) == &present_[seat]) seats_.erase(name);
    present_.erase(seat);
    std::erase_if(feelings_, [&](const auto& told) {
      return told.first.first == name || told.first.second == name;
    });
  }
}

const Narrator::Person* Narrator::find(const std::string& name) const {
  const auto seat = seats_.find(name);
  const auto person = seat == seats_.end() ? present_.end() : present_.find(seat->second);
  return person == present_.end() ? nullptr : &person->second;
}

/// With a blank in front, or nothing.
std::string Narrator::where(const std::string& name) const {
  const Person* person = find(name);
  if (person == nullptr) return {};
  const auto place =
      std::ranges::find_if(places_, [&](const Place& p) { return p.contains(person->location); });
  if (place == places_.end()) return {};
  const std::string* words = find_words(style_.places, place->name);
  return words != nullptr ? ' ' + *words : " (" + in_words(place->name) + ')';
}

bool Narrator::is_news(std::string what, std::vector<std::string> names) {
  std::ranges::sort(names);
  names.push_back(std::move(what));
  return recent_.insert_or_assign(std::move(names), now_).second;
}

/// A bot may give one order in every tick, and rules may add many items at once.
bool Narrator::is_echo(const Event& event, const std::string& text) {
  namespace kind = event_kind;
  if (event.kind != kind::kArrived && event.kind != kind::kFailed && event.kind != kind::kAppear &&
      event.kind != kind::kVanish) {
    return false;
  }
  const auto [last, is_first] = recent_.try_emplace({text}, now_);
  return std::exchange(last->second, now_) >= now_ - 1 && !is_first;
}

std::string Narrator::arrival(const Event& event, bool& minor) const {
  if (event.detail.empty()) return {};
  const Person* person = find(event.actor);
  const bool alone = person == nullptr || person->companion.empty();
  minor = alone && !style_.small_talk;
  const std::string who = alone ? event.actor : event.actor + " and " + person->companion;
  if (const std::string* words = find_words(style_.places, event.detail)) {
    return who + (alone ? " arrives " : " arrive ") + *words;
  }
  return who + (alone ? " reaches " : " reach ") + in_words(event.detail);
}

std::string Narrator::text_for(const Event& event, bool& minor) {
  namespace kind = event_kind;
  const std::string& who = event.actor;
  const std::string thing = event.item ? in_words(event.item->kind) : "";
  const std::string item = event.item ? "the " + thing : "";
  const bool is_act = event.kind == kind::kAct;
  const std::string* words = find_words(style_.actions, event.kind);
  const auto filled = [&](std::string_view sentence) {
    return fill(sentence,
                {{"who", who}, {"whom", event.target}, {"item", item}, {"where", where(who)}});
  };
  if (event.kind == kind::kFailed) {
    minor = words == nullptr || !is_news(event.detail, {who});
    if (words == nullptr) return who + " cannot " + in_words(event.detail);
    return fill(*words, {{"who", who}, {"reason", event.detail}});
  }
  if (event.kind == kind::kJoin) {
    if (style_.places.empty() || where(who).empty()) return who + " enters" + where(who);
    return who + (now_ == 1 ? " is" : " appears") + where(who);
  }
  if (event.kind == kind::kLeave) return who + " leaves the world";
  if (event.item && words != nullptr) {
    std::string sentence = filled(sentence_of(*words, "{who} {words} {item}"));
    if (words->starts_with("{item}")) sentence[0] = 'T';
    return sentence;
  }
  if (event.kind == kind::kPickUp) return who + " picks up " + item;
  if (event.kind == kind::kDrop) return who + " drops " + item;
  if (event.kind == kind::kGive) return fmt::format("{} gives {} to {}", who, item, event.target);
  if (event.kind == kind::kAppear) return event.item ? "The " + thing + " appears" : "";
  if (event.kind == kind::kScored) return who + " scores for the " + in_words(event.detail);
  if (event.kind == kind::kAnnounce) return event.detail;
  if (event.kind == kind::kPrint) return "The rules print: " + event.detail;
  if (event.kind == kind::kRespawn) return who + " is suddenly elsewhere" + where(who);
  if (event.kind == kind::kArrived) return arrival(event, minor);
  if (event.kind == kind::kDoorOpened && words == nullptr) {
    return who + " opens the " + in_words(event.detail);
  }
  if (event.kind == kind::kDoorShut && words == nullptr) {
    minor = true;
    return "The " + in_words(event.detail) + " shuts";
  }
  if (event.kind == kind::kShow || event.kind == kind::kBump) return {};

  minor = event.kind == kind::kVanish || event.kind == kind::kEnding || event.kind == kind::kCue;
  if (event.kind == kind::kVanish) return event.item ? "The " + thing + " is gone" : "";
  if (event.kind == kind::kEnding) return "The end: " + event.detail;
  if (event.kind == kind::kCue) {
    return who + " is cued: " + in_words(event.detail) + in_brackets(event.attributes);
  }

  if (is_act) words = find_words(style_.actions, event.detail);
  if (words != nullptr && words->find('{') != std::string::npos) return filled(*words);
  const std::string usual = is_act ? "does " + event.detail : in_words(event.kind);
  std::vector<std::string> parts{who, words != nullptr ? *words : usual, is_act ? "" : event.detail,
                                 event.target, item};
  std::erase(parts, "");
  return join(parts, " ");
}

std::string Narrator::text_for(const std::string& who, const Chat& chat, bool& minor) {
  const std::string whom = chat.to ? listed(*chat.to) : "everyone";
  const auto filled = [&](const std::string& words, std::string_view usual) {
    return fill(sentence_of(words, usual), {{"who", who}, {"whom", whom}, {"where", where(who)}});
  };
  switch (chat.kind) {
    case ChatKind::kAction: {
      minor = is_listed(style_.once, chat.subject) && !is_news(chat.subject, {who, whom});
      const std::string* verb = find_words(style_.actions, chat.subject);
      if (verb == nullptr) return fmt::format("{} does {} to {}", who, chat.subject, whom);
      return filled(*verb, "{who} {words} {whom}");
    }
    case ChatKind::kProposal: {
      const std::string* what = find_words(style_.proposals, chat.subject);
      if (what == nullptr) {
        return fmt::format("{} proposes {} to {}", who, in_words(chat.subject), whom);
      }
      return filled(*what, "{who} asks {whom} to {words}{where}");
    }
    case ChatKind::kAccepted:
      return fmt::format("{} says yes to {}", who, whom);
    case ChatKind::kRejected:
      return fmt::format("{} says no to {}", who, whom);
    case ChatKind::kTalk:
      break;
  }
  minor = !style_.small_talk && !is_news("", {who, whom});
  return fmt::format("{}{}{}: \"{}\"", who, chat.to ? " to " + whom : "",
                     style_.small_talk ? "" : where(who), chat.body);
}

std::vector<Sentence> Narrator::sentences_for(Person& person, const Report& report) {
  const std::string& who = person.name;
  std::vector<Sentence> told;
  for (const Appraisal& felt : report.appraisals) {
    // An event with no sentence of its own may have one for the emotion that it stirred.
    const bool by_emotion = !felt.emotions.empty() && !style_.events.contains(lower(felt.event));
    const std::string& key = by_emotion ? felt.emotions[0].name : felt.event;
    const std::string* words = find_words(style_.events, key);
    if (words == nullptr) continue;
    const std::string text =
        fill(*words,
             {{"who", who}, {"cause", felt.cause}, {"target", felt.target}, {"where", where(who)}});
    const bool repeats = !is_news(key, {who, felt.cause, by_emotion ? "" : felt.target});
    told.push_back({.whom = {felt.cause, felt.target}, .text = text, .minor = repeats});
  }
  for (const Transition& move : report.transitions) {
    const std::string* words = find_words(style_.transitions, move.from + '.' + move.to);
    if (words == nullptr) words = find_words(style_.transitions, "any." + move.to);
    if (words == nullptr) continue;
    told.push_back(
        {.text = fill(*words, {{"who", who}, {"reason", move.reason}, {"where", where(who)}})});
  }
  for (const Level& level : report.levels) {
    const auto line = std::ranges::find_if(style_.feelings, [&](const FeelingLine& candidate) {
      return level.value > candidate.above && level.value < candidate.below;
    });
    if (level.group != level_group::kFeeling || line == style_.feelings.end()) continue;
    // Only towards those who are present, since an agent may report any number of names.
    if (find(level.name) == nullptr) continue;
    if (std::exchange(feelings_[{who, level.name}], &*line) == &*line) continue;
    told.push_back(
        {.whom = {level.name}, .text = fill(line->text, {{"who", who}, {"whom", level.name}})});
  }
  if (const auto* companion = find_attribute<std::string>(report.notes, "companion")) {
    person.companion = *companion;
  }
  return told;
}

void Narrator::skip(const Frame& frame) {
  note_moves(frame);
  note_departures(frame);
}

std::vector<Sentence> Narrator::tell(const Frame& frame) {
  now_ = frame.tick;
  std::erase_if(recent_, [&](const auto& told) { return told.second < now_ - kMemory; });
  note_moves(frame);
  std::vector<Sentence> told;
  const auto add = [&](Sentence sentence, Sentence::Source source, std::size_t index) {
    if (sentence.text.empty()) return;
    std::erase(sentence.whom, "");
    sentence.tick = now_;
    sentence.source = source;
    sentence.index = index;
    told.push_back(std::move(sentence));
  };
  for (std::size_t i = 0; i < frame.results.events.size(); ++i) {
    const Event& event = frame.results.events[i];
    Sentence sentence{.who = event.actor, .whom = {event.target}};
    sentence.text = text_for(event, sentence.minor);
    if (is_echo(event, sentence.text)) continue;
    add(std::move(sentence), Sentence::Source::kEvent, i);
  }
  for (std::size_t i = 0; i < frame.results.speech.size(); ++i) {
    const Speech& speech = frame.results.speech[i].speech;
    const Chat chat = parse_chat(speech.text);
    Sentence sentence{.who = speech.from, .whom = chat.to.value_or(std::vector<std::string>())};
    sentence.text = text_for(speech.from, chat, sentence.minor);
    add(std::move(sentence), Sentence::Source::kSpeech, i);
  }
  for (std::size_t i = 0; i < frame.reports.size(); ++i) {
    Person& person = present_[frame.reports[i].agent];
    for (Sentence& sentence : sentences_for(person, frame.reports[i].report)) {
      sentence.who = person.name;
      add(std::move(sentence), Sentence::Source::kReport, i);
    }
  }
  note_departures(frame);
  return told;
}

}  // namespace hamlet
