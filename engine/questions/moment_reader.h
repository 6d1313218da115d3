#pragma once

#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "engine/loader/place_index.h"
#include "engine/match/moment.h"
#include "engine/session/frame.h"

namespace hamlet {

/// Turns frames into the moments that patterns match.
class MomentReader {
 public:
  /// The places must outlive it. It may leave out moments whose kind does not fit.
  explicit MomentReader(std::span<const Place> places,
                        const TextPattern& kinds = TextPattern::anything());

  /// Give it every frame from the first. The moments last until the next call.
  const std::vector<Moment>& read(const Frame& frame);

 private:
  struct Seat {
    std::string name;
    const Place* place = nullptr;
  };

  Seat& seat(AgentId agent);
  const Place* place_at(Vec3 location) const;
  void add(Moment moment, Moment::Source source, std::size_t index = 0);
  void add_event(const Event& event, std::size_t index);
  void add_speech(const Frame& frame, std::size_t index);
  void add_report(const MindReport& mind);

  std::span<const Place> places_;
  PlaceIndex place_index_;
  bool wants_commands_, wants_speech_, wants_heard_, wants_states_, wants_appraisals_,
      wants_emotions_, wants_feelings_;

  Tick tick_ = 0;
  std::vector<Seat> seats_;
  std::unordered_map<std::string, AgentId> seats_by_name_;
  std::map<std::pair<AgentId, std::string>, double> feelings_;
  std::vector<Moment> moments_;
};

}  // namespace hamlet
