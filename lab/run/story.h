#pragma once

#include <cstdint>
#include <cstdio>
#include <span>
#include <string>
#include <vector>

#include "engine/record/header.h"
#include "engine/session/seat_names.h"
#include "engine/session/tally.h"
#include "engine/story/editor.h"

namespace hamlet::lab {

/// World time as `m:ss`, or `h:mm:ss`.
std::string clock_time(Tick tick);

/// Prints the narrator's story as a session goes. All that it prints is safe for a terminal.
class Storyteller : public FrameSink {
 public:
  /// The style, the places and a branch's `past` must outlive it. A branch is worded by the seed
  /// that it began with, so that its past reads as it did.
  Storyteller(const StoryStyle& style, std::span<const Place> places, std::uint64_t seed,
              std::span<const Era> past, std::FILE* out)
      : style_(style),
        past_(past),
        narrator_(style, places),
        editor_(style, past.empty() ? seed : past.front().seed),
        out_(out) {}

  void take(const Frame& frame) override;
  /// Prints the sentences that are still held back.
  void finish() { print(editor_.take_all()); }

 private:
  void print(const std::vector<StoryLine>& lines);
  std::string lost_note(const Frame& frame, const Sentence& sentence) const;

  const StoryStyle& style_;
  std::span<const Era> past_;
  Narrator narrator_;
  Editor editor_;
  std::FILE* out_;
  SeatNames seat_names_;
  Tick last_told_ = 0;
};

/// The closing lines: everyone's feelings, the outcome, the messages and the hash.
std::string summary_text(const Summary& summary);

}  // namespace hamlet::lab
