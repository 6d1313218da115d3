#include "engine/questions/cause_index.h"

#include "engine/questions/wording.h"
#include "hamlet/proto/text.h"
#include "proto/limits.h"

namespace hamlet {

CauseIndex::CauseIndex(const SceneState& opening, Narrator narrator)
    : narrator_(std::move(narrator)), start_(opening.tick) {
  for (const Figure& figure : opening.figures) {
    if (!figure.present) continue;
    names_[figure.id] = figure.name;
    narrator_.introduce(figure.id, figure.name, figure.location);
    take_report(start_, {figure.id, {.levels = figure.mind.levels}});
    if (figure.mind.state_since == 0) continue;
    lives_[lower(figure.name)].states.push_back({figure.mind.state_since, figure.mind.state});
  }
}

void CauseIndex::take(const Frame& frame) {
  const Tick tick = frame.tick;
  for (const Arrival& arrival : frame.inputs.arrivals) {
    names_[arrival.agent] = arrival.name;
    lives_.try_emplace(lower(arrival.name), Life{.joined = tick});
  }
  for (const auto& [agent, command] : frame.inputs.orders) {
    lives_[lower(name_of(agent))].commands.push_back({tick, command});
  }
  const std::vector<Sentence> told = narrator_.tell(frame);
  for (std::size_t i = 0; i < frame.results.events.size(); ++i) {
    const Event& event = frame.results.events[i];
    Moment moment = moment_of(tick, event);
    moment.index = i;
    events_.push_back(
        {tick, {event, moment_text(moment, frame, told), !frame.inputs.interventions.empty()}});
  }
  for (std::size_t i = 0; i < frame.results.speech.size(); ++i) {
    const auto& [speech, heard_by] = frame.results.speech[i];
    Line line{speech, parse_chat(speech.text),
              moment_text({.source = Moment::Source::kSpeech, .index = i}, frame, told)};
    for (const AgentId hearer : heard_by) line.hearers.push_back(name_of(hearer));
    lines_by_id_[speech.id] = lines_.size();
    lines_.push_back({tick, std::move(line)});
  }
  for (const Loss& loss : frame.losses) {
    const auto found = lines_by_id_.find(loss.message);
    if (found != lines_by_id_.end())
      lines_[found->second].value.losers.push_back(name_of(loss.receiver));
  }
  for (const MindReport& mind : frame.reports) take_report(tick, mind);
}

void CauseIndex::take_report(Tick tick, const MindReport& mind) {
  Life& life = lives_[lower(name_of(mind.agent))];
  for (const Reason& reason : mind.report.reasons) life.reasons.push_back({tick, reason});
  for (const Transition& move : mind.report.transitions) life.states.push_back({tick, move});
  for (const Appraisal& felt : mind.report.appraisals) life.appraisals.push_back({tick, felt});
  for (const Level& level : mind.report.levels) {
    if (level.group == level_group::kFeeling)
      life.feelings[lower(level.name)].push_back({tick, level.value});
  }
}

const CauseIndex::At<CauseIndex::Line>* CauseIndex::find_line(MessageId id) const {
  const auto found = lines_by_id_.find(id);
  return found == lines_by_id_.end() ? nullptr : &lines_[found->second];
}

const CauseIndex::Life& CauseIndex::life_of(const std::string& name) const {
  static const Life kNobody;
  const auto found = lives_.find(lower(name));
  return found == lives_.end() ? kNobody : found->second;
}

std::size_t CauseIndex::weight_of(const Frame& frame) {
  constexpr std::size_t kEntry = 400;
  std::size_t bytes = sizeof(Frame) + frame.results.poses.size() * sizeof(Pose) +
                      (frame.inputs.orders.size() + frame.results.events.size()) * kEntry;
  for (const auto& [speech, heard_by] : frame.results.speech) {
    bytes += kEntry + 4 * speech.text.size() + heard_by.size() * sizeof(std::string);
  }
  for (const auto& [agent, report] : frame.reports) {
    bytes += sizeof(MindReport) + 2 * weight(report) +
             (report.appraisals.size() + report.reasons.size()) * kEntry;
  }
  return bytes;
}

}  // namespace hamlet
