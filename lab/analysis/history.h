#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "engine/session/seat_names.h"
#include "lab/analysis_spec/spec.h"

namespace hamlet::analysis {

/// In the name of a run's figure, between who feels it and for whom.
inline constexpr std::string_view kFeelingInfix = ".feeling.";

/// A level over time. It is 0 until it is first reported.
struct LevelCurve {
  std::vector<std::pair<Tick, double>> points;

  double at(Tick tick) const;
};

/// From `from` up to, but not including, `to`.
struct Stretch {
  Tick from = 0;
  Tick to = 0;
  const Facts* facts = nullptr;  ///< In RunHistory::pool.
};

/// An appraisal. Its texts are in RunHistory::pool.
struct StoredAppraisal {
  Tick tick = 0;
  std::string_view event;
  std::string_view cause;
  std::string_view target;
  std::string_view variables;  ///< Those that are numbers, as "desirability 0.5, liking 1".
  std::string_view emotions;   ///< Likewise.
  const std::vector<std::string>* emotion_names = nullptr;
};

struct TrailStep {
  Tick tick = 0;
  Vec3 location;
};

/// What one character went through.
struct Life {
  std::string name;
  std::vector<Stretch> stretches;  ///< A new one at each change of a fact. None while away.
  std::map<std::string, std::map<std::string, LevelCurve>, std::less<>>
      levels;  ///< By group and name.
  std::vector<StoredAppraisal> appraisals;
  std::vector<TrailStep> trail;  ///< A step into each cell.

  const std::map<std::string, LevelCurve>& feelings() const;
  double feeling(std::string_view other, Tick tick) const;
};

enum class InteractionKind { kAction, kProposal, kAnswer, kTalk };

/// Something that one agent said or did, once for each whom it was meant for.
struct Interaction {
  Tick tick = 0;
  InteractionKind kind = InteractionKind::kAction;
  std::string name;     ///< Such as KISS, pick_up, propose, accept, reject or talk.
  std::string subject;  ///< What was proposed or answered, or the kind of item.
  std::string who;
  std::string whom;
  MessageId message = 0;  ///< If it was spoken.
  bool spoken = false;
  bool by_rules = false;  ///< The world's rules brought it about, and no command.
  bool heard = true;      ///< Whether it came within earshot; it may have been lost all the same.
  bool lost = false;

  /// The name and the subject.
  std::string label() const { return subject.empty() ? name : name + ' ' + subject; }
  /// By its name, or by its label.
  bool fits(const TextPattern& pattern) const;
};

/// One run, as far as an analysis needs it.
struct RunHistory {
  /// A day of world time. What follows is left out, so that memory has a bound.
  static constexpr Tick kMostTicks = 86'400 * kTicksPerSecond;

  /// One copy of what a long run repeats many thousands of times.
  struct Pool {
    std::unordered_set<std::string> texts;
    std::set<std::vector<std::string>> lists;
    std::set<Facts> facts;
  };

  std::shared_ptr<Pool> pool = std::make_shared<Pool>();
  Tick ticks = 0;
  std::vector<Life> lives;
  std::vector<Interaction> deeds;  ///< Those by a character, or to one.

  const Life* find(std::string_view name) const;
};

/// Builds a history from a live session or a recording.
class HistoryBuilder : public FrameSink {
 public:
  /// take() throws InputError once the history would pass `most_bytes`.
  HistoryBuilder(const Spec& spec, std::vector<Place> places, std::size_t most_bytes)
      : spec_(spec), places_(std::move(places)), bytes_left_(most_bytes) {}

  void take(const Frame& frame) override;
  RunHistory finish() &&;

 private:
  struct Presence {
    AgentId seat = 0;  ///< 0 while away.
    Tick since = 0;
    Facts facts;
    bool changed = false;
  };

  void admit(const Arrival& arrival);
  std::optional<std::size_t> character_in(AgentId seat) const;
  void set_fact(std::size_t character, std::string_view name, std::string_view value);
  void take(const Pose& pose);
  void take(const MindReport& mind);
  void take(const Utterance& said);
  void take(const Loss& loss);
  void take(const Event& event);
  StoredAppraisal store(const Appraisal& appraisal);
  void add(Interaction deed);
  void charge_memory(std::size_t bytes);

  const Spec& spec_;
  std::vector<Place> places_;
  std::size_t bytes_left_;
  SeatNames seat_names_;
  RunHistory history_;
  std::vector<Presence> presences_;  ///< One for each life.
};

}  // namespace hamlet::analysis
