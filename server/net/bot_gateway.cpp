#include "hamlet/proto/gamebots/agent_lines.h"
#include "hamlet/proto/gamebots/server_lines.h"
#include "hamlet/proto/protocol_error.h"
#include "hamlet/server/net/gateways.h"
#include "hamlet/server/net/line_server.h"
#include "hamlet/server/net/usher.h"

namespace hamlet {
namespace {

using gamebots::LineWriter;

/// An agent that speaks the native text dialect.
class NativeBot final : public LineProtocol, public Link {
 public:
  NativeBot(Hub& hub, LineSocket& socket)
      : hub_(hub), socket_(socket), usher_(hub, *this, socket.peer() + " by text") {
    write_word("HELLO_BOT");
  }

  void on_line(std::string_view text) override {
    line_.parse(text);
    if (line_.type().empty()) return;
    if (line_.is("PING")) return write_word("PONG");
    if (!usher_.seated() && handles_before_joining()) return;
    AgentMessage message = gamebots::decode_agent_line(line_);
    usher_.receive(message);
  }

  void on_error(const Error& error) override { write(error); }
  void on_hang_up(std::string_view how) override { usher_.hang_up(how); }
  bool expects_more() const override { return !usher_.seated() || usher_.awaited(); }

  void send(const Welcome& welcome) override { write(welcome); }
  void send(Batch& batch) override { write(batch); }
  void send(const Error& error) override { write(error); }

  void close(const Farewell& farewell) override {
    usher_.forget();
    write(farewell);
    socket_.close();
  }

 private:
  bool handles_before_joining() {
    if (line_.is("READY")) {
      LineWriter{socket_.out(), "SHS"};
      LineWriter(socket_.out(), "NFO")
          .text("Gametype", "BotDeathMatch")
          .text("Level", hub_.session().spec().name);
      write_word("EHS");
      return true;
    }
    if (line_.is("INIT") && !line_.has("Protocol")) {
      throw ProtocolError(error_code::kVersion, "add {Protocol 1} to INIT");
    }
    return line_.is("CONF");
  }

  void write_word(std::string_view type) {
    LineWriter{socket_.out(), type};
    socket_.flush();
  }

  template <class Message>
  void write(const Message& message) {
    gamebots::encode(message, socket_.out());
    socket_.flush();
  }

  Hub& hub_;
  LineSocket& socket_;
  Usher usher_;
  gamebots::Line line_;
};

}  // namespace

std::unique_ptr<Gateway> open_bot_gateway(Hub& hub, const std::string& address, int port) {
  return listen_for_lines(hub, address, port, "bots", [&hub](LineSocket& socket) {
    return std::make_unique<NativeBot>(hub, socket);
  });
}

}  // namespace hamlet
