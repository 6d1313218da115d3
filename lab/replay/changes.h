#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/loader/settings.h"
#include "lab/replay/recorded_messages.h"

/// The single changes that `whatif` tries, and the viewer offers.
namespace hamlet::lab {

struct Change {
  enum class Kind { kNone, kDeliver, kLose, kAbsence, kTrait };

  Kind kind = Kind::kNone;
  Tick fork = 0;      ///< The last tick that its branch keeps.
  std::string words;  ///< Without the time. Safe for a terminal.
  // Of a message.
  MessageId message = 0;
  std::vector<std::string> lost_by;  ///< In the recording.
  std::string name;                  ///< Who is absent.
  std::string setting;               ///< The trait's, as KEY=VALUE.

  bool is_of_message() const { return kind == Kind::kDeliver || kind == Kind::kLose; }
  const char* kind_name() const;
  /// The words, with the time.
  std::string text() const;
  /// Those of `hamlet replay` that play its branch, for a shell.
  std::string options(std::optional<std::uint64_t> seed = {}, std::optional<Tick> ticks = {}) const;
};

/// Delivering it if someone lost it, and losing it if someone got it.
std::vector<Change> message_changes(const RecordedMessage& message);
Change absence(const std::string& name, Tick fork);
/// Each of the five traits at each end of its range, if the cast member has a `personality`.
std::vector<Change> trait_changes(const Setting& world, const std::string& name, Tick fork);

}  // namespace hamlet::lab
