#include "cli/watching.h"

#include <fmt/core.h>
#include <unistd.h>

#include "base/log.h"
#include "base/process/interruption.h"
#include "cli/browser.h"
#include "cli/ways_in.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "lab/replay/viewing.h"
#include "lab/run/option_values.h"
#include "server/admission/background_thread.h"
#include "server/viewer/site.h"

namespace hamlet::cli {
namespace {

constexpr std::chrono::seconds kScriptsPageTimeout{30};

}  // namespace

void add_watch_options(Subcommand& command, lab::RunPlan& plan) {
  command.option(
      "--page-timeout", "SECONDS|none",
      [&plan](const std::string& text) {
        plan.page_timeout =
            parse_number(text) == 0 ? std::chrono::milliseconds(0) : lab::time_or_none(text, 1000);
      },
      fmt::format("With --watch, start after this long though no page has opened (default: none "
                  "in a terminal, and {} in a script)",
                  kScriptsPageTimeout.count()));
}

void apply_watch_defaults(const Subcommand& command, lab::RunPlan& plan, bool json) {
  if (!plan.watched) return command.refuse({"--page-timeout"}, "needs --watch");
  if (!command.was_given("--speed")) plan.server.clock.speed = 1;
  if (command.was_given("--page-timeout")) return;
  plan.page_timeout = kScriptsPageTimeout;
  if (!json && ::isatty(STDOUT_FILENO) != 0) plan.page_timeout.reset();
}

int watch_recording(const std::string& path, const ServerOptions& options, std::optional<Tick> tick,
                    const std::string& agent, bool json) {
  const auto archive = lab::open_archive(path, lab::Forking::kAllowed);
  if (const Tick last = archive->recorded()->last; tick > last) {
    throw InputError(fmt::format("--tick: the recording ends at tick {}", last));
  }
  const std::string address = numeric_address(options.listen);
  const Access access(options.access, address);
  EventLoop loop;
  BackgroundThread reader;
  const web::HttpServer http({loop, access}, address, options.port,
                             [&](const web::Request& request, const web::Responder& respond) {
                               web::serve_viewer(request, respond, access, reader,
                                                 [&]() -> web::Archive& { return *archive; });
                             });
  for (const int number : heeded_stop_signals()) loop.on_signal(number, [&] { loop.stop(); });
  const WaysIn ways{
      {{"web", http.port()}}, access, options.listen, /*watched=*/true, tick, false, agent};
  tell(ways, json);
  const auto token_file = json ? nullptr : open_browser(ways);
  log::info("Ctrl-C ends it");
  loop.run();
  return kSuccess;
}

}  // namespace hamlet::cli
