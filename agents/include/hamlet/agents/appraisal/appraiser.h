#pragma once

#include <map>
#include <string>
#include <vector>

#include "hamlet/agents/affect/emotion.h"
#include "hamlet/agents/appraisal/settings.h"
#include "hamlet/agents/bdi/agent.h"

/// Appraisal and coping as in ActAffAct (Rank and Petta), for an AgentSpeak agent in any world.
namespace hamlet::appraisal {

enum class Status { kAttempt, kSuccess, kFailure };

std::string_view name_of(Status status);

/// What someone is doing, has done or has failed to do.
struct Deed {
  bdi::Term actor;
  bdi::Term behaviour;
  Status status = Status::kAttempt;
};

/// One entry of the appraisal register.
struct Entry {
  affect::Emotion emotion = affect::Emotion::kJoy;
  Deed deed;
  double relevance = 0;
  double conformance = 0;
  double intensity = 0;
  bool outdated = false;  ///< A prospect that has since come true, or failed.
  bdi::IntentionId coping = 0;
  bdi::StepView interpretation;  ///< The step that handed the deed over. Only in the news.
};

/// Gives an agent `.interpret`, by which its interpretation plans hand over a deed to be appraised,
/// and `.conformance`. It reads the agent's `concern`, `standard`, `preference` and `counts_as`,
/// and answers with the goals `express` and `cope`.
class Appraiser {
 public:
  static constexpr std::size_t kMostEntries = 64;

  /// Before the agent loads its program.
  Appraiser(bdi::Agent& agent, const Settings& settings);
  Appraiser(const Appraiser&) = delete;
  Appraiser& operator=(const Appraiser&) = delete;

  /// `strength`, from 0 to 1, says how much of a deed it is.
  void appraise(const Deed& deed, double strength = 1);
  /// Ages the register to the agent's time, and with it the coping goals.
  void update();

  const std::vector<Entry>& entries() const { return register_; }
  /// The entries made since the last call, as they were when new.
  std::vector<Entry> take_news() { return std::exchange(news_, {}); }

 private:
  struct Record {
    double tries = 0;
    double successes = 0;
  };

  /// The behaviour itself, and the groups that it counts as.
  std::vector<bdi::Term> readings_of(const bdi::Term& actor, const bdi::Term& behaviour);
  bool covers(const bdi::Term& pattern, const bdi::Term& term);
  /// How much the agent wants the deed done, from -1 to 1.
  double wish_for(const Deed& deed, const std::vector<bdi::Term>& readings);
  double conformance_of(const std::vector<bdi::Term>& readings);
  /// False if it is no news.
  bool remember(const Deed& deed);
  void appraise_success(const Entry& base, double strength);
  void enter(Entry entry, affect::Emotion emotion, double intensity);
  void express(const Entry& entry);
  void change_preferences(const Entry& entry);
  void change_preference(const bdi::Term& subject, double change, const Deed& cause);
  void cope(Entry& entry);
  double urgency_of(const Entry& entry) const;
  void learn_from_plans();

  bdi::Agent& agent_;
  Settings settings_;
  std::vector<Entry> register_;
  std::vector<Entry> news_;
  bdi::Milliseconds updated_ = 0;
  double showing_ = 0;
  bdi::Milliseconds showing_until_ = 0;
  bdi::IntentionId expression_ = 0;
  std::map<std::string, double> exposure_;
  std::map<std::string, Record, std::less<>> records_;
};

}  // namespace hamlet::appraisal
