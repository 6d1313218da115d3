#include "engine/story/narrator.h"

#include <algorithm>

#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

using Role = Sentence::Role;

/// After a shorter silence, it is still the same conversation or the same scene.
constexpr Tick kMemory = 30 * kTicksPerSecond;
/// An older appraisal is not given as a reason.
constexpr Tick kMotiveLasts = 15 * kTicksPerSecond;
constexpr std::size_t kMostMotives = 32;

/// A name for which the world has no words. The quotes keep it from reading as bad English.
std::string as_name(const std::string& name) { return '"' + lower(in_words(name)) + '"'; }

/// A refusal is "COMMAND: why", or "act: NAME: why". Gives such as "lift: it is too heavy".
std::string attempt_in(const std::string& refusal) {
  constexpr std::string_view kOfAnAct = "act: ";
  const std::size_t end = refusal.find(": ", kOfAnAct.size());
  if (!refusal.starts_with(kOfAnAct) || end == std::string::npos) return in_words(refusal);
  const std::string name = refusal.substr(kOfAnAct.size(), end - kOfAnAct.size());
  if (name.find(' ') != std::string::npos) return in_words(refusal);
  return in_words(lower(name) + refusal.substr(end));
}

std::vector<std::string> unless_empty(const std::string& name) {
  return name.empty() ? std::vector<std::string>() : std::vector{name};
}

std::string without_closing_smilies(std::string speech) {
  constexpr std::size_t kLongestSmiley = 3;
  for (;;) {
    const std::size_t gap = speech.rfind(' ');
    if (gap == std::string::npos || speech.size() - gap - 1 > kLongestSmiley ||
        parse_chat(speech.substr(gap + 1)).smilies == Smilies()) {
      return speech;
    }
    speech.resize(gap);
  }
}

/// What an act, such as a theft, has put into the actor's hands in the same tick.
const Event* taking_by(const Event& act, const Frame& frame) {
  const auto found = std::ranges::find_if(frame.results.events, [&](const Event& event) {
    return event.kind == event_kind::kPickUp && event.actor == act.actor && event.item;
  });
  return found == frame.results.events.end() ? nullptr : &*found;
}

/// An action is a line of speech, so one that none of its addressees can hear does nothing.
void tell_as_attempt(Sentence& sentence) {
  sentence.role = Role::kAlone;
  sentence.phrase.blanks["what"] = lower(in_words(sentence.topic));
  sentence.topic = "too far";
  sentence.phrase.ways = nullptr;
  sentence.phrase.usual = R"({who} is too far from {whom} for "{what}")";
}

/// For a world that has no words for the event. Empty if the narrator has none either.
std::string usual_deed(const Event& event) {
  namespace kind = event_kind;
  if (event.kind == kind::kPickUp) return "{who} picks up {item}";
  if (event.kind == kind::kDrop) return "{who} drops {item}";
  if (event.kind == kind::kGive) return "{who} gives {item} to {whom}";
  if (event.kind == kind::kAppear) return "{item} appears";
  if (event.kind == kind::kVanish) return "{item} is gone";
  if (event.kind == kind::kScored) return "{who} scores for {item}";
  if (event.kind == kind::kLanded) return "{who} lands";
  if (event.kind == kind::kDoorOpened) return "{who} opens the {what}";
  if (event.kind == kind::kDoorShut) return "The {what} shuts";
  return {};
}

}  // namespace

void Narrator::introduce(AgentId seat, const std::string& name, Vec3 location) {
  present_[seat] = {name, location};
  seats_[lower(name)] = seat;
}

void Narrator::note_moves(const Frame& frame) {
  for (const Arrival& each : frame.inputs.arrivals) introduce(each.agent, each.name, {});
  for (const Pose& pose : frame.results.poses) present_[pose.agent].location = pose.location;
}

void Narrator::note_departures(const Frame& frame) {
  for (const AgentId seat : frame.inputs.departures) {
    const std::string name = present_[seat].name;
    if (find(name) == &present_[seat]) seats_.erase(lower(name));
    present_.erase(seat);
    std::erase_if(feelings_, [&](const auto& told) {
      return told.first.first == name || told.first.second == name;
    });
    std::erase_if(firsts_, [&](const auto& told) { return std::ranges::count(told, name) > 0; });
  }
}

Narrator::Person* Narrator::find(const std::string& name) {
  const auto seat = seats_.find(lower(name));
  const auto person = seat == seats_.end() ? present_.end() : present_.find(seat->second);
  return person == present_.end() ? nullptr : &person->second;
}

std::string Narrator::at(const std::string& place) const {
  const std::string* words = find_words(style_.places, place);
  return words != nullptr ? ' ' + *words : " (" + in_words(place) + ')';
}

std::string Narrator::where(const std::string& name) {
  const Person* person = find(name);
  if (person == nullptr) return {};
  const auto place =
      std::ranges::find_if(places_, [&](const Place& p) { return p.contains(person->location); });
  return place == places_.end() ? "" : at(place->name);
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

bool Narrator::is_filler(const Sentence& sentence) {
  const std::string& topic = sentence.topic;
  if (!style_.small_talk && is_listed(style_.filler, topic)) return true;
  const bool once = is_listed(style_.once, topic);
  if (!once && (style_.small_talk || !is_listed(style_.first, topic))) return false;
  // An answer goes with its proposal, and is no repeat of it.
  const bool answers = sentence.role == Role::kYes || sentence.role == Role::kNo;
  const std::string what = (answers ? "answer " : "topic ") + topic;
  std::vector<std::string> names = sentence.phrase.whom;
  names.push_back(sentence.who);
  const char* turn = sentence.role == Role::kNo ? " no " : " ";
  if (once) return !is_news(what + turn + sentence.subject, std::move(names));
  // These are kept for good, and an agent may address any number of names.
  std::erase_if(names, [&](const std::string& name) { return find(name) == nullptr; });
  std::ranges::sort(names);
  names.resize(std::min<std::size_t>(names.size(), 2));
  names.push_back(what);
  return !firsts_.insert(std::move(names)).second;
}

std::string Narrator::topic_of(const std::string& kind, const std::string& subject) const {
  if (subject.empty()) return kind;
  const std::string both = kind + ' ' + subject;
  const bool known = find_ways(style_.actions, both) != nullptr || is_listed(style_.filler, both) ||
                     is_listed(style_.once, both) || is_listed(style_.first, both);
  return known ? both : kind;
}

void Narrator::note_motives(Person& person, const Appraisal& felt) const {
  const auto* towards = find_attribute<std::string>(felt.variables, "towards");
  for (const Reasons& reasons : style_.reasons) {
    const Ways* ways = find_ways(reasons.events, felt.event);
    if (ways == nullptr) continue;
    if (person.motives.size() == kMostMotives) person.motives.erase(person.motives.begin());
    Phrase phrase{.ways = ways, .who = {person.name}, .whom = unless_empty(felt.cause)};
    phrase.blanks["target"] = felt.target;
    person.motives.push_back(
        {now_, &reasons, towards != nullptr ? *towards : felt.cause, std::move(phrase)});
  }
}

std::optional<Phrase> Narrator::take_reason(const Sentence& sentence) {
  Person* person = find(sentence.who);
  if (person == nullptr) return {};
  const std::vector<std::string>& whom = sentence.phrase.whom;
  const auto explains = [&](const Motive& motive) {
    return motive.tick >= now_ - kMotiveLasts &&
           (whom.empty() || is_listed(whom, motive.towards)) &&
           is_listed(motive.reasons->explains, sentence.topic);
  };
  const auto latest = std::find_if(person->motives.rbegin(), person->motives.rend(), explains);
  if (latest == person->motives.rend()) return {};
  Phrase reason = latest->phrase;
  std::erase_if(person->motives, explains);
  return reason;
}

bool Narrator::word_notice(const Event& event, Sentence& sentence) {
  namespace kind = event_kind;
  Phrase& phrase = sentence.phrase;
  const auto say = [&](const char* usual, std::string what = {}) {
    phrase.usual = usual;
    phrase.blanks["what"] = std::move(what);
    return true;
  };
  const auto say_line = [&](const char* name, const char* usual) {
    sentence.role = Role::kState;
    sentence.topic = name;
    phrase.ways = find_ways(style_.lines, name);
    return say(phrase.ways != nullptr ? "{who} {words}" : usual);
  };
  if (event.kind == kind::kFailed) {
    phrase.ways = find_ways(style_.actions, event.kind);
    phrase.blanks["reason"] = event.detail;
    sentence.minor = phrase.ways == nullptr || !is_news(event.detail, {event.actor});
    return say(phrase.ways != nullptr ? "{words}" : "{who} cannot {what}",
               attempt_in(event.detail));
  }
  if (event.kind == kind::kJoin) {
    const bool is_placed = !style_.places.empty() && !phrase.blanks["where"].empty();
    const char* placed = now_ == 1 ? "{who} {is|are}{where}" : "{who} {appears|appear}{where}";
    say_line("enters", is_placed ? placed : "{who} {enters|enter}{where}");
    if (now_ == 1) sentence.topic = "starts";
    return true;
  }
  if (event.kind == kind::kLeave) return say_line("leaves", "{who} {leaves|leave} the world");
  if (event.kind == kind::kArrived && !event.detail.empty()) {
    const Person* person = find(event.actor);
    const bool alone = person == nullptr || person->companion.empty();
    if (!alone) phrase.who.push_back(person->companion);
    // Each of a pair may arrive.
    sentence.minor = !style_.small_talk && (alone || !is_news("at " + event.detail, phrase.who));
    const std::string* words = find_words(style_.places, event.detail);
    sentence.topic = "arrives";
    if (words == nullptr) return say("{who} {reaches|reach} {what}", in_words(event.detail));
    phrase.blanks["where"] = ' ' + *words;
    return say_line("arrives", "");
  }
  if (event.kind == kind::kAnnounce) return say("{what}", event.detail);
  if (event.kind == kind::kPrint) return say("The rules print: {what}", event.detail);
  if (event.kind == kind::kRespawn) return say("{who} is suddenly elsewhere{where}");
  if (event.kind == kind::kArrived || event.kind == kind::kShow || event.kind == kind::kBump) {
    return say("");
  }
  if (event.kind != kind::kEnding && event.kind != kind::kCue) return false;
  sentence.minor = true;
  if (event.kind == kind::kEnding) return say("The end: {what}", event.detail);
  word_cue(event, phrase);
  return true;
}

void Narrator::word_cue(const Event& cue, Phrase& phrase) const {
  decltype(phrase.blanks) blanks;
  std::vector<std::string> pairs;
  for (const auto& [name, value] : cue.attributes) {
    blanks[lower(name)] = plain_text(value);
    pairs.push_back(in_words(name) + ' ' + plain_text(value));
  }
  blanks["attributes"] = join(pairs, ", ");
  if (blanks.contains("place")) blanks["where"] = at(blanks["place"]);
  if (blanks.contains("proposal")) blanks["proposal"] = as_name(blanks["proposal"]);
  if (blanks.contains("event")) {
    const Phrase felt{
        .ways = find_ways(style_.events, blanks["event"]), .who = phrase.who, .blanks = blanks};
    const bool has_words = felt.ways != nullptr && felt.is_complete();
    blanks["event"] = has_words ? felt.plain() : as_name(blanks["event"]);
  }
  phrase.blanks = std::move(blanks);
  phrase.ways = find_ways(style_.cues, cue.detail);
  phrase.usual = "{who} {words}";
  if (phrase.ways != nullptr && phrase.is_complete()) return;
  phrase.ways = nullptr;
  phrase.usual = "{who} gets the cue {what}";
  phrase.blanks["what"] = as_name(cue.detail);
}

void Narrator::word_deed(const Event& event, const Frame& frame, Sentence& sentence) const {
  namespace kind = event_kind;
  Phrase& phrase = sentence.phrase;
  const bool is_act = event.kind == kind::kAct;
  const std::string& name = is_act ? event.detail : event.kind;
  if (event.item) sentence.subject = event.item->kind;
  if (event.kind == kind::kScored) sentence.subject = event.detail;
  sentence.role = Role::kDeed;
  const bool has_item = !sentence.subject.empty();
  sentence.topic = topic_of(name, is_act || has_item ? sentence.subject : event.detail);
  phrase.ways = find_ways(style_.actions, sentence.topic);
  if (phrase.ways == nullptr) phrase.ways = find_ways(style_.actions, name);

  if (is_act && !has_item && phrase.uses("item")) {
    phrase.blanks["item"] = "something";
    if (find_words(style_.one_item, name) != nullptr) sentence.subject = name;
    if (const Event* taking = taking_by(event, frame)) sentence.subject = taking->item->kind;
  }
  if (const std::string* own = find_words(style_.one_item, sentence.subject)) {
    phrase.blanks["item"] = *own;
  } else if (!sentence.subject.empty()) {
    phrase.blanks["item"] = "the " + in_words(sentence.subject);
  }

  phrase.usual = phrase.ways == nullptr ? usual_deed(event) : "";
  if (!phrase.usual.empty()) {
    phrase.blanks["what"] = in_words(event.detail);
    sentence.minor = event.kind == kind::kVanish || event.kind == kind::kDoorShut;
    if (phrase.usual.starts_with("{item}") && !has_item) phrase.usual.clear();
    return;
  }
  if (phrase.ways != nullptr && has_item) {
    const char* alone = sentence.topic == name ? "{item} {words}" : "{words}";
    phrase.usual = event.actor.empty() ? alone : "{who} {words} {item}";
    return;
  }
  phrase.blanks["verb"] = is_act ? "does " + as_name(event.detail) : in_words(event.kind);
  phrase.blanks["what"] = event.detail;
  std::vector<std::string> parts{event.actor.empty() ? "" : "{who}",
                                 phrase.ways != nullptr ? "{words}" : "{verb}",
                                 is_act || event.detail.empty() ? "" : "{what}",
                                 event.target.empty() ? "" : "{whom}", has_item ? "{item}" : ""};
  std::erase(parts, "");
  phrase.usual = join(parts, " ");
}

Sentence Narrator::sentence_for(const Event& event, const Frame& frame) {
  Sentence sentence{.who = event.actor, .whom = {event.target}};
  sentence.phrase.who = unless_empty(event.actor);
  sentence.phrase.whom = unless_empty(event.target);
  sentence.phrase.blanks["where"] = where(event.actor);
  if (!word_notice(event, sentence)) word_deed(event, frame, sentence);
  return sentence;
}

Sentence Narrator::sentence_for(const std::string& who, const Chat& chat) {
  Sentence sentence{.who = who, .whom = chat.to.value_or(std::vector<std::string>())};
  Phrase& phrase = sentence.phrase;
  phrase.who = {who};
  for (const std::string& name : sentence.whom) {
    const Person* person = find(name);
    phrase.whom.push_back(person != nullptr ? person->name : name);
  }
  if (phrase.whom.empty()) phrase.whom = {chat.to ? "nobody" : "everyone"};
  phrase.blanks["where"] = where(who);
  if (chat.kind == ChatKind::kTalk) {
    sentence.topic = "talk";
    sentence.minor = !style_.small_talk && !is_news("", {who, listed(phrase.whom)});
    if (style_.small_talk) phrase.blanks["where"].clear();
    phrase.blanks["speech"] = style_.small_talk ? chat.body : without_closing_smilies(chat.body);
    phrase.ways = chat.to ? find_ways(style_.lines, "talk") : nullptr;
    phrase.usual = chat.to ? R"({who} {words} {whom}: "{speech}")" : R"({who}{where}: "{speech}")";
  } else if (chat.kind == ChatKind::kAction) {
    sentence.role = Role::kDeed;
    sentence.topic = chat.subject;
    phrase.blanks["what"] = as_name(chat.subject);
    phrase.ways = find_ways(style_.actions, chat.subject);
    phrase.usual = phrase.ways != nullptr ? "{who} {words} {whom}" : "{who} does {what} to {whom}";
  } else {
    sentence.topic = topic_of("proposal", chat.subject);
    sentence.subject = chat.subject;
    phrase.blanks["what"] = in_words(chat.subject);
    if (chat.kind == ChatKind::kProposal) {
      sentence.role = Role::kProposal;
      phrase.ways = find_ways(style_.proposals, chat.subject);
      if (phrase.ways == nullptr) phrase.ways = find_ways(style_.proposals, "any");
      phrase.usual = phrase.ways != nullptr ? "{who} asks {whom} to {words}{where}"
                                            : "{who} proposes {what} to {whom}";
    } else {
      const bool yes = chat.kind == ChatKind::kAccepted;
      sentence.role = yes ? Role::kYes : Role::kNo;
      phrase.ways = find_ways(style_.lines, yes ? "yes" : "no");
      phrase.usual = "{who} {words} {whom}";
    }
  }
  return sentence;
}

std::vector<Sentence> Narrator::sentences_for(Person& person, const Report& report) {
  const std::string& who = person.name;
  std::vector<Sentence> told;
  const auto add = [&](const std::string& topic, const Ways* ways,
                       const std::string& whom) -> Sentence& {
    Phrase phrase{.ways = ways, .who = {who}, .whom = unless_empty(whom)};
    phrase.blanks["where"] = where(who);
    return told.emplace_back(Sentence{.who = who,
                                      .whom = {whom},
                                      .role = Role::kState,
                                      .topic = topic,
                                      .phrase = std::move(phrase)});
  };
  for (const Appraisal& felt : report.appraisals) {
    note_motives(person, felt);
    // An event with no sentence of its own may have one for the emotion that it stirred.
    const bool by_emotion = !felt.emotions.empty() && !style_.events.contains(lower(felt.event));
    const std::string& key = by_emotion ? felt.emotions[0].name : felt.event;
    const Ways* ways = find_ways(style_.events, key);
    if (ways == nullptr) continue;
    Sentence& sentence = add(key, ways, felt.cause);
    sentence.whom.push_back(felt.target);
    sentence.phrase.blanks["target"] = felt.target;
    sentence.minor = !is_news(key, {who, felt.cause, by_emotion ? "" : felt.target});
  }
  for (const Transition& move : report.transitions) {
    const Ways* ways = find_ways(style_.transitions, move.from + '.' + move.to);
    if (ways == nullptr) ways = find_ways(style_.transitions, "any." + move.to);
    if (ways != nullptr) add(move.to, ways, "").phrase.blanks["reason"] = move.reason;
  }
  for (const Level& level : report.levels) {
    const auto line = std::ranges::find_if(style_.feelings, [&](const FeelingLine& candidate) {
      return level.value > candidate.above && level.value < candidate.below;
    });
    if (level.group != level_group::kFeeling || line == style_.feelings.end()) continue;
    // Only towards those who are present, since an agent may report any number of names.
    const Person* other = find(level.name);
    if (other == nullptr) continue;
    if (std::exchange(feelings_[{who, other->name}], &*line) == &*line) continue;
    add(line->name, &line->text, other->name);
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
    sentence.text = sentence.phrase.plain();
    if (sentence.text.empty()) return;
    if (source == Sentence::Source::kEvent && is_echo(frame.results.events[index], sentence.text)) {
      return;
    }
    sentence.minor = sentence.minor || is_filler(sentence);
    if (!sentence.minor) sentence.reason = take_reason(sentence);
    std::erase(sentence.whom, "");
    sentence.tick = now_;
    sentence.source = source;
    sentence.index = index;
    told.push_back(std::move(sentence));
  };
  std::set<const Event*> told_with_an_act;
  for (std::size_t i = 0; i < frame.results.events.size(); ++i) {
    const Event& event = frame.results.events[i];
    Sentence sentence = sentence_for(event, frame);
    if (event.kind == event_kind::kAct && !event.item && !sentence.subject.empty()) {
      told_with_an_act.insert(taking_by(event, frame));
    }
    sentence.minor = sentence.minor || told_with_an_act.contains(&event);
    add(std::move(sentence), Sentence::Source::kEvent, i);
  }
  for (std::size_t i = 0; i < frame.results.speech.size(); ++i) {
    const Utterance& said = frame.results.speech[i];
    const Chat chat = parse_chat(said.speech.text);
    Sentence sentence = sentence_for(said.speech.from, chat);
    const auto is_out_of_hearing = [&](const std::string& name) {
      const auto seat = seats_.find(lower(name));
      return seat != seats_.end() && !equals_any_case(name, said.speech.from) &&
             std::ranges::count(said.heard_by, seat->second) == 0;
    };
    if (chat.kind == ChatKind::kAction && !sentence.whom.empty() &&
        std::ranges::all_of(sentence.whom, is_out_of_hearing)) {
      tell_as_attempt(sentence);
    }
    add(std::move(sentence), Sentence::Source::kSpeech, i);
  }
  for (std::size_t i = 0; i < frame.reports.size(); ++i) {
    Person& person = present_[frame.reports[i].agent];
    for (Sentence& sentence : sentences_for(person, frame.reports[i].report)) {
      add(std::move(sentence), Sentence::Source::kReport, i);
    }
  }
  note_departures(frame);
  return told;
}

}  // namespace hamlet
