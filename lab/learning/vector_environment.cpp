#include "lab/learning/vector_environment.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/core.h>

namespace hamlet::learning {
namespace {

std::size_t checked_count(std::size_t count, std::size_t most, std::string_view what) {
  if (count < 1 || count > most)
    throw InputError(fmt::format("{} must be from 1 to {}", what, most));
  return count;
}

bool has_ended(const Environment& environment) {
  const Outcome& outcome = environment.outcome(0);
  return outcome.terminated != 0 || outcome.truncated != 0;
}

}  // namespace

VectorEnvironment::VectorEnvironment(const std::shared_ptr<const Task>& task, std::size_t size,
                                     Autoreset autoreset, std::size_t threads)
    : observation_size_(task->coding.size()),
      autoreset_(autoreset),
      errors_(std::min(checked_count(size, kMostEnvironments, "num_envs"),
                       checked_count(threads, kMostThreads, "threads"))),
      barrier_(std::ssize(errors_)) {
  environments_.reserve(size);
  while (environments_.size() < size) environments_.emplace_back(task);
  try {
    for (std::size_t thread = 1; thread < errors_.size(); ++thread) {
      threads_.emplace_back([this, thread] {
        for (barrier_.arrive_and_wait(); job_; barrier_.arrive_and_wait()) work(thread);
      });
    }
  } catch (...) {
    stop_threads();
    throw;
  }
}

VectorEnvironment::~VectorEnvironment() { stop_threads(); }

void VectorEnvironment::stop_threads() {
  job_ = nullptr;
  // Also for any thread that could not be started.
  std::ignore = barrier_.arrive(std::ssize(errors_) - std::ssize(threads_));
  for (std::thread& thread : threads_) thread.join();
}

/// Each thread keeps to the same environments, which then stay in its core's cache.
void VectorEnvironment::work(std::size_t thread) {
  errors_[thread] = nullptr;
  try {
    const std::size_t end = size() * (thread + 1) / errors_.size();
    for (std::size_t index = size() * thread / errors_.size(); index < end; ++index) job_(index);
  } catch (...) {
    errors_[thread] = std::current_exception();
  }
  barrier_.arrive_and_wait();
}

void VectorEnvironment::for_each(std::function<void(std::size_t)> job) {
  if (getpid() != process_) {
    throw std::logic_error("a vector environment works only in the process that made it");
  }
  job_ = std::move(job);
  barrier_.arrive_and_wait();
  work(0);
  for (const std::exception_ptr& error : errors_) {
    if (error) std::rethrow_exception(error);
  }
}

void VectorEnvironment::write(std::size_t index, const Arrays& results) const {
  const Environment& environment = environments_[index];
  environment.observe(0,
                      results.observations.subspan(index * observation_size_, observation_size_));
  results.outcomes[index] = environment.outcome(0);
}

void VectorEnvironment::reset(std::span<const std::int64_t> seeds, const Arrays& results) {
  for_each([&](std::size_t index) {
    const std::int64_t seed = seeds[index];
    if (seed != kNoReset) {
      environments_[index].reset(seed == kNextSeed ? std::nullopt
                                                   : std::optional<std::uint64_t>(seed));
    }
    write(index, results);
  });
}

void VectorEnvironment::step(std::span<const std::int64_t> actions, const Arrays& results,
                             const Arrays& last) {
  const Coding& coding = environments_[0].task()->coding;
  for (const std::int64_t action : actions) coding.check_action(action);
  if (autoreset_ == Autoreset::kDisabled && std::ranges::any_of(environments_, has_ended)) {
    throw std::logic_error("an episode has ended; reset it with options={'reset_mask': ...}");
  }
  for_each([&](std::size_t index) {
    Environment& environment = environments_[index];
    if (autoreset_ == Autoreset::kNextStep && has_ended(environment)) {
      environment.reset(std::nullopt);
      return write(index, results);
    }
    environment.act(0, actions[index]);
    environment.step();
    if (autoreset_ != Autoreset::kSameStep || !has_ended(environment)) return write(index, results);
    write(index, last);
    environment.reset(std::nullopt);
    write(index, results);
    const Outcome& ended = last.outcomes[index];
    Outcome& outcome = results.outcomes[index];
    outcome.reward = ended.reward;
    outcome.terminated = ended.terminated;
    outcome.truncated = ended.truncated;
  });
}

void VectorEnvironment::finish() {
  if (getpid() != process_) return;
  for_each([&](std::size_t index) { environments_[index].finish(); });
}

}  // namespace hamlet::learning
