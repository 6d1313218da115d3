#include "engine/questions/moment_reader.h"

#include <algorithm>

#include "engine/record/scene.h"

namespace hamlet {

MomentReader::MomentReader(std::span<const Place> places, const TextPattern& kinds)
    : places_(places),
      place_index_(places),
      wants_commands_(kinds.matches("command")),
      wants_speech_(
          kinds.matches("lost") ||
          std::ranges::any_of(kSpeechKinds, [&](auto kind) { return kinds.matches(kind); })),
      wants_heard_(kinds.matches("heard")),
      wants_states_(kinds.matches("state")),
      wants_appraisals_(kinds.matches("appraisal")),
      wants_emotions_(kinds.matches("emotion")),
      wants_feelings_(kinds.matches("feeling")) {}

MomentReader::Seat& MomentReader::seat(AgentId agent) {
  const auto index = static_cast<std::size_t>(agent);
  if (index >= seats_.size()) seats_.resize(index + 1);
  return seats_[index];
}

const Place* MomentReader::place_at(Vec3 location) const {
  for (const std::size_t candidate : place_index_.candidates(location)) {
    if (places_[candidate].contains(location)) return &places_[candidate];
  }
  return nullptr;
}

void MomentReader::add(Moment moment, Moment::Source source, std::size_t index) {
  moment.tick = tick_;
  moment.source = source;
  moment.index = index;
  if (const auto found = seats_by_name_.find(moment.by); found != seats_by_name_.end()) {
    if (const Place* place = seat(found->second).place) moment.place = place->name;
  }
  moments_.push_back(std::move(moment));
}

const std::vector<Moment>& MomentReader::read(const Frame& frame) {
  tick_ = frame.tick;
  moments_.clear();
  for (const Arrival& arrival : frame.inputs.arrivals) {
    const auto earlier = seats_by_name_.find(seat(arrival.agent).name);
    if (earlier != seats_by_name_.end() && earlier->second == arrival.agent)
      seats_by_name_.erase(earlier);
    seat(arrival.agent) = {arrival.name};
    seats_by_name_[arrival.name] = arrival.agent;
    feelings_.erase(feelings_.lower_bound({arrival.agent, ""}),
                    feelings_.lower_bound({arrival.agent + 1, ""}));
  }
  std::vector<AgentId> entrants;
  for (const Pose& pose : frame.results.poses) {
    const Place* now = place_at(pose.location);
    if (std::exchange(seat(pose.agent).place, now) != now && now != nullptr)
      entrants.push_back(pose.agent);
  }
  for (std::size_t i = 0; wants_commands_ && i < frame.inputs.orders.size(); ++i) {
    const auto& [agent, command] = frame.inputs.orders[i];
    add({.kind = "command",
         .by = seat(agent).name,
         .text = std::string(kCommandNames.at(command.index()))},
        Moment::Source::kCommand, i);
  }
  for (const AgentId agent : entrants) {
    const Seat& entrant = seat(agent);
    if (entrant.place == nullptr) continue;
    add({.kind = "enter", .by = entrant.name, .text = entrant.place->name}, Moment::Source::kPose);
  }
  for (std::size_t i = 0; i < frame.results.events.size(); ++i)
    add_event(frame.results.events[i], i);
  for (std::size_t i = 0; (wants_speech_ || wants_heard_) && i < frame.results.speech.size(); ++i) {
    add_speech(frame, i);
  }
  for (std::size_t i = 0; i < frame.reports.size(); ++i) {
    const std::size_t first = moments_.size();
    add_report(frame.reports[i]);
    for (Moment& moment : std::span(moments_).subspan(first)) moment.report = i;
  }
  return moments_;
}

void MomentReader::add_event(const Event& event, std::size_t index) {
  if (event.kind != event_kind::kShow)
    return add(moment_of(tick_, event), Moment::Source::kEvent, index);
  for (const auto& [name, value] : event.attributes) {
    const auto* text = std::get_if<std::string>(&value);
    if (text == nullptr) continue;
    add({.kind = event.kind, .by = event.actor, .text = name + '=' + *text}, Moment::Source::kEvent,
        index);
  }
}

void MomentReader::add_speech(const Frame& frame, std::size_t index) {
  const auto& [speech, heard_by] = frame.results.speech[index];
  const Chat chat = parse_chat(speech.text);
  std::vector<AgentId> losers;
  for (const Loss& loss : frame.losses) {
    if (loss.message != speech.id) continue;
    losers.push_back(loss.receiver);
    if (!loss.addressed) continue;
    add({.kind = "lost", .by = speech.from, .to = seat(loss.receiver).name, .text = chat.body},
        Moment::Source::kLoss, index);
  }
  std::ranges::sort(losers);
  for (const AgentId hearer : heard_by) {
    if (!wants_heard_ || std::ranges::binary_search(losers, hearer)) continue;
    add({.kind = "heard", .by = seat(hearer).name, .to = speech.from, .text = chat.body},
        Moment::Source::kSpeech, index);
  }
  for (const std::string& to : chat.to.value_or(std::vector<std::string>{""})) {
    Moment line = moment_of(tick_, speech, chat);
    line.to = to;
    add(std::move(line), Moment::Source::kSpeech, index);
  }
}

void MomentReader::add_report(const MindReport& mind) {
  const Report& report = mind.report;
  const auto by = [&] { return seat(mind.agent).name; };
  for (std::size_t i = 0; wants_states_ && i < report.transitions.size(); ++i) {
    add({.kind = "state", .by = by(), .text = report.transitions[i].to}, Moment::Source::kState, i);
  }
  for (std::size_t i = 0; (wants_appraisals_ || wants_emotions_) && i < report.appraisals.size();
       ++i) {
    const Appraisal& felt = report.appraisals[i];
    if (wants_appraisals_) {
      add({.kind = "appraisal", .by = by(), .to = felt.cause, .text = felt.event},
          Moment::Source::kAppraisal, i);
    }
    for (std::size_t j = 0; wants_emotions_ && j < felt.emotions.size(); ++j) {
      add({.kind = "emotion", .by = by(), .to = felt.cause, .text = felt.emotions[j].name},
          Moment::Source::kAppraisal, i);
    }
  }
  if (!wants_feelings_) return;
  for (const Level& level : report.levels) {
    if (level.group != level_group::kFeeling) continue;
    Moment change{.kind = "feeling", .by = by(), .to = level.name, .amount = level.value};
    if (const auto known = feelings_.find({mind.agent, level.name}); known != feelings_.end()) {
      change.amount_before = std::exchange(known->second, level.value);
    } else if (feelings_.size() < MindState::kMostEntries * seats_.size()) {
      feelings_.emplace(std::pair(mind.agent, level.name), level.value);
    }
    add(std::move(change), Moment::Source::kFeeling);
  }
}

}  // namespace hamlet
