#include "cli/run_command.h"

#include <algorithm>
#include <cstdio>
#include <memory>
#include <utility>

#include "base/log.h"
#include "cli/browser.h"
#include "cli/commands.h"
#include "cli/printing.h"
#include "cli/shared_options.h"
#include "cli/watching.h"
#include "cli/ways_in.h"
#include "hamlet/proto/text.h"
#include "lab/replay/page_branches.h"
#include "lab/run/json.h"
#include "lab/run/story.h"
#include "proto/limits.h"

namespace hamlet::cli {
namespace {

struct Arguments {
  WorldArguments world;
  lab::RunPlan plan;
  bool overwrite = false;
  bool no_record = false;
  bool stop_at_eof = false;
  bool json = false;
};

std::string fresh_recording_name(const std::string& world, std::uint64_t seed) {
  std::string name = fmt::format("{}-seed{}.hamlet", world, seed);
  std::ranges::replace_if(name, [](char c) { return !is_name_character(c); }, '_');
  return name;
}

void print_summary(const lab::RunResult& result, bool json,
                   const std::vector<lab::Handover>& handovers) {
  const bool recorded = !result.recording.empty();
  if (json) {
    Attributes extra;
    if (recorded) extra.push_back({"recording", result.recording});
    print_line(lab::summary_json(result.summary, extra, handovers));
  } else {
    print_now(lab::summary_text(result.summary));
    if (recorded) print_now("Recorded in " + printable(result.recording) + '\n');
  }
}

void throw_if_failed(const lab::RunResult& result) {
  if (!result.recording_failure.empty()) throw std::runtime_error(result.recording_failure);
  if (result.summary.ending.complete) return;
  throw std::runtime_error(fmt::format("the run was cut short at tick {}: {}", result.summary.ticks,
                                       result.summary.ending.reason));
}

void announce_wait(std::optional<std::chrono::milliseconds> timeout) {
  if (!timeout) return log::info("it starts when a page opens");
  if (timeout->count() == 0) return;
  log::info("it starts when a page opens, or in {:g} s (--page-timeout)",
            std::chrono::duration<double>(*timeout).count());
}

int play(Arguments arguments) {
  const lab::LoadedWorld loaded = arguments.world.load();
  for (const std::string& warning : loaded.source.warnings()) log::warning("{}", warning);
  lab::RunPlan& plan = arguments.plan;
  plan.world = arguments.world.world;
  if (arguments.overwrite) plan.if_present = Recorder::IfPresent::kOverwrite;
  if (plan.record.empty() && !arguments.no_record) {
    plan.record = fresh_recording_name(loaded.spec.name, plan.seed);
    plan.if_present = Recorder::IfPresent::kNumber;
    // A server is of use without one, and a container's folder is often read-only.
    plan.record_is_optional = !plan.starts_cast;
  }
  if (arguments.stop_at_eof) stop_at_end_of_input();
  return play_and_tell(loaded, plan, arguments.json);
}

void add_playing_options(Subcommand& command, const std::shared_ptr<Arguments>& arguments) {
  add_world_options(command, "WORLD", arguments->world);
  add_story_options(command, arguments->plan);
  add_clock_options(command, arguments->plan);
  add_network_options(command, arguments->plan);
  command.option("--record", "FILE", arguments->plan.record,
                 "Where to record (default: a fresh name here)");
  command.flag("--no-record", arguments->no_record, "Without --record, record nothing");
  command.flag("--overwrite", arguments->overwrite, "Let --record replace a recording");
  command.flag("--stop-at-eof", arguments->stop_at_eof, "Stop when standard input ends");
  command.flag("--json", arguments->json, "Print JSON, a document a line");
  command.flag(
      "--watch", arguments->plan.watched,
      "Show it in the browser: wait for a page, play at real time, and stay up as a replay");
  add_watch_options(command, arguments->plan);
  command.runs([command, arguments] {
    apply_watch_defaults(command, arguments->plan, arguments->json);
    return play(*arguments);
  });
}

}  // namespace

int play_and_tell(const lab::LoadedWorld& loaded, lab::RunPlan plan, bool json,
                  const std::vector<lab::Handover>& handovers) {
  plan.handles_signals = true;
  plan.branches = lab::make_page_branches();
  const bool endless = plan.ticks.value_or(loaded.spec.ticks) == 0;
  const bool expects_guests = plan.has_remote_seats() || plan.watched;
  if (!expects_guests && !endless) log::set_level(log::Level::kWarning);
  for (const lab::Handover& handover : handovers) log::warning("{}", handover.text());

  lab::Storyteller storyteller(loaded.story, loaded.spec.places, plan.seed, plan.past, stdout);
  lab::RunWatchers watchers;
  if (plan.starts_cast && !json) {
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
    watchers.sinks.push_back(&storyteller);
  }
  std::shared_ptr<void> token_file;
  watchers.on_listening = [&](const Server& server, const Tally&) {
    log::info("{} is open at {} and {}{}", loaded.spec.name, server.url("bot"), server.url("grpc"),
              endless ? "; Ctrl-C ends it" : "");
    if (!expects_guests) return;
    const WaysIn ways{server.ports(), server.access(), plan.server.listen, plan.watched};
    tell(ways, json);
    if (!plan.watched) return;
    announce_wait(plan.page_timeout);
    if (!json) token_file = open_browser(ways);
  };
  bool has_told_end = false;
  const auto tell_end = [&](const lab::RunResult& result) {
    if (std::exchange(has_told_end, true)) return;
    storyteller.finish();
    print_summary(result, json, handovers);
  };
  watchers.on_staying_up = [&](const lab::RunResult& result) {
    tell_end(result);
    if (!result.recording_failure.empty()) log::warning("{}", result.recording_failure);
    log::info("the viewer stays up as a replay; Ctrl-C ends it");
  };
  const lab::RunResult result = lab::play(loaded, plan, watchers);
  tell_end(result);
  throw_if_failed(result);
  return kSuccess;
}

void add_run_command(CommandLine& line) {
  const auto arguments = std::make_shared<Arguments>();
  arguments->plan.server = lab::lockstep_server();
  Subcommand command = line.add("run", "Play a world with its cast, and tell the story");
  add_playing_options(command, arguments);
  add_cast_options(command, arguments->plan);
  command.examples({"hamlet run town", "hamlet run town --watch",
                    "hamlet run town --seed 7 --loss 0.2 --transport grpc",
                    "hamlet run school --transport inproc --ticks 400",
                    "hamlet run town --cast Bruno=./my_bot --record date.hamlet"});
}

void add_serve_command(CommandLine& line) {
  const auto arguments = std::make_shared<Arguments>();
  arguments->plan.starts_cast = false;
  Subcommand command = line.add("serve", "Serve a world, for agents that you start yourself");
  add_playing_options(command, arguments);
  command.examples({"hamlet serve sandbox",
                    "hamlet serve sandbox --deadline none --record class.hamlet",
                    "hamlet serve crowd --port 0 --speed max --wait-for 100 --ticks 1000 --json"});
}

}  // namespace hamlet::cli
