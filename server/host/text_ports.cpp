#include "server/host/text_ports.h"

#include <utility>

#include "base/log.h"
#include "proto/gamebots/line.h"
#include "proto/gamebots/server_lines.h"
#include "proto/protocol_error.h"
#include "server/native/protocols.h"

namespace hamlet {
namespace {

constexpr std::size_t kMostChoosers = 1024;
constexpr std::array kGreetings{kBotGreeting, kControlGreeting, kObserverGreeting};

std::string_view greeting_of(TextPort port) {
  return kGreetings.at(static_cast<std::size_t>(port));
}

/// One session's connections on the text ports, and its agents on WebSocket.
class TextGateway final : public Gateway {
 public:
  explicit TextGateway(SessionRunner& runner)
      : protocols_{bot_protocol(runner), control_protocol(runner), observer_protocol(runner)},
        websocket_protocol_(websocket_bot_protocol(runner)),
        ports_{{{{runner.context(), runner.most_agent_connections()}},
                {{runner.context(), kSpareConnections}},
                {{runner.context(), kSpareConnections}}}},
        lines_(runner) {}

  void adopt(Caller caller, const TextArrival& arrival) {
    const auto index = static_cast<std::size_t>(arrival.port);
    lines_.adopt(
        std::move(caller), ports_.at(index),
        {arrival.websocket ? websocket_protocol_ : protocols_.at(index),
         arrival.is_greeted ? "" : greeting_of(arrival.port), arrival.websocket, arrival.own_seat});
  }

  void send_batches() override { lines_.send_batches(); }
  void close() override { lines_.close(); }
  bool drained() const override { return lines_.drained(); }

 private:
  std::array<ProtocolFactory, 3> protocols_;
  ProtocolFactory websocket_protocol_;
  std::array<LinePort, 3> ports_;
  LineServer lines_;
};

class SessionChooser final : public LineProtocol {
 public:
  SessionChooser(SessionRouter find, LineSocket& socket, TextPort port)
      : find_(std::move(find)), socket_(socket), port_(port) {}

  void on_line(std::string_view text) override {
    gamebots::Line line;
    line.parse(text);
    if (line.type().empty()) return;
    if (line.is("PING")) {
      gamebots::write_word("PONG", socket_.out());
      return socket_.flush();
    }
    const SessionHandle session = find_(line.word("Session", ""), line.word("Token", ""));
    Caller caller = socket_.hand_over();
    caller.received.insert(0, std::string(text) + '\n');
    pass_to(session, std::move(caller), {.port = port_, .is_greeted = true});
  }

  void on_error(const Error& error) override {
    gamebots::encode(error, socket_.out());
    socket_.flush();
    const bool is_denied = error.code == error_code::kDenied;
    if (error.code != error_code::kNoSession && !is_denied) return;
    log::warning("refused {}: {}", socket_.peer(), error.text);
    gamebots::encode(Farewell{is_denied ? "access is denied" : "there is no such session"},
                     socket_.out());
    socket_.close();
  }

  void on_hang_up(std::string_view /*how*/) override {}
  bool expects_more() const override { return true; }

 private:
  SessionRouter find_;
  LineSocket& socket_;
  TextPort port_;
};

}  // namespace

void pass_to(const SessionHandle& session, Caller caller, const TextArrival& arrival) {
  session.call(
      [held = std::make_shared<Caller>(std::move(caller)), arrival](SessionRunner& runner) {
        runner.gateway<TextGateway>().adopt(std::move(*held), arrival);
      });
}

SessionChoosers::SessionChoosers(const PortContext& context, SessionRouter route)
    : route_(std::move(route)), port_{{context, kMostChoosers}}, lines_(context) {}

void SessionChoosers::adopt(Caller caller, TextPort port) {
  const auto chooser = [this, port](LineSocket& socket) {
    return std::make_unique<SessionChooser>(route_, socket, port);
  };
  lines_.adopt(std::move(caller), port_, {chooser, greeting_of(port)});
}

void SessionChoosers::turn_away(Caller caller, const WebSocketOffer& offer, const Error& refusal) {
  const auto find_none = [refusal](const std::string&, const std::string&) -> SessionHandle {
    throw ProtocolError(refusal);
  };
  const auto chooser = [&](LineSocket& socket) {
    return std::make_unique<SessionChooser>(find_none, socket, TextPort::kBot);
  };
  lines_.adopt(std::move(caller), port_, {chooser, kBotGreeting, offer});
}

}  // namespace hamlet
