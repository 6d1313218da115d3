#include "server/admission/guesses.h"

#include <algorithm>
#include <functional>

#include "base/secrets.h"

namespace hamlet {

GuessLimiter::MachineGuesses& GuessLimiter::guesses_of(std::string_view peer, Instant time) {
  constexpr std::size_t kMostMachines = 4096;
  const Address machine = machine_of(peer);
  if (machines_.size() < kMostMachines || machines_.contains(machine)) return machines_[machine];
  std::erase_if(machines_, [&](const auto& entry) { return entry.second.penalty_ends <= time; });
  return machines_[machines_.size() < kMostMachines ? machine : Address()];
}

GuessLimiter::Verdict GuessLimiter::judge(std::string_view token, std::string_view guess,
                                          std::string_view peer) {
  constexpr std::size_t kFreeGuesses = 20;
  constexpr std::chrono::seconds kPerGuess{1};
  // Slowing would gain nothing here, and it shuts out all who share the guesser's address.
  constexpr std::size_t kUnguessableBytes = 32;
  const bool right = is_secret(token, guess);
  if (guess.empty() || token.size() >= kUnguessableBytes) {
    return right ? Verdict::kRight : Verdict::kWrong;
  }

  const std::scoped_lock lock(mutex_);
  const Instant time = std::chrono::steady_clock::now();
  MachineGuesses& guesses = guesses_of(peer, time);
  const std::size_t hash = std::hash<std::string_view>()(guess);
  if (!right && std::ranges::count(guesses.latest, hash) != 0) return Verdict::kWrong;
  if (guesses.penalty_ends > time + static_cast<int>(kFreeGuesses - 1) * kPerGuess) {
    return Verdict::kTooSoon;
  }
  if (right) return Verdict::kRight;
  guesses.penalty_ends = std::max(guesses.penalty_ends, time) + kPerGuess;
  if (guesses.latest.size() == kFreeGuesses) guesses.latest.pop_front();
  guesses.latest.push_back(hash);
  return Verdict::kWrong;
}

}  // namespace hamlet
