#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "hamlet/proto/batch.h"
#include "hamlet/proto/commands.h"
#include "hamlet/proto/loss.h"
#include "hamlet/proto/report.h"

namespace hamlet {

inline constexpr std::int32_t kProtocolVersion = 1;

/// An agent's first message.
struct Join {
  std::int32_t protocol = kProtocolVersion;
  std::string name;           ///< Empty asks the server to choose one.
  Attributes shown;           ///< Laid over the world's defaults.
  bool applies_loss = false;  ///< It drops and reports lost messages itself.
  bool free_running = false;  ///< It never says DONE, so the clock does not wait for it.
  bool skip_map = false;
  std::string token;
  bool resumable = false;  ///< If its connection drops, its seat is held for the grace time.
  std::string secret;      ///< From an earlier Welcome, to take up that seat again.
  std::string session;     ///< Which of a host's sessions.

  bool operator==(const Join&) const = default;
};

/// The server's answer to a Join.
struct Welcome {
  AgentId id = 0;
  std::string name;
  std::string world;
  std::uint64_t seed = 0;  ///< This agent's own, for its choices and its losses.
  LossRates loss;
  std::shared_ptr<const Grid> map;  ///< Null if the agent asked to skip it.
  std::vector<Place> places;
  std::string secret;  ///< Empty unless the seat can be resumed.
  double grace = 0;    ///< For how many seconds after a drop.
  /// For how many seconds a tick waits for this agent's answer. Nothing if it waits for ever.
  std::optional<double> deadline;
};

/// Commands and a report. It may also finish a tick.
struct Reply {
  /// As `done`: whichever tick is open.
  static constexpr Tick kOpenTick = -1;

  Tick done = 0;  ///< The tick that this finishes answering, or 0 if more is to come.
  std::vector<Command> commands;
  Report report;
  std::vector<MessageId> lost;  ///< Messages that the agent dropped on purpose.

  bool operator==(const Reply&) const = default;
};

struct Leave {
  bool operator==(const Leave&) const = default;
};

namespace error_code {
inline constexpr std::string_view kSyntax = "syntax";
inline constexpr std::string_view kUnknownCommand = "unknown_command";
inline constexpr std::string_view kBadValue = "bad_value";
inline constexpr std::string_view kLimit = "limit";
inline constexpr std::string_view kOutOfOrder = "out_of_order";
inline constexpr std::string_view kVersion = "version";
inline constexpr std::string_view kNameTaken = "name_taken";
inline constexpr std::string_view kFull = "full";
inline constexpr std::string_view kDenied = "denied";
inline constexpr std::string_view kSeatLost = "seat_lost";
inline constexpr std::string_view kNoSession = "no_session";
inline constexpr std::string_view kWrongPort = "wrong_port";
inline constexpr std::string_view kLate = "late";
}  // namespace error_code

struct Error {
  std::string code;
  std::string text;

  Error() = default;
  Error(std::string_view error_code, std::string cause)
      : code(error_code), text(std::move(cause)) {}
  bool operator==(const Error&) const = default;
};

/// The server's last message.
struct Farewell {
  std::string reason;

  bool operator==(const Farewell&) const = default;
};

using AgentMessage = std::variant<Join, Reply, Leave>;
using ServerMessage = std::variant<Welcome, Batch, Error, Farewell>;

}  // namespace hamlet
