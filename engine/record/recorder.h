#pragma once

#include <memory>
#include <string>

#include "engine/loader/world_spec.h"
#include "engine/record/header.h"
#include "engine/session/frame.h"
#include "hamlet/proto/input_error.h"

namespace hamlet {

/// Call it once all the world's files have been read.
RecordingHeader describe_session(const WorldSource& source, const WorldSpec& spec,
                                 std::uint64_t seed, const LossRates& loss);

/// The place that was named for a recording cannot be opened.
class CannotOpenRecording : public InputError {
  using InputError::InputError;
};

/// The name is taken. How to ask for overwriting is for the caller to add.
class RecordingExists : public InputError {
  using InputError::InputError;
};

/// The file is open, but takes no bytes.
class CannotWriteRecording : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Appends frames to a file. A thread of its own compresses and writes, so no disk stalls a tick.
class Recorder : public FrameSink {
 public:
  enum class IfPresent {
    kRefuse,
    kOverwrite,
    kNumber,  ///< Takes `name-2.ext`, `name-3.ext` or a later number.
  };

  /// Throws one of the three above.
  Recorder(const std::string& path, IfPresent if_present, const RecordingHeader& header);
  /// Without finish(), what was taken is written, and the recording has no end. A new file that
  /// got no tick is removed, so that a session that failed to start leaves its name free.
  ~Recorder() override;

  const std::string& path() const;

  void take(const Frame& frame) override;
  /// Throws std::runtime_error if any of the recording could not be written.
  void finish(const Ending& ending);
  /// After finish(). A session that played no tick does not keep a name that was picked for it.
  bool is_kept() const;

 private:
  class Writer;

  std::unique_ptr<Writer> writer_;
};

}  // namespace hamlet
