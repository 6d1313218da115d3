#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/loader/world_spec.h"
#include "engine/questions/moment_reader.h"

namespace hamlet::course {

/// Those that every world has.
std::vector<std::string> moment_kinds();
std::vector<std::string> command_names();

/// The moments that a lesson judges: those of the world, and each second how everyone stands.
/// Mind reports make none, and a line that an addressee lost is only `lost`.
class Chronicle : public FrameSink {
 public:
  /// A bot that floods is stopped at this many.
  static constexpr std::size_t kMostMoments = 200'000;

  explicit Chronicle(const WorldSpec& world)
      : world_(world), reader_(world.places, {world_moment_kinds()}) {}

  void take(const Frame& frame) override;

  const WorldSpec& world() const { return world_; }
  const std::vector<Moment>& moments() const { return moments_; }
  Tick last_tick() const { return tick_; }
  Vec3 location_of(const std::string& name, Tick tick) const;
  std::string place_of(const std::string& name, Tick tick) const;

 private:
  void note_looks(const Event& event);
  void note_standings();

  const WorldSpec& world_;
  MomentReader reader_;
  Tick tick_ = 0;
  std::vector<Moment> moments_;
  std::map<AgentId, std::string> names_;
  std::map<std::string, std::map<std::string, std::string>> looks_;
  std::map<std::string, std::map<Tick, Vec3>> tracks_;  ///< By name in lower case.
};

}  // namespace hamlet::course
