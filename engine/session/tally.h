#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/loader/world_spec.h"
#include "engine/session/frame.h"
#include "engine/session/seat_names.h"

namespace hamlet {

struct AgentSummary {
  AgentId seat = 0;
  std::optional<int> pid;  ///< Only if this program started the agent.
  std::int64_t missed_ticks = 0;
  std::optional<std::int64_t> score;             ///< Only in a world that keeps score.
  std::map<std::string, double> feelings;        ///< As last reported.
  std::map<std::string, std::int64_t> emotions;  ///< How often each was elicited.
  std::map<std::string, double> model;           ///< The counts of its language model, if any.
  std::string model_failure;                     ///< Why it last had no answer from that.
};

/// Deliveries to addressees.
struct MessageCount {
  std::int64_t sent = 0;
  std::int64_t lost = 0;
};

struct Summary {
  std::string world;
  std::uint64_t seed = 0;
  Tick ticks = 0;
  std::uint64_t hash = 0;
  Ending ending;
  std::map<std::string, AgentSummary> agents;
  std::array<MessageCount, kMessageKinds.size()> messages{};
};

/// Adds frames up to a summary, in bounded memory.
class Tally : public FrameSink {
 public:
  static constexpr std::size_t kMostDeparted = 1000;  ///< Those who left earlier are left out.
  static constexpr std::size_t kMostNames = 1024;     ///< Of feelings, and of emotions, an agent.

  Tally(std::string world, std::uint64_t seed, std::vector<OutcomeSpec> outcomes);

  void take(const Frame& frame) override;

  /// The ending's outcome is worked out from the frames so far.
  Summary summary(bool complete, std::string reason) const;

 private:
  void count(const Utterance& said);
  void count(const MindReport& mind);
  void note_departure(AgentId agent);
  bool feeling_holds(const OutcomeSpec& outcome, std::size_t from) const;

  std::vector<OutcomeSpec> outcomes_;
  std::vector<std::int64_t> action_counts_;  ///< By outcome.
  Attributes figures_;                       ///< Of the world's rule modules.
  SeatNames seat_names_;
  std::deque<std::string> departed_;
  Summary summary_;
};

}  // namespace hamlet
