#include <fmt/core.h>

#include "proto/gamebots/agent_lines.h"
#include "proto/gamebots/server_lines.h"
#include "server/classic/dialect.h"
#include "server/classic/lobby.h"
#include "server/lines/line_protocol.h"
#include "server/native/protocols.h"
#include "server/session/agent_connection.h"

namespace hamlet {
namespace {

/// An agent that speaks the native text dialect.
class NativeBot final : public LineProtocol, public Link {
 public:
  NativeBot(SessionRunner& runner, gamebots::BatchEncoder& batches, LineSocket& socket,
            std::string_view transport = "text")
      : batches_(batches),
        socket_(socket),
        connection_(runner, *this, fmt::format("{} by {}", socket.peer(), transport),
                    socket.own_seat()) {}

  void on_line(std::string_view text) override {
    line_.parse(text);
    if (line_.type().empty()) return;
    if (line_.is("PING")) return write_word("PONG");
    AgentMessage message = gamebots::decode_agent_line(line_);
    connection_.receive(message);
  }

  void on_error(const Error& error) override { write(error); }
  void on_hang_up(std::string_view how) override { connection_.hang_up(how); }
  bool expects_more() const override { return !connection_.seated() || connection_.awaited(); }

  void send(const Welcome& welcome) override {
    socket_.admit();
    write(welcome);
  }

  void send(Batch& batch) override {
    batches_.encode(batch, socket_.out());
    socket_.flush_batch();
  }

  void send(const Error& error) override { write(error); }

  void close(const Farewell& farewell) override {
    connection_.forget();
    write(farewell);
    socket_.close();
  }

 private:
  void write_word(std::string_view type) {
    gamebots::write_word(type, socket_.out());
    socket_.flush();
  }

  template <class Message>
  void write(const Message& message) {
    gamebots::encode(message, socket_.out());
    socket_.flush();
  }

  gamebots::BatchEncoder& batches_;
  LineSocket& socket_;
  AgentConnection connection_;
  gamebots::Line line_;
};

/// A connection to the bot port. Its INIT says which dialect it speaks.
class DialectDetector final : public LineProtocol {
 public:
  DialectDetector(SessionRunner& runner, std::shared_ptr<classic::Lobby> lobby,
                  gamebots::BatchEncoder& batches, LineSocket& socket)
      : runner_(runner),
        lobby_(std::move(lobby)),
        socket_(socket),
        dialect_(std::make_unique<NativeBot>(runner, batches, socket)) {}

  void on_line(std::string_view text) override {
    if (decided_ || is_for_dialect(text)) dialect_->on_line(text);
  }

  void on_error(const Error& error) override {
    if (!may_be_classic_) dialect_->on_error(error);
  }

  void on_hang_up(std::string_view how) override { dialect_->on_hang_up(how); }
  bool expects_more() const override { return dialect_->expects_more(); }

 private:
  bool is_for_dialect(std::string_view text) {
    gamebots::Line line;
    line.parse_classic(text);
    const bool native = line.has("Protocol");
    if (line.is("READY")) {
      may_be_classic_ = !native;
      shake_hands();
      return false;
    }
    decided_ = line.is("INIT");
    if (decided_ && !native) dialect_ = classic::make_bot(lobby_, socket_);
    if (decided_ || native) may_be_classic_ = false;
    if (may_be_classic_ && (line.is("DISCONNECT") || line.is("QUIT"))) socket_.close();
    return !may_be_classic_ && !line.is("CONF");
  }

  void shake_hands() {
    std::string& out = socket_.out();
    if (may_be_classic_ && !runner_.access().check(Role::kAgent, "", socket_.peer())) {
      const bool lists_players = classic::is_playground(runner_.session().spec());
      lobby_->level().write_handshake(
          runner_, lists_players ? classic::everyone(runner_) : std::vector<Body>(), out);
    } else {
      gamebots::write_word("SHS", out);
      classic::write_game_info(runner_, out);
      gamebots::write_word("EHS", out);
    }
    socket_.flush();
  }

  SessionRunner& runner_;
  std::shared_ptr<classic::Lobby> lobby_;
  LineSocket& socket_;
  std::unique_ptr<LineProtocol> dialect_;
  bool decided_ = false;
  bool may_be_classic_ = false;  ///< If so, any message before its INIT could crash it.
};

}  // namespace

ProtocolFactory bot_protocol(SessionRunner& runner) {
  const auto lobby = std::make_shared<classic::Lobby>(runner);
  const auto batches = std::make_shared<gamebots::BatchEncoder>();
  return [&runner, lobby, batches](LineSocket& socket) {
    return std::make_unique<DialectDetector>(runner, lobby, *batches, socket);
  };
}

ProtocolFactory websocket_bot_protocol(SessionRunner& runner) {
  return [&runner, batches = std::make_shared<gamebots::BatchEncoder>()](LineSocket& socket) {
    return std::make_unique<NativeBot>(runner, *batches, socket, "WebSocket");
  };
}

}  // namespace hamlet
