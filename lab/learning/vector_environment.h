#pragma once

#include <barrier>
#include <exception>
#include <functional>
#include <thread>

#include <unistd.h>

#include "lab/learning/environment.h"

namespace hamlet::learning {

/// As Gymnasium's modes.
enum class Autoreset { kNextStep, kSameStep, kDisabled };

/// Where a call writes its results. Each has a part for every environment, in order.
struct Arrays {
  std::span<float> observations;
  std::span<Outcome> outcomes;
};

/// Many environments of one learner each, divided among threads. No result depends on how many
/// threads there are.
class VectorEnvironment {
 public:
  static constexpr std::size_t kMostEnvironments = 65'536;
  static constexpr std::size_t kMostThreads = 1024;
  /// In place of a seed.
  static constexpr std::int64_t kNextSeed = -1;
  static constexpr std::int64_t kNoReset = -2;

  VectorEnvironment(const std::shared_ptr<const Task>& task, std::size_t size, Autoreset autoreset,
                    std::size_t threads);
  VectorEnvironment(const VectorEnvironment&) = delete;
  VectorEnvironment& operator=(const VectorEnvironment&) = delete;
  ~VectorEnvironment();

  std::size_t size() const { return environments_.size(); }
  std::size_t observation_size() const { return observation_size_; }

  void reset(std::span<const std::int64_t> seeds, const Arrays& results);
  /// With a wrong action, no environment moves. Under kSameStep, `last` gets the final results of
  /// the episodes that end, and `results` has the next ones' first, but for reward and ending.
  void step(std::span<const std::int64_t> actions, const Arrays& results, const Arrays& last);
  void finish();

 private:
  void write(std::size_t index, const Arrays& results) const;
  /// Throws what the job threw for the first environment that failed.
  void for_each(std::function<void(std::size_t)> job);
  void work(std::size_t thread);
  void stop_threads();

  std::vector<Environment> environments_;
  std::size_t observation_size_;
  Autoreset autoreset_;
  std::function<void(std::size_t)> job_;    ///< Empty tells the threads to end.
  std::vector<std::exception_ptr> errors_;  ///< One for each thread, the caller's first.
  std::barrier<> barrier_;
  std::vector<std::thread> threads_;
  pid_t process_ = getpid();  ///< A forked one lacks the threads.
};

}  // namespace hamlet::learning
