#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "engine/session/link.h"
#include "engine/session/mailbox.h"

namespace hamlet {

/// What an agent has sent since the last tick.
struct Outbox {
  std::vector<Command> commands;
  std::size_t speeches = 0;
  Report report;
  std::size_t report_bytes = 0;
  bool told_of_limit = false;
};

/// A place in the session. It outlives the connections that fill it. What every tick reads comes
/// first, so that a crowd's seats take few cache lines.
struct Seat {
  AgentId id = 0;
  bool in_world = false;
  bool departs = false;   ///< Its body leaves in the next tick, after `final_outbox`.
  bool awaited = false;   ///< It has had the open tick's batch, and has not said DONE.
  bool reserved = false;  ///< It keeps its name when nobody sits in it.
  int unanswered = 0;     ///< Batches that this link has had, less its DONEs.
  Link* link = nullptr;
  std::int64_t missed = 0;
  std::uint64_t seed = 0;
  Mailbox mailbox;
  Outbox outbox;
  Join join;

  std::string name;    ///< Empty while the seat is free.
  std::string secret;  ///< Empty unless the seat can be resumed.
  /// Set while the seat waits for an agent that has dropped.
  std::optional<std::chrono::steady_clock::time_point> dropped_at;
  Outbox final_outbox;
  std::set<std::uint32_t> untold_cells;  ///< Changes that its body knows of, and its link may not.

  bool taken() const { return link != nullptr || dropped_at; }
  /// Whether the present link gets batches: one that rejoins waits until the old body has left.
  bool playing() const { return link != nullptr && in_world && !departs; }
};

/// Gives out seats and names. Reserved seats come first, so no join order can change them.
class Seats {
 public:
  /// An empty name among `reserved` keeps its number out of use.
  Seats(const std::vector<std::string>& reserved, std::int32_t most);

  /// The seat for that name, or for a new name if it is empty. Throws ProtocolError.
  Seat& claim(const std::string& name);
  /// In any letter case. Null if no seat has that name.
  Seat* find(std::string_view name) { return const_cast<Seat*>(std::as_const(*this).find(name)); }
  const Seat* find(std::string_view name) const;
  /// For a seat with neither a link nor a body.
  void release(Seat& seat);

  bool has(AgentId id) const { return id <= std::ssize(seats_); }
  Seat& operator[](AgentId id) { return seats_[static_cast<std::size_t>(id - 1)]; }
  const Seat& operator[](AgentId id) const { return seats_[static_cast<std::size_t>(id - 1)]; }
  auto begin() { return seats_.begin(); }
  auto end() { return seats_.end(); }
  auto begin() const { return seats_.begin(); }
  auto end() const { return seats_.end(); }

 private:
  Seat& add();
  std::string unused_name() const;

  std::int32_t most_;
  std::vector<Seat> seats_;
  std::map<std::string, AgentId> by_name_;  ///< In lower case.
  std::set<AgentId> free_;
};

}  // namespace hamlet
