#pragma once

#include <optional>
#include <string>

#include "hamlet/server/record/payloads.h"

namespace hamlet {

/// Reads a recording from its start, a block at a time, as far as it is whole.
class Recording {
 public:
  /// Throws InputError if the file has no readable header.
  explicit Recording(const std::string& path);

  const RecordingHeader& header() const { return header_; }
  /// False after the last frame.
  bool next(Frame& frame);

  // These hold once next() has returned false.
  /// Nothing if the file stops short of its end.
  const std::optional<Ending>& ending() const { return ending_; }
  /// Where and how the file is damaged, if that is why it stops. A file that is only cut is not.
  const std::string& damage() const { return damage_; }

 private:
  bool read_frames_block();

  record::BlockReader blocks_;
  record::FrameDecoder frames_;
  RecordingHeader header_;
  Tick last_tick_ = 0;
  bool over_ = false;
  std::optional<Ending> ending_;
  std::string damage_;
};

}  // namespace hamlet
