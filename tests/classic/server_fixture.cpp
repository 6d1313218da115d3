#include "tests/classic/server_fixture.h"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include "hamlet/proto/text.h"

namespace hamlet::testing {
namespace {

/// The messages that Hamlet uses, with the keys that Pogamut 3 knows for them. After each key
/// comes its kind: integer, float, bool, word (an id or a type), string or triple.
const std::map<std::string, std::string>& grammar() {
  static const std::map<std::string, std::string> known{
      {"NFO", "Gametype:s Level:s TimeLimit:f GamePaused:b BotsPaused:b"},
      {"NAV",
       "Id:w Location:t Visible:b PlayerStart:b TeamNumber:i InvSpot:b Item:w ItemClass:w "
       "ItemSpawned:b Door:b DoorOpened:b"},
      {"INGP", "Id:w Flags:i CollisionR:i CollisionH:i"},
      {"INV", "Id:w NavPointId:w Visible:b Location:t Amount:i Type:w Dropped:b"},
      {"IPK", "Id:w InventoryId:w Location:t Amount:i Type:w Dropped:b"},
      {"PLR", "Id:w Name:s Spectator:b Visible:b Rotation:t Location:t Velocity:t Team:i"},
      {"SLF",
       "Id:w BotId:w Name:s Location:t Velocity:t Rotation:t Team:i Health:i Walking:b "
       "FloorLocation:t FloorNormal:t"},
      {"CONFCH",
       "Id:w BotId:w Name:s ManualSpawn:b AutoTrace:b SpeedMultiplier:f VisionTime:f "
       "SynchronousOff:b AutoPickupOff:b SyncNavpoints:b VisionFOV:f"},
      {"INITED", "BotId:w HealthStart:i HealthFull:i HealthMax:i GroundSpeed:f"},
      {"UPD", "Loc:t Rot:t Vel:t"},
      {"VMS", "Id:w Name:s Text:s ControlServer:b"},
      {"JOIN", "Id:w Name:s"},
      {"LEFT", "Id:w Name:s"},
      {"BMP", "Id:w Location:t"},
      {"WAL", "Id:s Normal:t Location:t"},
      {"SPTH", "MessageId:s"},
      {"IPTH", "RouteId:w Location:t"},
      {"RCH", "Id:s Reachable:b From:t"},
      {"FTR", "Id:s From:t To:t Result:b"},
      {"TRC", "Id:s From:t To:t Result:b HitNormal:t HitLocation:t HitID:w TraceActors:b"},
      {"ATR",
       "Id:w From:t To:t FastTrace:b Result:b HitNormal:t HitLocation:t TraceActors:b HitId:w"},
      {"CTRLMSG", "Type:s PS1:s PS2:s PS3:s PI1:i PI2:i PI3:i PF1:f PF2:f PF3:f PB1:b PB2:b PB3:b"},
      {"IMAP", "Name:s"},
      {"PASSWORD", "BlockedByIp:s"},
      {"BEG", "Time:f"},
      {"END", "Time:f"},
      {"PONG", "Time:f"},
      {"ALIVE", "Time:f"}};
  return known;
}

constexpr std::string_view kBareWords =
    " HELLO_BOT HELLO_CONTROL_SERVER HELLO_OBSERVER SHS EHS SNAV ENAV SNGP ENGP SINV EINV SPLR "
    "EPLR SMAP EMAP EPTH SPW DIE FIN PAUSED RESUMED PASSWDOK PASSWDWRONG LOSTCHILD ";

bool made_of(std::string_view text, std::string_view characters) {
  return !text.empty() && text.find_first_not_of(characters) == std::string_view::npos;
}

bool is_float(std::string_view text) { return made_of(text, "-.0123456789") && parse_number(text); }

bool has_kind(std::string_view value, char kind) {
  switch (kind) {
    case 'i':
      return made_of(value, "-0123456789");
    case 'f':
      return is_float(value);
    case 'b':
      return value == "True" || value == "False";
    case 'w':
      return made_of(lower(value), "abcdefghijklmnopqrstuvwxyz0123456789_-.");
    case 't':
      return split(value, ',').size() == 3 && std::ranges::all_of(split(value, ','), is_float);
    default:
      return value.find_first_of("\r\n") == std::string_view::npos;
  }
}

Said take_apart(std::string text) {
  Said line{.text = std::move(text)};
  line.type = line.text.substr(0, line.text.find(' '));
  for (std::size_t at = line.type.size(); line.text.compare(at, 2, " {") == 0;) {
    const std::size_t blank = line.text.find(' ', at + 1);
    const std::size_t end = line.text.find('}', at);
    if (end == std::string::npos || blank > end) break;
    line.values[line.text.substr(at + 2, blank - at - 2)] =
        line.text.substr(blank + 1, end - blank - 1);
    at = end + 1;
  }
  return line;
}

std::vector<std::string> serve_command(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "serve");
  // Nothing ticks before the first agent has joined, by when the clock is paused.
  arguments.insert(arguments.end(),
                   {"--port", "0", "--json", "--no-record", "--speed", "200", "--wait-for", "1"});
  return hamlet_command(arguments);
}

}  // namespace

std::string Said::operator[](const std::string& key) const {
  const auto found = values.find(key);
  return found != values.end() ? found->second : "";
}

Vec3 Said::triple(const std::string& key) const {
  const auto parts = split(values.at(key), ',');
  const auto part = [&](std::size_t i) { return std::stoi(std::string(parts.at(i))); };
  return {part(0), part(1), part(2)};
}

Lines only(std::string_view type, const Lines& lines) {
  Lines kept = lines;
  std::erase_if(kept, [&](const Said& line) { return line.type != type; });
  return kept;
}

Said one(std::string_view type, const Lines& lines) {
  const Lines kept = only(type, lines);
  if (kept.size() == 1) return kept.front();
  throw std::runtime_error("expected one " + std::string(type) + " in: " + types_of(lines));
}

std::string types_of(const Lines& lines) {
  std::vector<std::string> types;
  types.reserve(lines.size());
  for (const Said& line : lines) types.push_back(line.type);
  return join(types, " ");
}

std::string classic_fault(const Said& line) {
  const auto known = grammar().find(line.type);
  const bool bare = kBareWords.find(' ' + line.type + ' ') != std::string_view::npos;
  if (known == grammar().end() && !bare) return "unknown type";
  const std::string keys = bare ? "" : ' ' + known->second;
  std::size_t size = line.type.size();
  for (const auto& [key, value] : line.values) {
    const std::size_t at = keys.find(' ' + key + ':');
    if (at == std::string::npos) return "unknown key " + key;
    if (!has_kind(value, keys[at + key.size() + 2])) return "bad value of " + key;
    size += key.size() + value.size() + 4;
  }
  return size == line.text.size() ? "" : "stray text";
}

Wire::Wire(int port, Dialect dialect)
    : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)), dialect_(dialect) {
  const timeval patience{.tv_sec = 60};
  ::setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  const int on = 1;
  ::setsockopt(socket_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  const sockaddr_in address{.sin_family = AF_INET,
                            .sin_port = htons(static_cast<std::uint16_t>(port)),
                            .sin_addr = {htonl(INADDR_LOOPBACK)}};
  if (::connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    throw std::runtime_error("cannot connect to port " + std::to_string(port));
  }
}

Wire::Wire(Wire&& other) noexcept
    : socket_(std::exchange(other.socket_, -1)),
      dialect_(other.dialect_),
      unread_(std::move(other.unread_)) {}

Wire::~Wire() {
  if (socket_ >= 0) ::close(socket_);
}

void Wire::send(const std::string& line) const {
  const std::string bytes = line + "\r\n";
  if (::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL) != std::ssize(bytes)) {
    throw std::runtime_error("cannot send " + quote(line));
  }
}

Said Wire::read() {
  while (unread_.find('\n') == std::string::npos) {
    std::array<char, 4096> bytes{};
    const ssize_t size = ::recv(socket_, bytes.data(), bytes.size(), 0);
    if (size < 0) throw std::runtime_error("the server is silent");
    if (size == 0) return {};
    unread_.append(bytes.data(), static_cast<std::size_t>(size));
  }
  const std::size_t end = unread_.find('\n');
  if (end == 0 || unread_[end - 1] != '\r') throw std::runtime_error("no CR: " + quote(unread_));
  Said line = take_apart(unread_.substr(0, end - 1));
  unread_.erase(0, end + 1);
  const std::string fault = dialect_ == Dialect::kClassic ? classic_fault(line) : "";
  if (!fault.empty()) throw std::runtime_error(fault + " in: " + line.text);
  return line;
}

Lines Wire::until(std::string_view type) {
  Lines lines{read()};
  while (lines.back().type != type) {
    if (lines.back().type.empty()) {
      throw std::runtime_error("no " + std::string(type) + " before the end: " + types_of(lines));
    }
    lines.push_back(read());
  }
  return lines;
}

Lines Wire::ask(const std::string& lines) {
  send(lines + "\r\nPING");
  Lines answer = until("PONG");
  answer.pop_back();
  return answer;
}

ClassicServerFixture::ClassicServerFixture(std::vector<std::string> arguments,
                                           const std::string& token)
    : server_(serve_command(std::move(arguments))),
      ports_(server_.read_line()),
      control_(port("control"), Wire::Dialect::kNative) {
  control_.send("INIT {Protocol 1} {Token " + token + "}\r\nPAUSE");
  control_.until("OK");
  control_.until("OK");
}

int ClassicServerFixture::port(std::string_view purpose) const {
  const std::string key = '"' + std::string(purpose) + "\":";
  return std::stoi(ports_.substr(ports_.find(key) + key.size()));
}

void ClassicServerFixture::step(int ticks) {
  control_.send("STEP {Ticks " + std::to_string(ticks) + "}");
  control_.until("STEPPED");
}

Wire ClassicServerFixture::classic_bot(const std::string& init) const {
  Wire wire(port("bot"), Wire::Dialect::kClassic);
  wire.send("INIT " + init);
  wire.until("INITED");
  return wire;
}

Wire ClassicServerFixture::native_bot(const std::string& name) const {
  Wire wire(port("bot"), Wire::Dialect::kNative);
  wire.send("INIT {Name " + name + "} {Protocol 1} {FreeRunning True} {SkipMap True}");
  wire.until("SPW");
  return wire;
}

}  // namespace hamlet::testing
