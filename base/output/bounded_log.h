#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <thread>

#include "base/descriptor.h"

namespace hamlet {

/// Takes what programs print to a file, which keeps its start and its end however much comes.
class BoundedLog {
 public:
  static constexpr std::size_t kHeadBytes = std::size_t{1} << 20U;
  static constexpr std::size_t kTailBytes = std::size_t{64} << 10U;

  /// Past `most_bytes`, the writers find their pipe broken.
  explicit BoundedLog(Descriptor file, std::uint64_t most_bytes = UINT64_MAX);
  ~BoundedLog() { finish(); }
  BoundedLog(const BoundedLog&) = delete;
  BoundedLog& operator=(const BoundedLog&) = delete;

  /// What the programs write to.
  int input() const { return input_.get(); }
  /// How much they have written by now, whether or not it has reached the file.
  std::uint64_t bytes_so_far();
  /// Writes out what has come so far, and takes no more.
  void finish();
  /// Once it is finished.
  bool overflowed() const { return bytes_ > most_bytes_; }

 private:
  void copy(Descriptor pipe, int stop);

  Descriptor file_;
  Descriptor input_;
  Descriptor stop_;
  std::uint64_t most_bytes_;
  std::mutex reading_;  ///< Held while bytes pass from the pipe into the count.
  std::uint64_t bytes_ = 0;
  std::thread thread_;
};

}  // namespace hamlet
