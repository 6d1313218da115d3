#include <memory>

#include "base/log.h"
#include "base/process/interruption.h"
#include "cli/commands.h"
#include "cli/shared_options.h"
#include "cli/ways_in.h"
#include "lab/host/host_site.h"

namespace hamlet::cli {
namespace {

struct HostArguments {
  ServerOptions server;
  lab::SessionLimits limits;
  std::string out = "sessions";
  std::string worlds;
  bool stop_at_eof = false;
  bool json = false;
};

int host_sessions(HostArguments arguments) {
  const std::string address = numeric_address(arguments.server.listen);
  arguments.server.access.has_session_tokens = true;
  const auto access = std::make_shared<const Access>(arguments.server.access, address);
  lab::WorldCatalog worlds(arguments.worlds);
  const lab::SessionFolder folder(arguments.out);
  constexpr int kFilesOfASession = 8;
  raise_open_file_limit(static_cast<int>(arguments.limits.most) * kFilesOfASession);

  EventLoop loop;
  lab::Sessions sessions(loop, access, folder, worlds, arguments.limits);
  lab::HostSite site(sessions, folder, worlds, *access);
  Host host({loop, *access}, sessions.directory(),
            {.address = address,
             .port = arguments.server.port,
             .other_pages = std::bind_front(&lab::HostSite::answer, &site)});
  site.set_host(host);

  Timer closing;
  const auto close_ports = [&] {
    host.close();
    stop_once_drained(loop, closing, [&] { return host.drained() && host.has_answered_all(); });
  };
  for (const int number : heeded_stop_signals()) {
    loop.on_signal(number, [&] { sessions.stop(close_ports); });
  }
  if (arguments.stop_at_eof) stop_at_end_of_input();
  tell({.ports = host.ports(), .access = *access, .listen = address, .has_many_sessions = true},
       arguments.json);
  log::info("recording in {}; Ctrl-C ends every session", arguments.out);
  loop.run();
  return kSuccess;
}

}  // namespace

void add_host_command(CommandLine& line) {
  constexpr int kMostSessions = 10'000;
  const auto arguments = std::make_shared<HostArguments>();
  Subcommand command =
      line.add("host", "Serve many sessions on one set of ports, with an HTTP API");
  add_port_options(command, arguments->server);
  add_model_options(command);
  command.option("--out", "FOLDER", arguments->out, "For the recordings (default: sessions)");
  command.option("--worlds", "FOLDER", arguments->worlds,
                 "Holds worlds of your own, which requests may name beside the built-in ones");
  command.integer("--max-sessions", arguments->limits.most, 1, kMostSessions,
                  "How many may run at once (default: 1000)");
  command.option(
      "--idle-timeout", "SECONDS|none",
      [arguments](const std::string& text) {
        arguments->limits.idle_timeout = lab::time_or_none(text, 1000);
      },
      "End a session that nobody has used for so long (default: 600)");
  command.flag("--stop-at-eof", arguments->stop_at_eof, "Stop when standard input ends");
  command.flag("--json", arguments->json, "Print the ports and the links as JSON");
  command.examples({"hamlet host", "hamlet host --listen 0.0.0.0 --worlds my-worlds --out term1"});
  command.runs([arguments] { return host_sessions(*arguments); });
}

}  // namespace hamlet::cli
