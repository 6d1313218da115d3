#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "agents/cast/model/answers.h"

// A call is recorded as notes under `model.` of its character's mind report. A note holds only so
// much, so a long text is cut into `.1`, `.2` and so on.
namespace hamlet::cast {

/// Writes one character's notes.
class CallNotes {
 public:
  void asked(Reporter& report, Tick tick, const ModelQuestion& question);
  void settled(Reporter& report, Tick asked, Tick answered, const ModelResult& result);

 private:
  std::size_t write(Reporter& report, const std::string& name, std::string_view text);

  std::map<std::string, std::size_t> parts_;  ///< How many each text last had.
};

std::string hash_of(const ModelQuestion& question);

struct RecordedCall {
  Tick asked = 0;
  std::string hash;
  std::optional<Tick> answered;  ///< Nothing if the recording ended first.
  ModelResult result;
};

/// Reads everyone's notes back.
class RecordedCalls {
 public:
  static constexpr std::size_t kMostBytes = 64 * 1024 * 1024;

  /// The notes of each report, in order. Throws InputError past kMostBytes.
  void take(const std::string& name, const Attributes& notes);
  bool empty() const { return calls_.empty(); }
  /// That character's latest question up to the tick, or null.
  const RecordedCall* latest(const std::string& name, Tick tick) const;

  // For a program in another process.
  std::string to_text() const;
  /// Throws InputError.
  static std::shared_ptr<const RecordedCalls> from_text(const std::string& text);

  Tick past_ends = 0;  ///< Before this tick nothing is asked anew, since nothing can change.
  Tick last_tick = 0;  ///< Until after this one, a question that had no answer goes on waiting.

 private:
  std::map<std::string, std::map<Tick, RecordedCall>> calls_;
  std::map<std::string, std::map<std::string, std::string>> notes_;  ///< Those about an answer.
  std::size_t bytes_ = 0;
};

}  // namespace hamlet::cast
