#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <queue>
#include <system_error>
#include <thread>

#include <fmt/core.h>
#include <getopt.h>
#include <poll.h>
#include <unistd.h>

#include "base/secrets.h"
#include "client/run_bots.h"
#include "hamlet/client/client.h"
#include "hamlet/client/hamlet.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

constexpr std::string_view kFlags =
    R"(  --connect URL      gamebots://, grpc://, grpcs://, ws:// or wss://HOST:PORT, and any path
                     (default: $HAMLET_URL, or {})
  --name NAME        default: $HAMLET_NAME, or one that the server chooses
  --gender GENDER    default: the world's own for guests
  --token TOKEN      if the server has one (default: $HAMLET_TOKEN)
  --token-file FILE  read the token from a file
  --ca FILE          the certificate to trust for grpcs:// and wss:// (default: $HAMLET_CA)
  --loss SPEC        lose messages at these rates
)";

/// Gives up the seats before Ctrl-C ends the program, or the next start would find the names held.
class LeaveOnSignal {
 public:
  explicit LeaveOnSignal(std::deque<Client>& clients) {
    if (::pipe(ends.data()) != 0) throw std::system_error(errno, std::generic_category());
    // A bot may be stuck in think(), so the goodbye cannot wait for the main thread.
    thread_ = std::thread([&clients] {
      char number = 0;
      while (::read(ends[0], &number, 1) != 1) {
      }
      if (number == 0) return;
      for (Client& client : clients) client.leave();
      pollfd farewell{ends[0], POLLIN, 0};
      ::poll(&farewell, 1, kMillisecondsToLeave);
      std::signal(number, SIG_DFL);
      std::raise(number);
    });
    for (const int number : kNumbers) replace_handler(number, SIG_DFL, wake);
  }

  ~LeaveOnSignal() {
    for (const int number : kNumbers) replace_handler(number, wake, SIG_DFL);
    wake(0);
    thread_.join();
    for (const int end : ends) ::close(end);
  }

 private:
  static constexpr std::array kNumbers{SIGINT, SIGTERM, SIGHUP};
  static constexpr int kMillisecondsToLeave = 300;
  static inline std::array<int, 2> ends{};

  static void wake(int number) {
    const auto byte = static_cast<char>(number);
    [[maybe_unused]] const auto written = ::write(ends[1], &byte, 1);
  }

  static void replace_handler(int number, void (*expected)(int), void (*handler)(int)) {
    struct sigaction present{};
    ::sigaction(number, nullptr, &present);
    if (present.sa_handler == expected) std::signal(number, handler);
  }

  std::thread thread_;
};

void read_flag(int flag, const std::string& value, RunOptions& options) {
  if (flag == 'c') options.url = value;
  if (flag == 'n') options.name = value;
  if (flag == 'g') set_attribute(options.shown, "gender", value);
  if (flag == 't') options.token = value;
  if (flag == 'f') options.token = read_token_file(value);
  if (flag == 'a') options.ca_file = value;
  if (flag == 'l') options.driver.loss = parse_loss(value);
}

/// False if the user only asked for help.
bool read_arguments(int argc, char** argv, RunOptions& options) {
  if (const char* url = std::getenv("HAMLET_URL")) options.url = url;
  if (const char* name = std::getenv("HAMLET_NAME")) options.name = name;
  constexpr std::array<option, 9> kOptions{{{"connect", required_argument, nullptr, 'c'},
                                            {"name", required_argument, nullptr, 'n'},
                                            {"gender", required_argument, nullptr, 'g'},
                                            {"token", required_argument, nullptr, 't'},
                                            {"token-file", required_argument, nullptr, 'f'},
                                            {"ca", required_argument, nullptr, 'a'},
                                            {"loss", required_argument, nullptr, 'l'},
                                            {"help", no_argument, nullptr, 'h'}}};
  const auto unexpected = [](std::string_view word) {
    // What follows `=` may be a token.
    return InputError(quote(word.substr(0, word.find('='))) + " is no flag; --help lists them");
  };
  for (int found = 0; (found = getopt_long(argc, argv, ":h", kOptions.data(), nullptr)) != -1;) {
    if (found == 'h') return false;
    if (found == ':') throw InputError(quote(argv[optind - 1]) + " needs a value");
    if (found == '?') {
      throw unexpected(optopt != 0 ? std::string{'-', static_cast<char>(optopt)}
                                   : argv[optind - 1]);
    }
    read_flag(found, optarg, options);
  }
  if (optind < argc) throw unexpected(argv[optind]);
  return true;
}

void report_error(std::string_view program, const std::exception& error) {
  std::fputs(fmt::format("{}: {}\n", printable(program), printable(error.what())).c_str(), stderr);
}

std::string or_variable(const std::string& given, const char* variable) {
  return given.empty() ? token_from_environment(variable) : given;
}

/// Always waits for the seat that is furthest behind, since its batch is the next to come.
std::string answer_batches(std::deque<Client>& clients, std::deque<BotDriver>& drivers) {
  using Answered = std::pair<Tick, std::size_t>;
  std::priority_queue<Answered, std::vector<Answered>, std::greater<>> seats;
  for (std::size_t seat = 0; seat < clients.size(); ++seat) seats.emplace(0, seat);
  std::string farewell;
  while (!seats.empty()) {
    const std::size_t seat = seats.top().second;
    seats.pop();
    if (auto batch = clients[seat].receive()) {
      clients[seat].send(drivers[seat].answer(*batch));
      seats.emplace(batch->tick, seat);
    } else {
      farewell = clients[seat].farewell().value_or("");
    }
  }
  return farewell;
}

}  // namespace

std::string run_bots(std::span<const NamedBot> bots, const RunOptions& options) {
  std::deque<Client> clients;
  std::deque<BotDriver> drivers;
  for (const auto& [name, bot] : bots) {
    const bool shares_map = !clients.empty();
    const Client& client =
        clients.emplace_back(parse_url(options.url),
                             Join{.name = name,
                                  .shown = options.shown,
                                  .applies_loss = true,
                                  .skip_map = shares_map,
                                  .token = or_variable(options.token, "HAMLET_TOKEN"),
                                  .resumable = options.reconnects},
                             or_variable(options.ca_file, "HAMLET_CA"), options.on_error);
    Welcome welcome = client.welcome();
    welcome.map = clients.front().welcome().map;
    drivers.emplace_back(*bot, std::move(welcome), options.driver);
  }
  std::optional<LeaveOnSignal> signals;
  if (options.is_whole_program) {
    signals.emplace(clients);
    if (::isatty(STDERR_FILENO) != 0 && std::getenv("HAMLET_NAME") == nullptr) {
      const Welcome& first = clients.front().welcome();
      fmt::print(
          stderr,
          "{}{} joined {}, and plays once the server has all whom it waits for; Ctrl-C leaves\n",
          printable(first.name),
          bots.size() > 1 ? fmt::format(" with {} more", bots.size() - 1) : "",
          printable(first.world));
    }
  }
  return answer_batches(clients, drivers);
}

std::string run_bot(Bot& bot, const RunOptions& options) {
  return run_bots(std::array{NamedBot{options.name, &bot}}, options);
}

int bot_main(Bot& bot, int argc, char** argv, RunOptions options) {
  const std::string_view program = argc > 0 ? argv[0] : "bot";
  options.is_whole_program = true;
  try {
    if (read_arguments(argc, argv, options)) {
      run_bot(bot, options);
    } else {
      fmt::print("usage: {} [FLAG...]\n\n{}", program, fmt::format(kFlags, RunOptions().url));
    }
    return 0;
  } catch (const InputError& error) {
    report_error(program, error);
    return 2;
  } catch (const std::exception& error) {
    report_error(program, error);
    return 1;
  }
}

}  // namespace hamlet
