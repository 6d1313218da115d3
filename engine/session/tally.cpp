#include "engine/session/tally.h"

#include <algorithm>
#include <utility>

namespace hamlet {
namespace {

template <class Number>
Number* entry_within_limit(std::map<std::string, Number>& entries, const std::string& name) {
  return entries.size() < Tally::kMostNames || entries.contains(name) ? &entries[name] : nullptr;
}

}  // namespace

Tally::Tally(std::string world, std::uint64_t seed, std::vector<OutcomeSpec> outcomes)
    : outcomes_(std::move(outcomes)),
      action_counts_(outcomes_.size()),
      summary_{.world = std::move(world), .seed = seed} {}

void Tally::count(const Utterance& said) {
  const Chat chat = parse_chat(said.speech.text);
  const auto reached = std::ranges::count_if(
      said.heard_by, [&](AgentId id) { return chat.is_for(seat_names_.name(id)); });
  summary_.messages[static_cast<std::size_t>(message_kind(chat.kind))].sent += reached;
  // An action that none of its addressees can hear is not done.
  if (chat.kind != ChatKind::kAction || (chat.to && reached == 0)) return;
  for (std::size_t i = 0; i < outcomes_.size(); ++i) {
    action_counts_[i] += std::ranges::count(outcomes_[i].actions, chat.subject);
  }
}

void Tally::count(const MindReport& mind) {
  AgentSummary& agent = summary_.agents[seat_names_.name(mind.agent)];
  for (const Appraisal& appraisal : mind.report.appraisals) {
    for (const Attribute& emotion : appraisal.emotions) {
      if (auto* times = entry_within_limit(agent.emotions, emotion.name)) ++*times;
    }
  }
  for (const Level& level : mind.report.levels) {
    const bool is_feeling = level.group == level_group::kFeeling;
    if (!is_feeling && level.group != "model") continue;
    auto* entry = entry_within_limit(is_feeling ? agent.feelings : agent.model, level.name);
    if (entry != nullptr) *entry = level.value;
  }
  const std::string_view failure = text_attribute(mind.report.notes, "model.failure");
  if (!failure.empty()) agent.model_failure = failure;
}

void Tally::note_departure(AgentId agent) {
  departed_.push_back(seat_names_.name(agent));
  if (departed_.size() <= kMostDeparted) return;
  summary_.agents.erase(departed_.front());
  departed_.pop_front();
}

void Tally::take(const Frame& frame) {
  seat_names_.update(frame);
  summary_.ticks = frame.tick;
  summary_.hash = frame.results.hash;
  for (const Arrival& arrival : frame.inputs.arrivals) {
    const auto [agent, is_new] = summary_.agents.try_emplace(arrival.name);
    agent->second.seat = arrival.agent;
    if (!is_new) std::erase(departed_, arrival.name);
  }
  for (const Utterance& said : frame.results.speech) count(said);
  for (const Score& score : frame.results.scores) {
    summary_.agents[seat_names_.name(score.agent)].score = score.points;
  }
  for (const Attribute& figure : frame.results.display.figures) {
    set_attribute(figures_, figure.name, figure.value);
  }
  for (const Loss& loss : frame.losses) {
    if (loss.addressed) ++summary_.messages[static_cast<std::size_t>(loss.kind)].lost;
  }
  for (const MindReport& mind : frame.reports) count(mind);
  for (const AgentId agent : frame.misses) ++summary_.agents[seat_names_.name(agent)].missed_ticks;
  for (const AgentId agent : frame.inputs.departures) note_departure(agent);
}

bool Tally::feeling_holds(const OutcomeSpec& outcome, std::size_t from) const {
  const auto agent = summary_.agents.find(outcome.between[from]);
  if (agent == summary_.agents.end()) return false;
  const auto& feelings = agent->second.feelings;
  const auto found = feelings.find(outcome.between[from + 1]);
  const double feeling = found == feelings.end() ? 0 : found->second;
  return feeling > outcome.above && feeling < outcome.below;
}

Summary Tally::summary(bool complete, std::string reason) const {
  Summary summary = summary_;
  summary.ending = {complete, std::move(reason), figures_};
  for (std::size_t i = 0; i < outcomes_.size(); ++i) {
    const OutcomeSpec& outcome = outcomes_[i];
    summary.ending.outcome.push_back(
        {outcome.name, outcome.actions.empty()
                           ? Value(feeling_holds(outcome, 0) &&
                                   (outcome.between.size() < 3 || feeling_holds(outcome, 1)))
                           : Value(action_counts_[i])});
  }
  for (const auto& [name, agent] : summary.agents) {
    if (agent.score) summary.ending.outcome.push_back({"score." + name, *agent.score});
  }
  return summary;
}

}  // namespace hamlet
