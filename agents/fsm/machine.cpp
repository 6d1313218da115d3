#include "hamlet/agents/fsm/machine.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace hamlet::fsm {

std::string to_string(const Transition& transition) {
  if (transition.from.empty()) return fmt::format("{} ({})", transition.to, transition.reason);
  return fmt::format("{} -> {} ({})", transition.from, transition.to, transition.reason);
}

TransitionLoop::TransitionLoop(const std::vector<std::string>& trail)
    : std::logic_error(fmt::format("no state settled after {} transitions in one tick:\n  {}",
                                   trail.size() - 1, fmt::join(trail, "\n  "))) {}

}  // namespace hamlet::fsm
