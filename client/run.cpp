#include <array>
#include <cstdio>
#include <cstdlib>

#include <fmt/core.h>
#include <getopt.h>

#include "hamlet/client/connection.h"
#include "hamlet/client/hamlet.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/limits.h"
#include "hamlet/proto/secrets.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

constexpr std::string_view kUsage = "[--connect URL] [--name NAME] [--loss SPEC]";

void complain(std::string_view who, std::string_view text) {
  std::fputs(fmt::format("{}: {}\n", printable(who), printable(text)).c_str(), stderr);
}

ServerMessage next_message(Connection& connection) {
  auto message = connection.receive();
  if (!message) throw ConnectionError("the server closed the connection without a farewell");
  return std::move(*message);
}

Welcome be_welcomed(Connection& connection, const RunOptions& options) {
  const Join join{.name = options.name,
                  .shown = options.shown,
                  .applies_loss = true,
                  .token = token_from_environment("HAMLET_TOKEN")};
  if (const auto error = check(join)) throw InputError(error->text);
  connection.send(join);
  ServerMessage answer = next_message(connection);
  if (auto* welcome = std::get_if<Welcome>(&answer)) return std::move(*welcome);
  std::string cause = "it sent no welcome";
  if (const auto* error = std::get_if<Error>(&answer)) cause = error->text;
  if (const auto* farewell = std::get_if<Farewell>(&answer)) cause = farewell->reason;
  throw ConnectionError("the server refused: " + printable(cause));
}

/// False if the user only asked for help.
bool read_arguments(int argc, char** argv, RunOptions& options) {
  if (const char* url = std::getenv("HAMLET_URL")) options.url = url;
  if (const char* name = std::getenv("HAMLET_NAME")) options.name = name;
  constexpr std::array<option, 5> kOptions{{{"connect", required_argument, nullptr, 'c'},
                                            {"name", required_argument, nullptr, 'n'},
                                            {"loss", required_argument, nullptr, 'l'},
                                            {"help", no_argument, nullptr, 'h'}}};
  for (int found = 0; (found = getopt_long(argc, argv, "h", kOptions.data(), nullptr)) != -1;) {
    if (found == 'h') return false;
    if (found == '?') throw InputError(fmt::format("expected {}", kUsage));
    if (found == 'c') options.url = optarg;
    if (found == 'n') options.name = optarg;
    if (found == 'l') options.driver.loss = parse_loss(optarg);
  }
  if (optind < argc)
    throw InputError(fmt::format("expected {}, not {}", kUsage, quote(argv[optind])));
  return true;
}

}  // namespace

std::string run_bot(Bot& bot, const RunOptions& options) {
  const auto connection = connect(parse_url(options.url));
  const Welcome welcome = be_welcomed(*connection, options);
  BotDriver driver(bot, welcome, options.driver);
  for (;;) {
    ServerMessage message = next_message(*connection);
    if (auto* batch = std::get_if<Batch>(&message)) {
      connection->send(driver.answer(*batch));
    } else if (const auto* farewell = std::get_if<Farewell>(&message)) {
      return farewell->reason;
    } else if (const auto* error = std::get_if<Error>(&message)) {
      options.on_error ? options.on_error(*error) : complain(welcome.name, error->text);
    }
  }
}

int bot_main(Bot& bot, int argc, char** argv, RunOptions options) {
  const std::string_view program = argc > 0 ? argv[0] : "bot";
  try {
    if (read_arguments(argc, argv, options)) {
      run_bot(bot, options);
    } else {
      fmt::print("usage: {} {}\n", program, kUsage);
    }
    return 0;
  } catch (const InputError& error) {
    complain(program, error.what());
    return 2;
  } catch (const std::exception& error) {
    complain(program, error.what());
    return 1;
  }
}

}  // namespace hamlet
