#include "lab/analysis/history.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "proto/limits.h"

namespace hamlet::analysis {
namespace {

/// Events that are not something that their actor chose to do.
constexpr std::array<std::string_view, 13> kNoDeeds{
    "join",   "leave",  "show",     "arrived", "bump",    "failed", "cue",
    "landed", "appear", "announce", "vanish",  "respawn", "term"};

Interaction deed_of(const Chat& chat) {
  switch (chat.kind) {
    case ChatKind::kAction:
      return {.kind = InteractionKind::kAction, .name = chat.subject};
    case ChatKind::kProposal:
      return {.kind = InteractionKind::kProposal, .name = "propose", .subject = chat.subject};
    case ChatKind::kAccepted:
      return {.kind = InteractionKind::kAnswer, .name = "accept", .subject = chat.subject};
    case ChatKind::kRejected:
      return {.kind = InteractionKind::kAnswer, .name = "reject", .subject = chat.subject};
    default:
      return {.kind = InteractionKind::kTalk, .name = "talk"};
  }
}

std::string numbers_of(const Attributes& attributes) {
  std::vector<std::string> pieces;
  for (const auto& [name, value] : attributes) {
    if (const auto* number = std::get_if<double>(&value)) {
      pieces.push_back(fmt::format("{} {}", name, *number));
    }
  }
  return join(pieces, ", ");
}

}  // namespace

double LevelCurve::at(Tick tick) const {
  const auto after = std::ranges::upper_bound(points, tick, {}, &std::pair<Tick, double>::first);
  return after == points.begin() ? 0 : std::prev(after)->second;
}

const std::map<std::string, LevelCurve>& Life::feelings() const {
  static const std::map<std::string, LevelCurve> kNone;
  const auto found = levels.find(level_group::kFeeling);
  return found == levels.end() ? kNone : found->second;
}

double Life::feeling(std::string_view other, Tick tick) const {
  const auto found = feelings().find(std::string(other));
  return found == feelings().end() ? 0 : found->second.at(tick);
}

bool Interaction::fits(const TextPattern& pattern) const {
  return pattern.matches(name) || (!subject.empty() && pattern.matches(label()));
}

const Life* RunHistory::find(std::string_view name) const {
  for (const Life& life : lives) {
    if (equals_any_case(life.name, name)) return &life;
  }
  return nullptr;
}

void HistoryBuilder::charge_memory(std::size_t bytes) {
  if (bytes > bytes_left_) {
    throw InputError(
        fmt::format("by tick {}, the recording unpacks to far more than one of its size may hold",
                    history_.ticks));
  }
  bytes_left_ -= bytes;
}

void HistoryBuilder::admit(const Arrival& arrival) {
  const Life* known = history_.find(arrival.name);
  if (known == nullptr) {
    if (!spec_.follows(arrival.name, history_.lives.size())) return;
    known = &history_.lives.emplace_back(Life{arrival.name});
    presences_.emplace_back();
  }
  presences_[static_cast<std::size_t>(known - history_.lives.data())] = {
      arrival.agent, history_.ticks, {{"who", known->name}}, true};
}

std::optional<std::size_t> HistoryBuilder::character_in(AgentId seat) const {
  for (std::size_t i = 0; i < presences_.size(); ++i) {
    if (presences_[i].seat == seat) return i;
  }
  return std::nullopt;
}

void HistoryBuilder::set_fact(std::size_t character, std::string_view name,
                              std::string_view value) {
  Presence& presence = presences_[character];
  if (fact_of(presence.facts, name) == value) return;
  presence.changed = true;
  if (value.empty()) {
    presence.facts.erase(std::string(name));
  } else {
    presence.facts[std::string(name)] = value;
  }
}

void HistoryBuilder::take(const Pose& pose) {
  const auto character = character_in(pose.agent);
  if (!character) return;
  std::vector<TrailStep>& trail = history_.lives[*character].trail;
  const bool just_came = presences_[*character].since == history_.ticks;
  if (!just_came && !trail.empty() && cell_of(trail.back().location) == cell_of(pose.location)) {
    return;
  }
  trail.push_back({history_.ticks, pose.location});
  const auto place =
      std::ranges::find_if(places_, [&](const Place& box) { return box.contains(pose.location); });
  set_fact(*character, "place", place == places_.end() ? std::string_view() : place->name);
}

StoredAppraisal HistoryBuilder::store(const Appraisal& appraisal) {
  RunHistory::Pool& pool = *history_.pool;
  const auto pooled = [&](const std::string& text) -> std::string_view {
    return *pool.texts.insert(text).first;
  };
  std::vector<std::string> names;
  names.reserve(appraisal.emotions.size());
  for (const Attribute& emotion : appraisal.emotions) names.push_back(emotion.name);
  return {history_.ticks,
          pooled(appraisal.event),
          pooled(appraisal.cause),
          pooled(appraisal.target),
          pooled(numbers_of(appraisal.variables)),
          pooled(numbers_of(appraisal.emotions)),
          &*pool.lists.insert(std::move(names)).first};
}

void HistoryBuilder::take(const MindReport& mind) {
  const auto character = character_in(mind.agent);
  if (!character) return;
  Life& life = history_.lives[*character];
  const Tick now = history_.ticks;
  for (const Transition& move : mind.report.transitions) set_fact(*character, "state", move.to);
  for (const auto& [name, value] : mind.report.notes) {
    const std::string fact = lower(name);
    if (fact != "who" && spec_.facts.contains(fact)) set_fact(*character, fact, plain_text(value));
  }
  for (const Appraisal& appraisal : mind.report.appraisals) {
    charge_memory(sizeof(StoredAppraisal) + appraisal.event.size() + appraisal.cause.size() +
                  appraisal.target.size() +
                  ((appraisal.variables.size() + appraisal.emotions.size()) * sizeof(Attribute)) +
                  weight(appraisal.variables) + weight(appraisal.emotions));
    life.appraisals.push_back(store(appraisal));
  }
  for (const auto& [group, name, value] : mind.report.levels) {
    if (group == level_group::kFeeling && !spec_.with_feelings) continue;
    auto& points = life.levels[group][name].points;
    // A level that is reported on joining counts from the start, and not as a change.
    const bool is_initial = points.empty() && now <= presences_[*character].since + kTicksPerSecond;
    charge_memory(sizeof points.front());
    points.emplace_back(is_initial ? 0 : now, value);
  }
}

void HistoryBuilder::add(Interaction deed) {
  const Life* whom = history_.find(deed.whom);
  if (whom == nullptr && history_.find(deed.who) == nullptr) return;
  if (whom != nullptr) deed.whom = whom->name;
  deed.tick = history_.ticks;
  charge_memory(sizeof deed + deed.name.size() + deed.subject.size() + deed.who.size() +
                deed.whom.size());
  history_.deeds.push_back(std::move(deed));
}

void HistoryBuilder::take(const Utterance& said) {
  const Chat chat = parse_chat(said.speech.text);
  Interaction deed = deed_of(chat);
  deed.who = said.speech.from;
  deed.message = said.speech.id;
  deed.spoken = true;
  if (!chat.to || chat.to->empty()) {
    add(deed);
    return;
  }
  for (const std::string& name : *chat.to) {
    const auto is_named = [&](AgentId seat) {
      return equals_any_case(seat_names_.name(seat), name);
    };
    deed.whom = name;
    deed.heard = std::ranges::any_of(said.heard_by, is_named);
    add(deed);
  }
}

/// An agent that applies the loss itself may report it some ticks after the line was said.
void HistoryBuilder::take(const Loss& loss) {
  constexpr Tick kLatest = 60 * kTicksPerSecond;
  if (!loss.addressed) return;
  std::vector<Interaction>& deeds = history_.deeds;
  for (auto deed = deeds.rbegin(); deed != deeds.rend() && deed->tick + kLatest >= history_.ticks;
       ++deed) {
    if (deed->spoken && deed->message == loss.message &&
        equals_any_case(deed->whom, seat_names_.name(loss.receiver))) {
      deed->lost = true;
    }
  }
}

void HistoryBuilder::take(const Event& event) {
  if (std::ranges::count(kNoDeeds, event.kind) != 0) return;
  add({.name = event.kind == event_kind::kAct ? event.detail : event.kind,
       .subject = event.item ? event.item->kind : "",
       .who = event.actor,
       .whom = event.target,
       .by_rules = std::ranges::count(kCommandNames, event.kind) == 0});
}

void HistoryBuilder::take(const Frame& frame) {
  if (frame.tick > RunHistory::kMostTicks) return;
  history_.ticks = frame.tick;
  seat_names_.update(frame);
  for (const Arrival& arrival : frame.inputs.arrivals) admit(arrival);
  for (const Pose& pose : frame.results.poses) take(pose);
  for (const Utterance& said : frame.results.speech) take(said);
  for (const Loss& loss : frame.losses) take(loss);
  for (const Event& event : frame.results.events) take(event);
  for (const MindReport& mind : frame.reports) take(mind);
  for (std::size_t i = 0; i < presences_.size(); ++i) {
    Presence& presence = presences_[i];
    if (presence.seat == 0) continue;
    std::vector<Stretch>& stretches = history_.lives[i].stretches;
    if (std::exchange(presence.changed, false)) {
      for (const auto& [name, value] : presence.facts) charge_memory(name.size() + value.size());
      stretches.push_back({frame.tick, 0, &*history_.pool->facts.insert(presence.facts).first});
    }
    stretches.back().to = frame.tick + 1;
    if (std::ranges::count(frame.inputs.departures, presence.seat) != 0) presence.seat = 0;
  }
}

RunHistory HistoryBuilder::finish() && { return std::move(history_); }

}  // namespace hamlet::analysis
