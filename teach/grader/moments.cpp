#include "teach/grader/moments.h"

#include <optional>

#include "hamlet/proto/text.h"

namespace hamlet::course {

std::vector<std::string> moment_kinds() {
  std::vector<std::string> kinds = world_moment_kinds();
  kinds.insert(kinds.end(), {"at", "looks", "apart"});
  return kinds;
}

std::vector<std::string> command_names() { return {kCommandNames.begin(), kCommandNames.end()}; }

void Chronicle::take(const Frame& frame) {
  tick_ = frame.tick;
  if (moments_.size() >= kMostMoments) return;
  for (const Arrival& arrival : frame.inputs.arrivals) names_[arrival.agent] = arrival.name;
  for (const Pose& pose : frame.results.poses) {
    tracks_[lower(names_[pose.agent])][tick_] = pose.location;
  }
  for (const Event& event : frame.results.events) note_looks(event);
  // A line's losses come just before it.
  std::optional<std::size_t> lost;
  for (const Moment& moment : reader_.read(frame)) {
    if (moment.source == Moment::Source::kLoss) lost = moment.index;
    const bool is_line = moment.source == Moment::Source::kSpeech && moment.kind != "heard";
    if (!is_line || moment.index != lost) moments_.push_back(moment);
  }
  if (tick_ % kTicksPerSecond == 0) note_standings();
}

Vec3 Chronicle::location_of(const std::string& name, Tick tick) const {
  const auto track = tracks_.find(lower(name));
  if (track == tracks_.end()) return {-1, -1, -1};
  const auto later = track->second.upper_bound(tick);
  return later == track->second.begin() ? Vec3{-1, -1, -1} : std::prev(later)->second;
}

std::string Chronicle::place_of(const std::string& name, Tick tick) const {
  const Place* place = world_.place_at(location_of(name, tick));
  return place != nullptr ? place->name : "";
}

void Chronicle::note_looks(const Event& event) {
  if (event.kind != event_kind::kShow) return;
  for (const auto& [name, value] : event.attributes) {
    const auto* text = std::get_if<std::string>(&value);
    if (text == nullptr) continue;
    if (text->empty()) {
      looks_[event.actor].erase(name);
    } else {
      looks_[event.actor][name] = name + '=' + *text;
    }
  }
}

void Chronicle::note_standings() {
  for (const auto& [seat, name] : names_) {
    const std::string place = place_of(name, tick_);
    moments_.push_back({tick_, "at", name, "", place, place});
    for (const auto& [attribute, look] : looks_[name]) {
      moments_.push_back({tick_, "looks", name, "", look, place});
    }
    if (world_.find_member(name) != nullptr) continue;
    for (const auto& [other_seat, other] : names_) {
      if (other_seat == seat) continue;
      const double units = distance(location_of(name, tick_), location_of(other, tick_));
      moments_.push_back({tick_, "apart", name, other, "", place, units / kCellSize});
    }
  }
}

}  // namespace hamlet::course
