#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/record/scene.h"
#include "engine/story/narrator.h"

namespace hamlet {

/// A stretch of a session, sorted for following causes backwards.
class CauseIndex : public FrameSink {
 public:
  template <class Value>
  struct At {
    Tick tick = 0;
    Value value;
  };

  struct Line {
    Speech speech;
    Chat chat;
    std::string text;                  ///< As it is told.
    std::vector<std::string> hearers;  ///< Before any loss.
    std::vector<std::string> losers;
  };

  struct Happening {
    Event event;
    std::string text;
    bool with_interventions = false;  ///< Its tick had some.
  };

  struct Life {
    Tick joined = 0;  ///< 0 if that was before this stretch.
    std::vector<At<Command>> commands;
    std::vector<At<Reason>> reasons;
    std::vector<At<Transition>> states;
    std::vector<At<Appraisal>> appraisals;
    std::map<std::string, std::vector<At<double>>>
        feelings;  ///< By the other's name in lower case.
  };

  /// It begins after that scene. Give it a narrator that knows nobody yet.
  CauseIndex(const SceneState& opening, Narrator narrator);

  void take(const Frame& frame) override;

  /// The tick of the opening scene: 0 if it holds the session from its start.
  Tick start() const { return start_; }
  const std::vector<At<Line>>& lines() const { return lines_; }
  const std::vector<At<Happening>>& events() const { return events_; }
  /// Null if it is not in this stretch.
  const At<Line>* find_line(MessageId id) const;
  /// In any letter case. It is empty for a name that nobody had.
  const Life& life_of(const std::string& name) const;

  /// About how many bytes a frame adds.
  static std::size_t weight_of(const Frame& frame);

 private:
  const std::string& name_of(AgentId agent) { return names_[agent]; }
  void take_report(Tick tick, const MindReport& mind);

  Narrator narrator_;
  Tick start_;
  std::unordered_map<AgentId, std::string> names_;
  std::vector<At<Line>> lines_;
  std::unordered_map<MessageId, std::size_t> lines_by_id_;
  std::vector<At<Happening>> events_;
  std::unordered_map<std::string, Life> lives_;
};

/// Those from `first` to `last`, of a list in order of time.
template <class Value>
std::span<const CauseIndex::At<Value>> between(const std::vector<CauseIndex::At<Value>>& list,
                                               Tick first, Tick last) {
  const auto begin = std::ranges::lower_bound(list, first, {}, &CauseIndex::At<Value>::tick);
  return {begin,
          std::ranges::upper_bound(begin, list.end(), last, {}, &CauseIndex::At<Value>::tick)};
}

}  // namespace hamlet
