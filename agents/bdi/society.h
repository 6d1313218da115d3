#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "hamlet/agents/bdi/agent.h"

namespace hamlet::bdi {

/// Agents with no world, which take a cycle each in turn. Their clock is simulated: it leaps
/// ahead when all wait, so a run is quick and the same every time.
class Society {
 public:
  /// While anyone is busy, a millisecond passes in this many rounds.
  static constexpr int kRoundsPerMillisecond = 100;
  static constexpr std::size_t kMostAgents = 10'000;

  using Output = std::function<void(const std::string& agent, std::string_view text)>;

  struct Options {
    std::uint64_t seed = 1;
    std::optional<Milliseconds> limit;
    Output print;
    Output warn;
    /// Called before the clock leaps, by one who wants it to keep pace with another.
    std::function<void(Milliseconds to)> before_leap;
  };

  explicit Society(Options options) : options_(std::move(options)) {}

  /// Define the agent's actions, if any, and load its program. Throws InputError if the name is
  /// taken.
  Agent& add(const std::string& name);
  /// Adds the agent of an `.asl` file, named after it, or those of a Jason `.mas2j` project.
  void add_file(const std::string& path);

  /// Until all are idle for good, one stops the run, or the time is up. Throws LimitError.
  void run();

  const std::deque<Agent>& agents() const { return agents_; }

 private:
  void add_project(const std::string& path);
  void deliver(const Message& message);
  /// False if that is past the limit.
  bool move_clock(Milliseconds to);

  Options options_;
  std::deque<Agent> agents_;
  std::map<std::string, Agent*, std::less<>> by_name_;
  Milliseconds now_ = 0;
  bool stopped_ = false;
};

}  // namespace hamlet::bdi
