#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/world/sight.h"
#include "proto/gamebots/line.h"
#include "server/classic/nav_graph.h"
#include "server/classic/probes.h"
#include "server/session/session_runner.h"

/// The classic GameBots dialect, as Pogamut 3 reads it. A message that its grammar lacks can crash
/// a client, so nothing here writes one.
namespace hamlet::classic {

// All ids share one namespace, so each kind has its prefix.
inline constexpr std::string_view kAgentPrefix = "Hamlet.Bot";
inline constexpr std::string_view kItemPrefix = "Hamlet.Item";
inline constexpr std::string_view kPointPrefix = "Hamlet.Nav";

template <class Number>
std::string id_of(std::string_view prefix, Number number) {
  return std::string(prefix) + std::to_string(number);
}
/// The number in an id with that prefix.
std::optional<std::int32_t> number_in(std::string_view id, std::string_view prefix);
/// Fit to be an id or a type: ASCII letters, digits, `_`, `-` and `.`.
std::string as_word(std::string text);
/// With no exponent, which Pogamut cannot read.
std::string decimal(double value);
/// An item's kind, from its classic type.
std::string kind_of_type(std::string_view type);
/// Text that the session takes: UTF-8, and cut between characters to at most so many bytes.
std::string fitted(std::string_view text, std::size_t most_bytes);
/// The agent with that id or name, or null.
const Body* find_body(SessionRunner& runner, std::string_view id_or_name);
std::vector<Body> everyone(SessionRunner& runner);
/// With no story and no score, a bot may do what would be cheating elsewhere, as in GameBots: know
/// who is there, and choose where it starts.
bool is_playground(const WorldSpec& world);

/// A world as classic clients know it. The graph is made when it is first needed.
class Level {
 public:
  explicit Level(const WorldSpec& world) : world_(world) {}

  const NavGraph& graph();

  /// All from SHS to EHS.
  void write_handshake(SessionRunner& runner, const std::vector<Body>& players, std::string& out);
  /// Answers PING, GETNAVS, GETINVS, GETPLRS, FTRACE or TRACE, and says whether it was one. A ray
  /// starts at `origin` unless it says otherwise, and may hit the `map` and the `bodies`.
  bool answer(SessionRunner& runner, const gamebots::Line& query, const Grid& map, Vec3 origin,
              const std::vector<Body>& bodies, std::string& out);
  /// The NAV lines of a batch.
  void write_points_in_sight(const Grid& map, const Sight& sight, const Batch& batch,
                             std::string& out);

 private:
  void write_points(std::string& out);
  void write_items(std::string& out);
  /// The item that the world starts with at a point, or null.
  const Item* item_at(Vec3 point) const;
  bool is_in_door(Vec3 point) const;

  const WorldSpec& world_;
  std::optional<NavGraph> graph_;
};

// Each appends its lines.
void write_time(std::string_view type, Tick tick, std::string& out);
void write_game_info(SessionRunner& runner, std::string& out);
/// PAUSED or RESUMED, if the clock is not as the client was last `told`.
void write_pause(SessionRunner& runner, bool& told, std::string& out);
void write_players(const std::vector<Body>& bodies, std::string& out);
void write_self(const Body& body, std::string_view name, bool walking, std::string& out);
void write_player(const Body& body, std::string& out);
/// The PLR and INV lines of a batch. A body in the air is given on the floor below it.
void write_seen(const WorldSpec& world, const Grid& map, const std::vector<Body>& players,
                const std::vector<Item>& items, std::string& out);
void write_speech(SessionRunner& runner, const Speech& speech, std::string& out);
/// As chat from the server.
void write_notice(std::string_view text, std::string& out);
/// JOIN and LEFT for a tick's arrivals and departures, except those of `reader`. With `senses`,
/// only for those that this batch tells of.
void write_traffic(const Frame& frame, AgentId reader, const Batch* senses, std::string& out);
/// The speech of a batch, and those of its events that the dialect has a word for.
void write_news(SessionRunner& runner, const Batch& batch, std::string& out);

}  // namespace hamlet::classic
