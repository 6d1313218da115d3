#include <utility>

#include <fmt/core.h>

#include "base/log.h"
#include "hamlet/proto/text.h"
#include "proto/gamebots/agent_lines.h"
#include "proto/gamebots/server_lines.h"
#include "proto/protocol_error.h"
#include "server/classic/dialect.h"
#include "server/classic/lines.h"
#include "server/native/protocols.h"
#include "server/session/clock.h"
#include "server/session/control_service.h"

namespace hamlet {
namespace {

using gamebots::Line;
using gamebots::LineWriter;

/// A control or observer connection in the native dialect. It hands over to the classic one if
/// its first line is a plain READY.
class NativeControlOrObserver : public LineProtocol, public Watcher {
 public:
  NativeControlOrObserver(SessionRunner& runner, LineSocket& socket, ProtocolFactory classic)
      : runner_(runner), socket_(socket), make_classic_(std::move(classic)) {}

  void on_line(std::string_view text) final {
    if (!admitted_ && !classic_ && equals_any_case(trim(text), "READY")) {
      classic_ = make_classic_(socket_);
    }
    if (classic_) return classic_->on_line(text);
    line_.parse(text);
    if (line_.type().empty()) return;
    has_spoken_ = true;
    if (line_.is("QUIT") || line_.is("DISCONNECT")) return on_end("you left");
    if (line_.is("PING")) {
      gamebots::write_word("PONG", out());
    } else if (admitted_ || admit()) {
      obey(line_);
    }
    flush();
  }

  void on_error(const Error& error) final {
    if (classic_) return classic_->on_error(error);
    gamebots::encode(error, out());
    flush();
  }

  void on_hang_up(std::string_view how) final {
    if (classic_) classic_->on_hang_up(how);
    // This is all that an SDK does, once it has read the greeting.
    if (!classic_ && !has_spoken_ && !runner_.ended()) {
      log::warning(
          "{} came to the {} port and left without a command; a bot belongs on the bot port",
          socket_.peer(), purpose());
    }
    runner_.control().remove(*this);
  }

  bool expects_more() const final { return true; }

  void on_end(const std::string& reason) final {
    runner_.control().remove(*this);
    gamebots::encode(Farewell{reason}, out());
    socket_.close();
  }

 protected:
  virtual Role role() const = 0;
  virtual std::string_view purpose() const = 0;
  virtual void obey(const Line& line) = 0;

  std::string& out() { return socket_.out(); }
  void flush() { socket_.flush(); }

  SessionRunner& runner_;

 private:
  bool admit() {
    if (line_.integer32("Protocol", kProtocolVersion) != kProtocolVersion) {
      throw ProtocolError(error_code::kVersion,
                          fmt::format("this server speaks protocol {}", kProtocolVersion));
    }
    runner_.check_session(line_.word("Session", ""));
    const auto denial = runner_.access().check(role(), line_.word("Token", ""), socket_.peer());
    if (denial) {
      log::warning("refused {}: {}", socket_.peer(), denial->text);
      gamebots::encode(*denial, out());
      on_end("access is denied");
      return false;
    }
    runner_.control().add(*this);
    socket_.admit();
    return admitted_ = true;
  }

  LineSocket& socket_;
  ProtocolFactory make_classic_;
  std::unique_ptr<LineProtocol> classic_;
  Line line_;
  bool has_spoken_ = false;
  bool admitted_ = false;
};

std::optional<Spot> read_spot(const Line& line) {
  if (line.has("Location")) return line.triple("Location");
  if (line.has("Place")) return line.word("Place");
  return std::nullopt;
}

std::optional<Intervention> read_intervention(const Line& line) {
  if (line.is("CUE")) {
    line.allow_only({"Agent", "Name", "@"});
    return Cue{line.word("Agent"), line.word("Name"), line.attributes()};
  }
  if (line.is("RESPAWN")) {
    line.allow_only({"Agent", "Place", "Location"});
    return Respawn{line.word("Agent"), read_spot(line)};
  }
  if (line.is("SPAWN")) {
    line.allow_only({"Type", "Place", "Location"});
    const std::optional<Spot> spot = read_spot(line);
    if (!spot) throw ProtocolError(error_code::kBadValue, "SPAWN needs a Place or a Location");
    return SpawnItem{line.word("Type"), *spot};
  }
  if (line.is("MESSAGE")) {
    line.allow_only({"Text"});
    return Announce{line.text("Text")};
  }
  if (line.is("ENDSCENE")) {
    line.allow_only({"Reason"});
    return EndScene{line.text("Reason", "the scene was ended")};
  }
  return std::nullopt;
}

class Controller final : public NativeControlOrObserver {
 public:
  using NativeControlOrObserver::NativeControlOrObserver;

  void on_tick(const Frame& frame) override {
    if (!watches_) return;
    LineWriter(out(), "BEG").integer("Tick", frame.tick);
    if (watches_bodies_) write_agents(runner_.control().status());
    for (const Utterance& said : frame.results.speech) gamebots::encode(said.speech, out());
    for (const Event& event : frame.results.events) gamebots::encode(event, out());
    LineWriter(out(), "END").integer("Tick", frame.tick);
    flush();
  }

  void on_report(Tick tick, const std::string& agent, const Report& report) override {
    if (!watches_) return;
    LineWriter(out(), "SMIND").integer("Tick", tick).text("Name", agent);
    gamebots::encode(Reply{.report = report}, out());
    gamebots::write_word("EMIND", out());
    flush();
  }

  void on_clock_change() override {
    if (watches_) write_clock("CLOCK");
    flush();
  }

 private:
  Role role() const override { return Role::kControl; }
  std::string_view purpose() const override { return "control"; }

  void obey(const Line& line) override {
    ControlService& control = runner_.control();
    if (line.is("STEP")) return step(line);
    if (line.is("INIT")) {
      line.allow_only({"Protocol", "Token", "Session"});
    } else if (line.is("LIST")) {
      line.allow_only({});
      write_list(control.status());
    } else if (line.is("PAUSE") || line.is("RESUME")) {
      line.allow_only({});
      control.set_paused(line.is("PAUSE"));
    } else if (line.is("SPEED")) {
      line.allow_only({"Value"});
      const bool max = equals_any_case(line.word("Value"), "max");
      if (!max && line.number("Value") == ClockOptions::kMaxSpeed) {
        throw ProtocolError(error_code::kBadValue, "the speed cannot be 0; PAUSE stops the clock");
      }
      control.set_speed(max ? ClockOptions::kMaxSpeed : line.number("Value"));
    } else if (line.is("KICK")) {
      line.allow_only({"Agent", "Reason"});
      control.kick(line.word("Agent"), line.text("Reason", ""));
    } else if (line.is("WATCH") || line.is("UNWATCH")) {
      line.allow_only({"Bodies"});
      watches_bodies_ = line.flag("Bodies");
      watches_ = line.is("WATCH");
    } else if (auto intervention = read_intervention(line)) {
      control.intervene(std::move(*intervention));
    } else {
      const std::vector<std::string> commands{"INIT",  "LIST",    "PAUSE",   "RESUME",  "STEP",
                                              "SPEED", "KICK",    "WATCH",   "UNWATCH", "CUE",
                                              "SPAWN", "RESPAWN", "MESSAGE", "ENDSCENE"};
      throw ProtocolError(
          error_code::kUnknownCommand,
          quote(line.type()) + " is not a control command" + did_you_mean(line.type(), commands));
    }
    write_clock("OK");
  }

  void step(const Line& line) {
    line.allow_only({"Ticks"});
    runner_.control().step(line.integer("Ticks", 1), [this, alive = std::weak_ptr(alive_)] {
      if (alive.expired()) return;
      write_clock("STEPPED");
      flush();
    });
  }

  void write_clock(std::string_view type) {
    LineWriter line(out(), type);
    line.integer("Tick", runner_.session().tick()).flag("Paused", runner_.paused());
    if (runner_.speed() == ClockOptions::kMaxSpeed) {
      line.text("Speed", "max");
    } else {
      line.number("Speed", runner_.speed());
    }
  }

  void write_agents(const Status& status) {
    for (const AgentStatus& agent : status.agents) {
      LineWriter line(out(), "PLR");
      gamebots::write_body(line, agent.body);
      line.optional_text("Place", agent.place)
          .flag("Connected", agent.connected)
          .flag("Awaited", agent.awaited)
          .integer("Missed", agent.missed);
    }
  }

  void write_list(const Status& status) {
    LineWriter(out(), "NFO").text("World", status.world);
    write_agents(status);
    for (const Item& item : status.items) {
      LineWriter line(out(), "INV");
      gamebots::write_item(line, item);
    }
  }

  bool watches_ = false;
  bool watches_bodies_ = false;
  std::shared_ptr<bool> alive_ = std::make_shared<bool>();
};

class Observer final : public NativeControlOrObserver {
 public:
  using NativeControlOrObserver::NativeControlOrObserver;

  void on_batch(const Batch& batch) override {
    if (batch.self.name != subject_) return;
    gamebots::encode(batch, out());
    flush();
  }

  void on_tick(const Frame& /*frame*/) override {
    if (!subject_.empty() && !runner_.control().has_seat(subject_)) on_end(subject_ + " has left");
  }

 private:
  Role role() const override { return Role::kWatch; }
  std::string_view purpose() const override { return "observer"; }

  void obey(const Line& line) override {
    if (!line.is("INIT")) {
      throw ProtocolError(error_code::kUnknownCommand,
                          "an observer only says whom it observes, as in INIT {Name Ada}");
    }
    line.allow_only({"Name", "Protocol", "Token", "Session", "SkipMap"});
    Welcome welcome = runner_.control().welcome_of(line.word("Name"));
    if (line.flag("SkipMap")) welcome.map = nullptr;
    subject_ = welcome.name;
    gamebots::encode(welcome, out());
  }

  std::string subject_;
};

}  // namespace

ProtocolFactory control_protocol(SessionRunner& runner) {
  const auto level = std::make_shared<classic::Level>(runner.session().spec());
  const ProtocolFactory classic = [&runner, level](LineSocket& socket) {
    return classic::make_controller(runner, level, socket);
  };
  return [&runner, classic](LineSocket& socket) {
    return std::make_unique<Controller>(runner, socket, classic);
  };
}

ProtocolFactory observer_protocol(SessionRunner& runner) {
  const ProtocolFactory classic = [&runner](LineSocket& socket) {
    return classic::make_observer(runner, socket);
  };
  return [&runner, classic](LineSocket& socket) {
    return std::make_unique<Observer>(runner, socket, classic);
  };
}

}  // namespace hamlet
