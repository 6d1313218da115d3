#pragma once

#include <map>
#include <string>
#include <vector>

#include "agents/asl/bot.h"
#include "hamlet/agents/appraisal/appraiser.h"

namespace hamlet::asl {

/// An AgentSpeak agent that can appraise. Once it has a `concern`, it also sees who is heading for
/// whom, and reports its emotions, its preferences and its changes of behaviour.
class Roleplayer : public AslBot {
 public:
  Roleplayer(const appraisal::Settings& settings, std::FILE* out)
      : AslBot(out), appraiser_(agent(), settings) {}

 private:
  void sense(std::vector<bdi::Term>& percepts) override;
  void reason() override;
  void report() override;
  Attributes grounds_of(const bdi::StepView& step) override;
  std::string cause_named(const bdi::Term& actor);
  void report_appraisals();
  void report_levels();
  void report_behaviour();

  appraisal::Appraiser appraiser_;
  bool has_concerns_ = false;
  std::map<std::pair<AgentId, AgentId>, Tick> headings_;  ///< Who, for whom, and since when.
  affect::ByEmotion<bool> ever_felt_;
  std::string behaviour_;
  std::map<std::string, std::int64_t> times_moved_;
};

}  // namespace hamlet::asl
