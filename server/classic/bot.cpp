#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include <fmt/core.h>

#include "base/log.h"
#include "base/unseen.h"
#include "engine/world/angles.h"
#include "engine/world/known_map.h"
#include "engine/world/strides.h"
#include "hamlet/proto/chat.h"
#include "hamlet/proto/text.h"
#include "proto/limits.h"
#include "proto/protocol_error.h"
#include "server/classic/dialect.h"
#include "server/classic/lobby.h"
#include "server/classic/pilot.h"
#include "server/classic/settings.h"
#include "server/session/agent_connection.h"

namespace hamlet::classic {
namespace {

using gamebots::LineWriter;
using gamebots::write_word;

constexpr std::size_t kMostPathPoints = 16;
/// More than half a stride, so that a run straight over an item never misses it.
constexpr std::int32_t kTouch = 3 * kBodyRadius;
constexpr Tick kTicksBetweenCollisions = 2;
/// Steering beyond this waits for the next tick, so that it leaves room for speech.
constexpr std::size_t kMostSteering = limits::kCommands / 2;

/// Classic names may be any text, and several bots may have one.
std::string free_name(const Seats& seats, std::string_view wish) {
  constexpr std::size_t kRoomForNumber = 8;
  std::string stem = fitted(printable(wish), limits::kNameBytes - kRoomForNumber);
  std::ranges::replace_if(stem, [](char c) { return !is_name_character(c); }, '_');
  stem = without_hidden_characters(stem, '_');
  const auto is_taken = [&](const std::string& name) {
    return std::ranges::any_of(seats, [&](const Seat& seat) {
      const bool is_open_role = seat.reserved && seat.link == nullptr && !seat.in_world;
      return !is_open_role && equals_any_case(seat.name, name);
    });
  };
  std::string name = stem;
  for (int number = 2; !stem.empty() && is_taken(name); ++number) {
    name = fmt::format("{}-{}", stem, number);
  }
  return name;
}

/// A bot that speaks the classic dialect. That has no message for errors, so they are only logged.
class Bot final : public LineProtocol, public Link, public Lobby::Member {
 public:
  Bot(std::shared_ptr<Lobby> lobby, LineSocket& socket)
      : lobby_(std::move(lobby)),
        runner_(lobby_->runner()),
        spec_(runner_.session().spec()),
        socket_(socket),
        connection_(runner_, *this, socket.peer() + " by classic text", socket.own_seat()),
        known_map_(*spec_.map),
        sight_(spec_.senses, known_map_),
        pilot_(known_map_) {}

  void on_line(std::string_view text) override {
    line_.parse_classic(text);
    if (line_.is("DISCONNECT") || line_.is("QUIT")) {
      tell(Leave{});
    } else if (!connection_.seated()) {
      join();
    } else if (!answer() && !configure() && !speak() && !respawn() && alive_) {
      act();
    }
    socket_.flush();
  }

  void on_error(const Error& error) override { send(error); }
  bool expects_more() const override { return true; }

  void on_hang_up(std::string_view how) override {
    lobby_->leave(*this);
    connection_.hang_up(how);
  }

  void send(const Welcome& welcome) override {
    socket_.admit();
    seen_.self = {.id = welcome.id, .name = welcome.name};
    settings_.label = welcome.name;
    joined_in_ = runner_.session().tick();
    const CastMember* member = spec_.find_member(welcome.name);
    settings_.write_confch(welcome.id, spec_.senses.field_of_view, out());
    LineWriter(out(), "INITED")
        .plain("BotId", id_of(kAgentPrefix, welcome.id))
        .integer("HealthStart", 100)
        .integer("HealthFull", 100)
        .integer("HealthMax", 100)
        .integer("GroundSpeed", (member != nullptr ? member->entrance : spec_.guests).speed);
    lobby_->enter(*this);
  }

  void send(Batch& batch) override {
    seen_ = batch;
    steering_ = 0;
    follow_map();
    update_alive();
    const bool is_free = text_attribute(batch.self.shown, kConditionAttribute).empty();
    pilot_.start_tick(batch.self,
                      is_free ? runner_.session().state().actor(batch.self.id).speed : 0);
    write_news(runner_, batch, out());
    if (alive_) {
      handle_contacts();
      if (!settings_.batches_off && batch.tick % settings_.ticks_a_batch == 0) write_batch();
      write_update();
      steer();
    }
    socket_.flush();
  }

  void send(const Error& error) override {
    if (connection_.seated()) return log_error(error.text);
    // Pogamut stops at any line here, and shows it; so this is how its user learns the reason.
    constexpr std::string_view kDenied =
        "a classic bot cannot give a token; the server must list its address with --allow";
    write_notice(error.code == error_code::kDenied ? kDenied : std::string_view(error.text), out());
    close({});
  }

  void close(const Farewell& /*farewell*/) override {
    if (std::exchange(closed_, true)) return;
    connection_.forget();
    lobby_->leave(*this);
    write_word("FIN", out());
    socket_.close();
  }

  void on_tick(const Frame& frame) override {
    write_traffic(frame, seen_.self.id, is_playground(spec_) ? nullptr : &seen_, out());
    on_clock_change();
  }

  void on_clock_change() override {
    write_pause(runner_, paused_, out());
    socket_.flush();
  }

  void on_beat() override {
    if (!alive_) return;
    pilot_.next_beat();
    write_update();
    socket_.flush();
  }

 private:
  std::string& out() { return socket_.out(); }

  /// As this bot knows it, so that a ray tells nothing of a change that it has not seen.
  const Grid& map() const { return known_map_.grid(); }

  void set_known(Cell cell, char kind) {
    known_map_.set(static_cast<std::uint32_t>(map().index_of(cell)), kind);
  }

  void follow_map() {
    for (const Event& event : seen_.events) {
      if (const auto news = cell_news_in(event, map())) set_known(news->cell, news->kind);
    }
  }

  void log_error(const std::string& cause) {
    constexpr int kMostErrorsLogged = 3;
    if (errors_logged_ == kMostErrorsLogged) return;
    ++errors_logged_;
    log::warning("passed over a classic command from {}: {}",
                 connection_.seated() ? seen_.self.name : socket_.peer(), cause);
  }

  void tell(AgentMessage message) { connection_.receive(message); }
  void order(std::vector<Command> commands) { tell(Reply{.commands = std::move(commands)}); }

  void join() {
    if (!line_.is("INIT")) return;
    settings_.read(line_);
    const std::optional<Vec3> location = optional_triple("Location");
    if (const auto rotation = optional_triple("Rotation")) pilot_.face(rotation->y);
    wants_spawn_ = !settings_.manual_spawn || location;
    tell(Join{.name = free_name(runner_.session().seats(), line_.word("Name", "")),
              .free_running = true,
              .skip_map = true});
    if (connection_.seated() && location && is_playground(spec_)) put_at(location);
  }

  std::optional<Vec3> optional_triple(std::string_view key) const {
    return line_.has(key) ? std::optional(line_.triple(key)) : std::nullopt;
  }

  void put_at(std::optional<Vec3> location) {
    runner_.session().intervene(
        Respawn{seen_.self.name, location ? std::optional<Spot>(*location) : std::nullopt});
    chose_spot_ = location.has_value();
  }

  bool respawn() {
    if (!line_.is("RESPAWN")) return false;
    const bool waited = !std::exchange(wants_spawn_, true);
    const auto location = is_playground(spec_) ? optional_triple("StartLocation") : std::nullopt;
    if (const auto rotation = optional_triple("StartRotation")) pilot_.face(rotation->y);
    if ((!waited || location) && std::exchange(respawned_in_, seen_.tick) != seen_.tick) {
      put_at(location);
    }
    return true;
  }

  void update_alive() {
    const Body& self = seen_.self;
    const bool dead = text_attribute(self.shown, kConditionAttribute) == name_of(Condition::kDead);
    const bool moved = std::ranges::any_of(seen_.events, [&](const Event& event) {
      return event.kind == event_kind::kRespawn && event.actor == self.name;
    });
    if ((dead || moved) && std::exchange(alive_, false)) {
      write_word("DIE", out());
      pilot_.run({});
    }
    if (alive_ || dead || !wants_spawn_) return;
    if (!std::exchange(chose_spot_, false) && move_onto_graph()) return;
    alive_ = true;
    write_word("SPW", out());
  }

  /// In Unreal every start is on the graph. Here one may lie beyond what the graph can cover.
  bool move_onto_graph() {
    const NavGraph& graph = lobby_->level().graph();
    const Vec3 here = at_rest(map(), seen_.self.location);
    if (graph.is_in_reach(here)) return false;
    const Vec3 point = graph.points()[graph.nearest(here)].location;
    // In a contest the move could be a short cut, and a start may be walled in on purpose.
    if (spec_.scores.empty() && spec_.rules.children.empty() &&
        spec_.walking->connected(cell_of(here), cell_of(point))) {
      put_at(point);
      return true;
    }
    if (!std::exchange(was_stranded_, true)) {
      log::warning("{} starts out of the navigation graph's reach", seen_.self.name);
    }
    return false;
  }

  void handle_contacts() {
    const Vec3 here = seen_.self.location;
    for (const Item& item : seen_.items) {
      const bool touched = within(here, item.location, std::min(kTouch, spec_.reach));
      if (touched && !settings_.auto_pickup_off) order({PickUp{item.id}});
    }
    const auto other = std::ranges::find_if(seen_.agents, [&](const Body& body) {
      return within(here, body.location, 2 * kBodyRadius);
    });
    const auto wall = pilot_.take_collision();
    const auto is_time = [&](Tick& last) {
      if (seen_.tick < last + kTicksBetweenCollisions) return false;
      last = seen_.tick;
      return true;
    };
    if (other != seen_.agents.end() && is_time(bumped_in_)) {
      LineWriter(out(), "BMP")
          .plain("Id", id_of(kAgentPrefix, other->id))
          .triple("Location", other->location);
    }
    if (wall && is_time(hit_wall_in_)) {
      LineWriter(out(), "WAL")
          .plain("Id", "Hamlet.Wall")
          .triple("Normal", *wall)
          .triple("Location", here);
    }
  }

  /// Pogamut's stuck check starts out as if the bot had last moved at time 0. On the world's clock,
  /// a bot that joins late and is one batch slow to make its first move would be reported stuck.
  Tick own_time() const { return runner_.session().tick() - joined_in_; }

  /// Pogamut plans a chase once, and ends it with straight runs to where it last saw the player and
  /// to where it first did. Across storeys those end at a wall or in a fall.
  std::vector<Body> players_to_show() const {
    const Vec3 here = at_rest(map(), seen_.self.location);
    std::vector<Body> players = seen_.agents;
    std::erase_if(players, [&](const Body& body) {
      return is_cut_off_by_height(map(), here, at_rest(map(), body.location));
    });
    return players;
  }

  void write_batch() {
    write_time("BEG", own_time(), out());
    write_self(pilot_.body_at_tick(), settings_.label, settings_.walks, out());
    write_seen(spec_, map(), players_to_show(), seen_.items, out());
    if (!settings_.points_off) lobby_->level().write_points_in_sight(map(), sight_, seen_, out());
    settings_.write_rays(map(), seen_, out());
    write_time("END", own_time(), out());
  }

  void write_update() {
    const Body& body = pilot_.body();
    LineWriter(out(), "UPD")
        .triple("Loc", body.location)
        .triple("Rot", {0, body.yaw, 0})
        .triple("Vel", body.velocity);
  }

  bool answer() {
    const Vec3 here = alive_ ? pilot_.body().location : seen_.self.location;
    if (line_.is("PING")) {
      write_time("PONG", own_time(), out());
    } else if (line_.is("GETPATH")) {
      write_path(here);
    } else if (line_.is("CHECKREACH")) {
      const auto goal = target();
      LineWriter(out(), "RCH")
          .plain("Id", line_.text("Id", ""))
          .flag("Reachable", goal && can_run(map(), here, *goal))
          .triple("From", here);
    } else {
      return lobby_->level().answer(runner_, line_, map(), here, seen_.agents, out());
    }
    return true;
  }

  /// As for `go_to`, the way may lead through doors that would open for it.
  std::vector<std::size_t> find_path(Vec3 from, Vec3 to) {
    const WorldState& state = runner_.session().state();
    std::vector<Cell> opened;
    for (const Door& door : spec_.doors) {
      const AgentId id = seen_.self.id;
      if (!state.is_present(id) || !opens_for(door, state, state.actor(id))) continue;
      std::ranges::copy_if(door.cells, std::back_inserter(opened),
                           [&](Cell cell) { return !map().is_open(cell); });
    }
    for (const Cell cell : opened) set_known(cell, kFloor);
    std::vector<std::size_t> path = lobby_->level().graph().path(map(), from, to);
    for (const Cell cell : opened) set_known(cell, kWall);
    return path;
  }

  void write_path(Vec3 here) {
    const NavGraph& graph = lobby_->level().graph();
    const auto goal = target();
    std::vector<std::size_t> path = goal ? find_path(here, *goal) : std::vector<std::size_t>();
    path.resize(std::min(path.size(), kMostPathPoints));
    LineWriter(out(), "SPTH").plain("MessageId", line_.text("Id", ""));
    for (const std::size_t point : path) {
      LineWriter(out(), "IPTH")
          .plain("RouteId", id_of(kPointPrefix, point))
          .triple("Location", graph.points()[point].location);
    }
    write_word("EPTH", out());
  }

  std::optional<Vec3> target() {
    return line_.has("Location") ? line_.triple("Location") : locate(line_.word("Target", ""));
  }

  /// Any point, or an agent or an item in sight.
  std::optional<Vec3> locate(std::string_view id) {
    const std::vector<NavPoint>& points = lobby_->level().graph().points();
    if (const auto point = number_in(id, kPointPrefix); point && *point < std::ssize(points)) {
      return points[static_cast<std::size_t>(*point)].location;
    }
    for (const Body& body : seen_.agents) {
      if (body.id == number_in(id, kAgentPrefix)) return body.location;
    }
    for (const Item& item : seen_.items) {
      if (item.id == number_in(id, kItemPrefix)) return item.location;
    }
    return std::nullopt;
  }

  bool configure() {
    if (line_.is("CONF")) {
      settings_.read(line_);
      show("Name", "label");
      show("Action", "action");
      if (line_.has("Name")) settings_.label = fitted(line_.text("Name"), limits::kNameBytes);
      settings_.write_confch(seen_.self.id, spec_.senses.field_of_view, out());
    } else if (line_.is("SETWALK")) {
      settings_.walks = line_.flag("Walk");
    } else if (line_.is("ADDRAY")) {
      settings_.add_ray(line_);
    } else if (line_.is("REMOVERAY")) {
      settings_.remove_ray(line_);
    } else {
      return false;
    }
    pilot_.set_pace(settings_.pace());
    if (alive_) steer();
    return true;
  }

  void show(std::string_view key, std::string attribute) {
    if (!line_.has(key)) return;
    order({Show{{{std::move(attribute), fitted(line_.text(key), limits::kNameBytes)}}}});
  }

  bool speak() {
    if (!line_.is("MESSAGE")) return false;
    std::string text = line_.text("Text");
    if (line_.has("Id") && !parse_chat(text).to) {
      const Body* addressee = find_body(runner_, line_.word("Id"));
      if (addressee == nullptr) return true;
      text = addressed({addressee->name}, text);
    }
    order({Say{fitted(text, limits::kTextBytes)}});
    return true;
  }

  void act() {
    if (line_.is("MOVE")) {
      std::vector<Vec3> waypoints{line_.triple("FirstLocation")};
      if (const auto second = optional_triple("SecondLocation")) waypoints.push_back(*second);
      const auto focus = optional_triple("FocusLocation");
      pilot_.run(waypoints);
      face(focus ? Pilot::Focus(*focus) : Pilot::Onward{}, line_.word("FocusTarget", ""));
    } else if (line_.is("CMOVE")) {
      face(pilot_.body().yaw);
      pilot_.run_ahead();
    } else if (line_.is("STOP")) {
      pilot_.run({});
    } else if (line_.is("TURNTO")) {
      turn_to();
    } else if (line_.is("ROTATE") && !equals_any_case(line_.word("Axis", ""), "Vertical")) {
      face(pilot_.final_yaw() + normal_yaw(line_.integer32("Amount")));
    } else if (const auto item = number_in(line_.word("Id", ""), kItemPrefix);
               item && line_.is("PICK")) {
      order({PickUp{*item}});
    }
    steer();
  }

  void turn_to() {
    if (const auto location = optional_triple("Location")) return face(*location);
    if (const auto rotation = optional_triple("Rotation")) return face(rotation->y);
    if (const std::string id = line_.word("Target"); locate(id)) face(Pilot::Onward{}, id);
  }

  /// `id` names something to keep facing instead, as long as it can be seen.
  void face(Pilot::Focus focus, std::string id = {}) {
    pilot_.face(focus);
    faced_ = std::move(id);
  }

  void steer() {
    if (const auto location = faced_.empty() ? std::nullopt : locate(faced_))
      pilot_.face(*location);
    if (steering_ >= kMostSteering) return;
    std::vector<Command> orders = pilot_.orders();
    steering_ += orders.size();
    if (!orders.empty()) order(std::move(orders));
  }

  std::shared_ptr<Lobby> lobby_;
  SessionRunner& runner_;
  const WorldSpec& spec_;
  LineSocket& socket_;
  AgentConnection connection_;
  gamebots::Line line_;
  Settings settings_;
  ChangedMap known_map_;
  Sight sight_;
  Pilot pilot_;
  std::string faced_;
  Batch seen_;
  std::size_t steering_ = 0;
  int errors_logged_ = 0;
  Tick bumped_in_ = -kTicksBetweenCollisions;
  Tick hit_wall_in_ = -kTicksBetweenCollisions;
  Tick respawned_in_ = 0;
  Tick joined_in_ = 0;
  bool wants_spawn_ = true;
  bool alive_ = false;  ///< Between SPW and DIE.
  bool chose_spot_ = false;
  bool was_stranded_ = false;
  bool paused_ = false;  ///< As it was last told.
  bool closed_ = false;
};

}  // namespace

std::unique_ptr<LineProtocol> make_bot(std::shared_ptr<Lobby> lobby, LineSocket& socket) {
  return std::make_unique<Bot>(std::move(lobby), socket);
}

}  // namespace hamlet::classic
