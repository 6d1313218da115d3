#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hamlet/lab/built_in_cast.h"
#include "lab/learning/coding.h"

namespace hamlet::learning {

/// What all episodes of an environment have in common. Threads may share it.
struct Task {
  BuiltInCast cast;
  Coding coding;
  std::vector<std::string> learners;
  std::vector<std::string> without;  ///< Cast members who stay away.
  std::optional<Tick> ticks;         ///< Replaces the world's own time limit.
  std::optional<Tick> cut_at;        ///< Truncates an episode there, as Gymnasium's TimeLimit.
  Tick ticks_per_step = 2;
  std::optional<std::string> record;  ///< A folder that gets a recording of each episode.
};

/// Of the last step or reset, for one learner. The Python package mirrors its layout.
struct Outcome {
  std::int64_t reward = 0;
  std::int64_t score = 0;
  std::int64_t tick = 0;
  std::int64_t seed = 0;
  std::int64_t terminated = 0;
  std::int64_t truncated = 0;
};

/// Plays one episode after another, each on a new Engine, so that none can affect the next.
class Environment {
  struct Learner {
    AgentId agent = 0;
    const Batch* batch = nullptr;  ///< The engine's.
    Welcome welcome;               ///< Its map is as the agent knows it.
    std::shared_ptr<Grid> changed_map;
    Outcome outcome;
  };

  struct EpisodeState {
    std::vector<Learner> learners;
    std::uint64_t first_seed = 0;
    std::uint64_t episodes = 0;  ///< Since the one of `first_seed`.
  };

 public:
  static constexpr std::uint64_t kGreatestSeed = (std::uint64_t{1} << 53U) - 1;

  struct Saved {
    std::shared_ptr<const Task> task;
    Engine::Snapshot engine;
    EpisodeState state;
  };

  explicit Environment(std::shared_ptr<const Task> task) : task_(std::move(task)) {}

  const std::shared_ptr<const Task>& task() const { return task_; }

  /// Starts an episode, and plays its first tick. With no seed, it takes the next of those that
  /// follow from the last one given.
  void reset(std::optional<std::uint64_t> seed);
  /// Ends the episode, and closes its recording.
  void finish();

  // These throw std::logic_error if there is no episode. Learners count from 0.
  /// For the next step. Ignored once the episode is over.
  void send(std::size_t learner, Command command);
  void act(std::size_t learner, std::int64_t action);
  void step();
  void observe(std::size_t learner, std::span<float> out) const;
  const Outcome& outcome(std::size_t learner) const { return at(learner).outcome; }
  const Welcome& welcome(std::size_t learner) const { return at(learner).welcome; }
  /// With the speech and the events of every tick of the step.
  const Batch& batch(std::size_t learner) const { return *at(learner).batch; }

  Saved save() const;
  /// Goes on with the task that was saved.
  void restore(const Saved& saved);

 private:
  void require_episode() const;
  const Learner& at(std::size_t learner) const;
  Knowledge knowledge(const Learner& learner) const;
  void start_recording(std::uint64_t seed);
  void play(Tick ticks);
  static void follow_map(Learner& learner);
  void update_outcome(Learner& learner) const;

  std::shared_ptr<const Task> task_;
  std::optional<Engine> engine_;
  EpisodeState state_;
};

}  // namespace hamlet::learning
