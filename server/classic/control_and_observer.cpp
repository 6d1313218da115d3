#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "base/log.h"
#include "hamlet/proto/text.h"
#include "proto/limits.h"
#include "proto/protocol_error.h"
#include "server/classic/dialect.h"
#include "server/classic/lines.h"
#include "server/session/control_service.h"

namespace hamlet::classic {
namespace {

using gamebots::Line;
using gamebots::LineWriter;
using gamebots::write_word;

/// What control and observer connections share: the password, and closing.
class ControlOrObserver : public LineProtocol, public Watcher {
 public:
  ControlOrObserver(SessionRunner& runner, LineSocket& socket) : runner_(runner), socket_(socket) {}

  void on_line(std::string_view text) final {
    line_.parse_classic(text);
    if (line_.is("QUIT")) return on_end("");
    if (admitted_) {
      obey(line_);
    } else if (line_.is("READY") && runner_.access().needs_token(role(), socket_.peer())) {
      LineWriter(out(), "PASSWORD").plain("BlockedByIp", socket_.peer());
    } else if (line_.is("READY") || line_.is("PASSWORD")) {
      admit();
    }
    flush();
  }

  void on_error(const Error& error) final {
    log::warning("passed over a classic command from {}: {}", socket_.peer(), error.text);
  }
  void on_hang_up(std::string_view /*how*/) final { runner_.control().remove(*this); }
  bool expects_more() const final { return true; }

  void on_clock_change() final {
    write_pause(runner_, paused_, out());
    flush();
  }

  void on_end(const std::string& /*reason*/) final {
    runner_.control().remove(*this);
    write_word("FIN", out());
    socket_.close();
  }

 protected:
  virtual Role role() const = 0;
  virtual void write_handshake() = 0;
  virtual void obey(const Line& line) = 0;

  std::string& out() { return socket_.out(); }
  void flush() { socket_.flush(); }

  SessionRunner& runner_;

 private:
  void admit() {
    const std::string password = line_.word("Password", "");
    if (const auto denial = runner_.access().check(role(), password, socket_.peer())) {
      log::warning("refused {}: {}", socket_.peer(), denial->text);
      write_word("PASSWDWRONG", out());
      return socket_.close();
    }
    if (line_.is("PASSWORD")) write_word("PASSWDOK", out());
    admitted_ = true;
    socket_.admit();
    paused_ = runner_.paused();
    write_handshake();
    runner_.control().add(*this);
  }

  LineSocket& socket_;
  Line line_;
  bool admitted_ = false;
  bool paused_ = false;  ///< As it was last told.
};

class Controller final : public ControlOrObserver {
 public:
  Controller(SessionRunner& runner, std::shared_ptr<Level> level, LineSocket& socket)
      : ControlOrObserver(runner, socket), level_(std::move(level)) {}

  void on_tick(const Frame& frame) override {
    write_traffic(frame, 0, nullptr, out());
    for (const Utterance& said : frame.results.speech) write_speech(runner_, said.speech, out());
    // By the wall clock, so that a fast session does not drown the client.
    constexpr auto kLeastInterval = std::chrono::milliseconds(100);
    const auto now = std::chrono::steady_clock::now();
    if (now - last_round_ >= kLeastInterval || runner_.paused()) {
      last_round_ = now;
      write_round(frame.tick);
    }
    flush();
  }

 private:
  Role role() const override { return Role::kControl; }
  void write_handshake() override { level_->write_handshake(runner_, everyone(runner_), out()); }

  void write_round(Tick tick) {
    write_time("ALIVE", tick, out());
    if (!lists_players_) return;
    write_time("BEG", tick, out());
    for (const Body& body : everyone(runner_)) write_player(body, out());
    write_time("END", tick, out());
  }

  void obey(const Line& line) override {
    if (level_->answer(runner_, line, runner_.session().simulation().map(), {}, everyone(runner_),
                       out()))
      return;
    if (line.is("GETMAPS")) {
      write_word("SMAP", out());
      LineWriter(out(), "IMAP").plain("Name", as_word(runner_.session().spec().name));
      write_word("EMAP", out());
    } else if (line.is("STARTPLRS") || line.is("ENDPLRS")) {
      lists_players_ = line.is("STARTPLRS");
      write_round(runner_.session().tick());
    } else if (line.is("PAUSE")) {
      runner_.control().set_paused(line.flag("PauseAll") || line.flag("PauseBots"));
    } else if (line.is("STEP")) {
      runner_.control().step(line.integer("Ticks", 1));
    } else if (line.is("SETGAMESPEED")) {
      runner_.control().set_speed(std::clamp(line.number("Speed"), 0.01, 50.0));
    } else if (line.is("KICK")) {
      runner_.control().kick(name_of(line, "Id"), "");
    } else {
      intervene(line);
    }
  }

  std::string name_of(const Line& line, std::string_view key) {
    const Body* body = find_body(runner_, line.word(key));
    return body != nullptr ? body->name : line.word(key);
  }

  void intervene(const Line& line) {
    ControlService& control = runner_.control();
    if (line.is("RESPAWN") || line.is("KILL")) {
      Respawn respawn{name_of(line, "Id"), std::nullopt};
      if (line.has("StartLocation")) respawn.spot = line.triple("StartLocation");
      control.intervene(std::move(respawn));
    } else if (line.is("SPAWNACTOR")) {
      control.intervene(SpawnItem{kind_of_type(line.word("Type")), line.triple("Location")});
    } else if (line.is("MESSAGE")) {
      control.intervene(Announce{fitted(line.text("Text"), limits::kTextBytes)});
    } else if (line.is("SENDCTRLMSG") && line.flag("SendAll")) {
      for (const Body& body : everyone(runner_)) control.intervene(read_cue(line, body.name));
    } else if (line.is("SENDCTRLMSG")) {
      control.intervene(read_cue(line, name_of(line, "BotId")));
    }
  }

  static Cue read_cue(const Line& line, const std::string& agent) {
    Cue cue{agent, line.word("Type"), {}};
    for (int slot = 1; slot <= 3; ++slot) {
      const auto take = [&](std::string_view prefix, auto read) {
        const std::string key = id_of(prefix, slot);
        if (line.has(key)) cue.attributes.push_back({key, read(key)});
      };
      take("PS",
           [&](const std::string& key) { return fitted(line.text(key), limits::kTextBytes); });
      take("PI", [&](const std::string& key) { return line.integer(key); });
      take("PF", [&](const std::string& key) { return line.number(key); });
      take("PB", [&](const std::string& key) { return line.flag(key); });
    }
    return cue;
  }

  std::shared_ptr<Level> level_;
  bool lists_players_ = true;
  std::chrono::steady_clock::time_point last_round_;
};

class Observer final : public ControlOrObserver {
 public:
  using ControlOrObserver::ControlOrObserver;

  void on_batch(const Batch& batch) override {
    if (batch.self.name != subject_) return;
    seen_ = batch;
    if (news_) write_news(runner_, batch, out());
    if (ticks_a_batch_ != 0 && batch.tick % ticks_a_batch_ == 0) write_batch(self_, sight_);
    flush();
  }

  void on_tick(const Frame& frame) override {
    write_traffic(frame, 0, nullptr, out());
    if (!subject_.empty() && !runner_.control().has_seat(subject_)) lose_subject();
    flush();
  }

 private:
  Role role() const override { return Role::kWatch; }

  void write_handshake() override {
    write_word("SHS", out());
    write_game_info(runner_, out());
    write_players(everyone(runner_), out());
    write_word("EHS", out());
  }

  void obey(const Line& line) override {
    if (line.is("INIT")) {
      attach(line.word(line.has("Id") ? "Id" : "Name"));
    } else if (line.is("DISC")) {
      subject_.clear();
    } else if (line.is("CONF")) {
      configure(line);
    } else if (line.is("PING")) {
      write_time("PONG", runner_.session().tick(), out());
    } else if (line.is("GETPLRS")) {
      write_players(everyone(runner_), out());
    } else if (line.is("GAME")) {
      write_game_info(runner_, out());
    } else if (line.is("SELF") || line.is("SEE") || line.is("ALL")) {
      write_batch(!line.is("SEE"), !line.is("SELF"));
    }
  }

  void attach(const std::string& id_or_name) {
    const Body* body = find_body(runner_, id_or_name);
    seen_ = {};
    try {
      subject_ = runner_.control().welcome_of(body != nullptr ? body->name : id_or_name).name;
    } catch (const ProtocolError&) {
      lose_subject();
      throw;
    }
  }

  void lose_subject() {
    subject_.clear();
    write_word("LOSTCHILD", out());
    flush();
  }

  void configure(const Line& line) {
    const auto take = [&](std::string_view key, bool& flag) {
      if (line.has(key)) flag = line.flag(key);
    };
    take("All", self_);
    take("All", sight_);
    take("Self", self_);
    take("See", sight_);
    take("Async", news_);
    for (const std::string_view key : {"UpdateTime", "Update"}) {
      if (!line.has(key)) continue;
      constexpr double kLongest = 3600;
      const double seconds = std::clamp(line.number(key), 0.0, kLongest);
      ticks_a_batch_ = static_cast<Tick>(std::ceil(seconds * kTicksPerSecond));
    }
  }

  void write_batch(bool self, bool sight) {
    if (seen_.tick == 0 || subject_.empty()) return;
    write_time("BEG", seen_.tick, out());
    if (self) write_self(seen_.self, subject_, false, out());
    if (sight)
      write_seen(runner_.session().spec(), runner_.session().simulation().map(), seen_.agents,
                 seen_.items, out());
    write_time("END", seen_.tick, out());
  }

  std::string subject_;
  Batch seen_;
  Tick ticks_a_batch_ = 1;  ///< 0 is only when asked.
  bool self_ = true;
  bool sight_ = true;
  bool news_ = true;
};

}  // namespace

std::unique_ptr<LineProtocol> make_controller(SessionRunner& runner, std::shared_ptr<Level> level,
                                              LineSocket& socket) {
  return std::make_unique<Controller>(runner, std::move(level), socket);
}

std::unique_ptr<LineProtocol> make_observer(SessionRunner& runner, LineSocket& socket) {
  return std::make_unique<Observer>(runner, socket);
}

}  // namespace hamlet::classic
