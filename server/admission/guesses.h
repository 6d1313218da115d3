#pragma once

#include <chrono>
#include <cstddef>
#include <deque>
#include <map>
#include <mutex>
#include <string_view>

#include "server/admission/address.h"

namespace hamlet {

/// Slows the guessing of one token, counting each machine separately. Any thread may use it.
class GuessLimiter {
 public:
  enum class Verdict { kRight, kWrong, kTooSoon };

  /// A guess that comes too soon is not looked at, or the answer would tell whether it was right.
  /// A wrong one that is repeated, as a bot in a loop would, counts once.
  Verdict judge(std::string_view token, std::string_view guess, std::string_view peer);

 private:
  using Instant = std::chrono::steady_clock::time_point;

  struct MachineGuesses {
    Instant penalty_ends;
    std::deque<std::size_t> latest;  ///< Hashes.
  };

  MachineGuesses& guesses_of(std::string_view peer, Instant time);

  std::mutex mutex_;
  std::map<Address, MachineGuesses> machines_;
};

}  // namespace hamlet
