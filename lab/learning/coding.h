#pragma once

#include <span>
#include <vector>

#include "hamlet/proto/commands.h"
#include "lab/learning/coding_spec.h"

namespace hamlet::learning {

/// All that an agent knows. A coding reads nothing else, so it gives the same on a server.
struct Knowledge {
  const Grid& map;
  const std::vector<Place>& places;
  const Batch& batch;
};

/// Turns what an agent knows into planes of numbers from 0 to 1, and a number into a command.
class Coding {
 public:
  /// Throws InputError.
  explicit Coding(const CodingSpec& spec);

  /// Of one observation.
  std::size_t size() const { return planes_.size() * side() * side(); }
  /// Throws InputError unless there is such an action.
  void check_action(std::int64_t action) const;

  /// `out` has size() numbers: plane by plane, then row by row from the north.
  void observe(const Knowledge& known, std::span<float> out) const;
  /// An action that has nothing to act on stops the body, as `wait` does.
  Command command(std::int64_t action, const Knowledge& known) const;

 private:
  std::size_t side() const { return 2 * static_cast<std::size_t>(radius_) + 1; }

  std::int32_t radius_;
  std::vector<Plane> planes_;
  std::vector<Action> actions_;
};

}  // namespace hamlet::learning
