#include "server/classic/lines.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include <fmt/core.h>

#include "engine/world/strides.h"
#include "hamlet/proto/text.h"
#include "proto/interventions.h"
#include "proto/limits.h"

namespace hamlet::classic {
namespace {

using gamebots::Line;
using gamebots::LineWriter;
using gamebots::write_word;

constexpr std::string_view kTypePrefix = "Hamlet.";
constexpr std::string_view kServerId = "Hamlet.Server";
constexpr int kNoTeam = 255;

std::string type_of(const Item& item) {
  const bool has_package = item.kind.find('.') != std::string::npos;
  return as_word(has_package ? item.kind : std::string(kTypePrefix) + item.kind);
}

bool lies_at_its_spot(const WorldSpec& world, const Item& item) {
  return item.id <= std::ssize(world.items) &&
         world.items[static_cast<std::size_t>(item.id - 1)].location == item.location;
}

LineWriter& write_item_fields(LineWriter&& line, const Item& item, bool dropped) {
  return line.plain("Id", id_of(kItemPrefix, item.id))
      .triple("Location", item.location)
      .integer("Amount", 1)
      .plain("Type", type_of(item))
      .flag("Dropped", dropped);
}

LineWriter& write_pose(LineWriter& line, const Body& body) {
  return line.triple("Location", body.location)
      .triple("Rotation", {0, body.yaw, 0})
      .triple("Velocity", body.velocity)
      .integer("Team", kNoTeam);
}

void write_trace(const Grid& map, const Line& query, Vec3 origin, const std::vector<Body>& bodies,
                 std::string& out) {
  const bool fast = query.is("FTRACE");
  const bool hits_bodies = !fast && query.flag("TraceActors");
  const Vec3 from = query.has("From") ? query.triple("From") : origin;
  const Vec3 to = query.triple("To");
  const auto hit = hits_bodies ? trace(map, from, to, bodies) : trace(map, from, to);
  LineWriter line(out, fast ? "FTR" : "TRC");
  line.plain("Id", query.text("Id", ""))
      .triple("From", from)
      .triple("To", to)
      .flag("Result", hit.has_value());
  if (fast) return;
  line.triple("HitNormal", hit ? hit->normal : Vec3{})
      .triple("HitLocation", hit ? hit->location : to)
      .flag("TraceActors", hits_bodies);
  if (hit && hit->agent != 0) line.plain("HitID", id_of(kAgentPrefix, hit->agent));
}

/// A cue's attributes fill the three slots of each type in order, unless they name a slot.
void write_cue(const Event& cue, std::string& out) {
  LineWriter line(out, "CTRLMSG");
  line.plain("Type", cue.detail);
  std::array<int, 4> used{};
  for (const Attribute& attribute : cue.attributes) {
    const auto put = [&](std::size_t type, std::string_view text) {
      constexpr std::array<std::string_view, 4> kPrefixes{"PS", "PI", "PF", "PB"};
      const std::int32_t slot = number_in(attribute.name, kPrefixes[type]).value_or(++used[type]);
      if (slot >= 1 && slot <= 3) line.plain(id_of(kPrefixes[type], slot), text);
    };
    std::visit(
        Overloaded{[&](const std::string& text) { put(0, text); },
                   [&](std::int64_t value) {
                     put(std::in_range<std::int32_t>(value) ? 1 : 2, std::to_string(value));
                   },
                   [&](double value) { put(2, fmt::format("{:.6f}", value)); },
                   [&](bool value) { put(3, value ? "True" : "False"); }, [](const Field&) {}},
        attribute.value);
  }
}

}  // namespace

std::optional<std::int32_t> number_in(std::string_view id, std::string_view prefix) {
  if (!equals_any_case(id.substr(0, prefix.size()), prefix)) return std::nullopt;
  const auto number = parse_integer(id.substr(prefix.size()));
  if (!number || *number < 0 || !std::in_range<std::int32_t>(*number)) return std::nullopt;
  return static_cast<std::int32_t>(*number);
}

std::string as_word(std::string text) {
  std::ranges::replace_if(
      text, [](char c) { return !is_name_character(c) || static_cast<unsigned char>(c) >= 0x80; },
      '_');
  return text;
}

std::string decimal(double value) { return fmt::format("{:.2f}", value); }

std::string kind_of_type(std::string_view type) {
  return std::string(type.substr(type.starts_with(kTypePrefix) ? kTypePrefix.size() : 0));
}

std::string fitted(std::string_view text, std::size_t most_bytes) {
  // A Java client writes in its machine's own character set.
  std::string result = is_valid_utf8(text) ? std::string(text) : printable(text);
  result.resize(std::min(result.size(), most_bytes));
  while (!is_valid_utf8(result)) result.pop_back();
  return result;
}

const Body* find_body(SessionRunner& runner, std::string_view id_or_name) {
  const WorldState& state = runner.session().state();
  if (const auto id = number_in(id_or_name, kAgentPrefix); id && state.is_present(*id)) {
    return &state.actor(*id).body;
  }
  const Actor* actor = state.find(id_or_name);
  return actor != nullptr ? &actor->body : nullptr;
}

std::vector<Body> everyone(SessionRunner& runner) {
  std::vector<Body> bodies;
  for (const Actor& actor : runner.session().state().actors) {
    if (actor.present()) bodies.push_back(actor.body);
  }
  return bodies;
}

bool is_playground(const WorldSpec& world) {
  return world.cast.empty() && world.scores.empty() && world.rules.children.empty() &&
         world.doors.empty();
}

const NavGraph& Level::graph() { return graph_ ? *graph_ : graph_.emplace(world_); }

bool Level::is_in_door(Vec3 point) const {
  // The graph has no other point in a wall.
  return !world_.doors.empty() && !world_.map->is_open(cell_of(point));
}

const Item* Level::item_at(Vec3 point) const {
  const auto found = std::ranges::find(world_.items, point, &Item::location);
  return found != world_.items.end() ? &*found : nullptr;
}

void Level::write_points(std::string& out) {
  write_word("SNAV", out);
  const std::vector<NavPoint>& points = graph().points();
  for (std::size_t i = 0; i < points.size(); ++i) {
    {
      const Vec3 location = points[i].location;
      LineWriter line(out, "NAV");
      line.plain("Id", id_of(kPointPrefix, i)).triple("Location", location).flag("Visible", false);
      const auto holds_it = [&](const Place& start) { return start.contains(location); };
      if (i == 0 || std::ranges::any_of(world_.guests.starts, holds_it)) {
        line.flag("PlayerStart", true).integer("TeamNumber", 0);
      }
      if (is_in_door(location)) line.flag("Door", true);
      if (const Item* item = item_at(location)) {
        line.flag("InvSpot", true)
            .plain("Item", id_of(kItemPrefix, item->id))
            .plain("ItemClass", type_of(*item))
            .flag("ItemSpawned", true);
      }
    }
    write_word("SNGP", out);
    for (const std::size_t link : points[i].links) {
      constexpr int kWalk = 1;
      LineWriter(out, "INGP")
          .plain("Id", id_of(kPointPrefix, link))
          .integer("Flags", kWalk)
          .integer("CollisionR", kCellSize / 4)
          .integer("CollisionH", kCellSize / 2);
    }
    write_word("ENGP", out);
  }
  write_word("ENAV", out);
}

void Level::write_items(std::string& out) {
  write_word("SINV", out);
  const std::vector<NavPoint>& points = graph().points();
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (const Item* item = item_at(points[i].location)) {
      write_item_fields({out, "INV"}, *item, false)
          .flag("Visible", false)
          .plain("NavPointId", id_of(kPointPrefix, i));
    }
  }
  write_word("EINV", out);
}

void Level::write_handshake(SessionRunner& runner, const std::vector<Body>& players,
                            std::string& out) {
  write_word("SHS", out);
  write_game_info(runner, out);
  write_points(out);
  write_items(out);
  write_players(players, out);
  write_word("EHS", out);
}

bool Level::answer(SessionRunner& runner, const Line& query, const Grid& map, Vec3 origin,
                   const std::vector<Body>& bodies, std::string& out) {
  if (query.is("PING")) {
    write_time("PONG", runner.session().tick(), out);
  } else if (query.is("GETNAVS")) {
    write_points(out);
  } else if (query.is("GETINVS")) {
    write_items(out);
  } else if (query.is("GETPLRS")) {
    write_players(is_playground(world_) ? everyone(runner) : bodies, out);
  } else if (query.is("FTRACE") || query.is("TRACE")) {
    write_trace(map, query, origin, bodies, out);
  } else {
    return false;
  }
  return true;
}

void Level::write_points_in_sight(const Grid& map, const Sight& sight, const Batch& batch,
                                  std::string& out) {
  const std::vector<NavPoint>& points = graph().points();
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Vec3 location = points[i].location;
    const Cell cell = cell_of(location);
    const bool is_door = is_in_door(location);
    if (!(is_door ? sight.sees_cell(batch.self, cell) : sight.sees(batch.self, location))) continue;
    LineWriter line(out, "NAV");
    line.plain("Id", id_of(kPointPrefix, i)).triple("Location", location).flag("Visible", true);
    if (is_door) line.flag("DoorOpened", map.is_open(cell));
    if (const Item* item = item_at(location)) {
      line.flag("ItemSpawned", std::ranges::find(batch.items, *item) != batch.items.end());
    }
  }
}

void write_time(std::string_view type, Tick tick, std::string& out) {
  LineWriter(out, type).plain("Time", decimal(seconds_of(tick)));
}

void write_game_info(SessionRunner& runner, std::string& out) {
  LineWriter(out, "NFO")
      .plain("Gametype", "BotDeathMatch")
      .plain("Level", as_word(runner.session().spec().name))
      .plain("TimeLimit", decimal(seconds_of(runner.session().options().ticks)))
      .flag("GamePaused", runner.paused())
      .flag("BotsPaused", runner.paused());
}

void write_pause(SessionRunner& runner, bool& told, std::string& out) {
  if (std::exchange(told, runner.paused()) == runner.paused()) return;
  write_word(runner.paused() ? "PAUSED" : "RESUMED", out);
  write_game_info(runner, out);
}

void write_players(const std::vector<Body>& bodies, std::string& out) {
  write_word("SPLR", out);
  for (const Body& body : bodies) {
    LineWriter(out, "PLR")
        .plain("Id", id_of(kAgentPrefix, body.id))
        .plain("Name", body.name)
        .integer("Team", kNoTeam)
        .flag("Spectator", false);
  }
  write_word("EPLR", out);
}

void write_self(const Body& body, std::string_view name, bool walking, std::string& out) {
  const std::string id = id_of(kAgentPrefix, body.id);
  LineWriter line(out, "SLF");
  line.plain("Id", "SELF_" + id).plain("BotId", id).plain("Name", name);
  write_pose(line, body)
      .integer("Health", 100)
      .flag("Walking", walking)
      .triple("FloorLocation", body.location - Vec3{0, 0, kCellSize / 2})
      .triple("FloorNormal", {0, 0, 1});
}

void write_player(const Body& body, std::string& out) {
  LineWriter line(out, "PLR");
  line.plain("Id", id_of(kAgentPrefix, body.id)).plain("Name", body.name).flag("Visible", true);
  write_pose(line, body).flag("Spectator", false);
}

void write_seen(const WorldSpec& world, const Grid& map, const std::vector<Body>& players,
                const std::vector<Item>& items, std::string& out) {
  for (const Body& body : players) {
    // Pogamut walks to the very spot at which it sees a player, and is stuck under one that flies.
    const Vec3 footing = at_rest(map, body.location);
    const Vec3 velocity{body.velocity.x, body.velocity.y,
                        footing == body.location ? body.velocity.z : 0};
    write_player({body.id, body.name, footing, velocity, body.yaw}, out);
  }
  for (const Item& item : items) {
    write_item_fields({out, "INV"}, item, !lies_at_its_spot(world, item)).flag("Visible", true);
  }
}

void write_speech(SessionRunner& runner, const Speech& speech, std::string& out) {
  const Actor* speaker = runner.session().state().find(speech.from);
  LineWriter(out, "VMS")
      .plain("Id", id_of(kAgentPrefix, speaker != nullptr ? speaker->body.id : 0))
      .plain("Name", speech.from)
      .plain("Text", speech.text)
      .flag("ControlServer", false);
}

void write_notice(std::string_view text, std::string& out) {
  LineWriter(out, "VMS")
      .plain("Id", kServerId)
      .plain("Name", "The server")
      .plain("Text", text)
      .flag("ControlServer", true);
}

void write_traffic(const Frame& frame, AgentId reader, const Batch* senses, std::string& out) {
  const auto is_noticed = [&](std::string_view kind, const std::string& name) {
    return senses == nullptr || std::ranges::any_of(senses->events, [&](const Event& event) {
             return event.kind == kind && event.actor == name;
           });
  };
  for (const Arrival& arrival : frame.inputs.arrivals) {
    if (arrival.agent == reader || !is_noticed(event_kind::kJoin, arrival.name)) continue;
    LineWriter(out, "JOIN")
        .plain("Id", id_of(kAgentPrefix, arrival.agent))
        .plain("Name", arrival.name);
  }
  // Each departure has its event, in the same order.
  auto departure = frame.inputs.departures.begin();
  for (const Event& event : frame.results.events) {
    if (event.kind != event_kind::kLeave || departure == frame.inputs.departures.end()) continue;
    const AgentId agent = *departure++;
    if (agent == reader || !is_noticed(event_kind::kLeave, event.actor)) continue;
    LineWriter(out, "LEFT").plain("Id", id_of(kAgentPrefix, agent)).plain("Name", event.actor);
  }
}

void write_news(SessionRunner& runner, const Batch& batch, std::string& out) {
  for (const Speech& speech : batch.speech) write_speech(runner, speech, out);
  for (const Event& event : batch.events) {
    const bool got_item = (event.kind == event_kind::kPickUp && event.actor == batch.self.name) ||
                          (event.kind == event_kind::kGive && event.target == batch.self.name);
    if (got_item && event.item) {
      write_item_fields({out, "IPK"}, *event.item,
                        !lies_at_its_spot(runner.session().spec(), *event.item))
          .plain("InventoryId", "INV_" + id_of(kItemPrefix, event.item->id));
    } else if (event.kind == event_kind::kAnnounce) {
      write_notice(event.detail, out);
    } else if (event.kind == event_kind::kCue) {
      write_cue(event, out);
    }
  }
}

}  // namespace hamlet::classic
