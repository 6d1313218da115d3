#include <cstdio>
#include <filesystem>
#include <limits>
#include <memory>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/log.h"
#include "cli/commands.h"
#include "cli/printing.h"
#include "cli/run_command.h"
#include "cli/shared_options.h"
#include "cli/watching.h"
#include "cli/ways_in.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "lab/replay/agent_replay.h"
#include "lab/replay/fork.h"
#include "lab/replay/replay.h"
#include "lab/replay/viewing.h"
#include "lab/run/json.h"
#include "lab/run/story.h"

namespace hamlet::cli {
namespace {

struct ReplayArguments {
  std::string path;
  bool verify = false;
  bool json = false;
  std::string as;
  std::optional<Tick> tick;
  std::string agent;
  lab::ForkPoint fork;
  std::vector<MessageId> delivered;
  std::vector<MessageId> lost;
  lab::RunPlan plan;
  bool overwrite = false;
};

int retell(const ReplayArguments& arguments) {
  const bool retells = !arguments.json && !arguments.verify;
  const lab::ReplayResult result =
      lab::replay(arguments.path, {arguments.verify, retells ? stdout : nullptr});
  const bool verified = result.damage.empty() && result.difference.empty();
  if (arguments.json) {
    Attributes extra;
    if (arguments.verify) extra.push_back({"verified", verified});
    print_line(lab::summary_json(result.summary, extra));
  } else {
    std::fputs(lab::summary_text(result.summary).c_str(), stdout);
    if (arguments.verify && verified) print_line("Verified: its inputs give the same world again.");
  }
  std::fflush(stdout);
  fail_if(arguments.path, result.difference.empty() ? "" : "does not verify: " + result.difference);
  fail_if(arguments.path, result.damage);
  return kSuccess;
}

bool is_same_file(const std::string& one, const std::string& other) {
  std::error_code ignored;
  return std::filesystem::equivalent(one, other, ignored);
}

/// `town.hamlet` gives `town-fork600.hamlet`, in the working directory.
std::string branch_name(const std::string& path, Tick tick) {
  const std::string file = path.substr(path.rfind('/') + 1);
  return fmt::format("{}-fork{}.hamlet", file.substr(0, file.rfind(".hamlet")), tick);
}

int play_branch(const Subcommand& command, ReplayArguments arguments) {
  lab::RunPlan& plan = arguments.plan;
  apply_watch_defaults(command, plan, arguments.json);
  if (plan.watched) plan.trunk = lab::open_archive(arguments.path);
  if (command.was_given("--seed")) arguments.fork.seed = plan.seed;
  if (command.was_given("--loss")) arguments.fork.loss = plan.loss;
  lab::fix_fates(arguments.path, arguments.delivered, arguments.lost, arguments.fork);
  if (is_same_file(arguments.path, plan.record)) {
    throw InputError("--record: a branch cannot replace the recording that it comes from");
  }
  if (arguments.overwrite) plan.if_present = Recorder::IfPresent::kOverwrite;
  if (plan.record.empty()) {
    plan.record = branch_name(arguments.path, arguments.fork.tick);
    plan.if_present = Recorder::IfPresent::kNumber;
  }
  lab::Fork branch(arguments.path, arguments.fork, plan);
  if (!arguments.json) branch.mark_story(stdout);
  return play_and_tell(branch.loaded(), branch.plan(), arguments.json, branch.handovers());
}

void print_departure(const lab::AgentReplayResult& result) {
  const lab::Departure& departure = *result.departure;
  print_line(fmt::format("Its commands first depart in its answer to tick {} ({}):", departure.tick,
                         lab::clock_time(departure.tick)));
  const auto print_all = [](const char* label, const std::vector<std::string>& lines) {
    for (const std::string& line : lines) print_line(label + printable(line));
    if (lines.empty()) print_line(std::string(label) + "(nothing)");
  };
  print_all("  recorded: ", departure.recorded);
  print_all("  sent now: ", departure.sent);
  if (departure.was_late) print_line("  The recorded agent had just missed a deadline.");
}

std::string agent_replay_json(const lab::AgentReplayResult& result) {
  lab::Json departure;
  if (const auto& found = result.departure) {
    departure = {{"tick", found->tick}, {"recorded", found->recorded}, {"sent", found->sent}};
  }
  return lab::line_of({{"name", result.name},
                       {"first_tick", result.first_tick},
                       {"last_tick", result.served_to},
                       {"complete", result.failure.empty()},
                       {"departure", departure}});
}

int serve_again(const Subcommand& command, ReplayArguments arguments) {
  lab::RunPlan& plan = arguments.plan;
  const bool starts_program = !plan.castings.empty() && !plan.castings.front().is_remote();
  // Where a bot looks for a server unless it is told otherwise.
  if (!starts_program && !command.was_given("--port")) plan.server.port = ServerOptions().port;
  plan.handles_signals = true;
  if (starts_program) log::set_level(log::Level::kWarning);

  lab::AgentReplayWatchers watchers;
  watchers.on_listening = [&](const Server& server, const lab::AgentReplayResult& offer) {
    log::info("whoever joins at {} or {} gets {}'s batches, ticks {} to {}", server.url("bot"),
              server.url("grpc"), offer.name, offer.first_tick, offer.last_tick);
    if (!starts_program)
      tell({server.ports(), server.access(), plan.server.listen}, arguments.json);
  };
  if (!arguments.json) watchers.on_departure = print_departure;
  const lab::AgentReplayResult result =
      lab::replay_for_agent(arguments.path, arguments.as, plan, watchers);
  if (arguments.json) {
    print_line(agent_replay_json(result));
  } else if (!result.departure && result.served_to != 0) {
    print_line(fmt::format("From tick {} to {}, it sent the commands that {} did.",
                           result.first_tick, result.served_to, printable(result.name)));
  }
  if (!result.failure.empty()) {
    throw std::runtime_error(fmt::format("stopped at tick {} of {}: {}", result.served_to,
                                         result.last_tick, printable(result.failure)));
  }
  return result.departure ? kFailure : kSuccess;
}

int replay(const Subcommand& command, const ReplayArguments& arguments) {
  if (command.was_given("--fork")) {
    command.refuse({"--as", "--verify", "--tick", "--agent"}, "does not go with --fork");
    return play_branch(command, arguments);
  }
  command.refuse({"--seed", "--loss", "--set", "--ticks", "--without", "--deliver", "--lose",
                  "--record", "--overwrite"},
                 "needs --fork TICK");
  command.refuse({"--page-timeout"}, "needs --fork TICK and --watch");
  if (command.was_given("--as")) {
    command.refuse({"--verify", "--watch", "--tick", "--agent"}, "does not go with --as");
    return serve_again(command, arguments);
  }
  command.refuse({"--cast", "--transport", "--deadline", "--wait-for", "--stall-timeout"},
                 "needs --fork TICK or --as NAME");
  if (arguments.plan.watched) {
    command.refuse({"--verify", "--speed"}, "does not go with --watch");
    return watch_recording(arguments.path, arguments.plan.server, arguments.tick, arguments.agent,
                           arguments.json);
  }
  command.refuse({"--tick", "--agent"}, "needs --watch");
  return retell(arguments);
}

Subcommand::Parser message_into(std::vector<MessageId>& messages) {
  return [&messages](const std::string& text) {
    messages.push_back(lab::integer_in_range(text, 0, std::numeric_limits<MessageId>::max()));
  };
}

}  // namespace

void add_replay_command(CommandLine& line) {
  const auto arguments = std::make_shared<ReplayArguments>();
  lab::RunPlan& plan = arguments->plan;
  plan.transport = lab::Transport::kInproc;
  plan.server = lab::lockstep_server();
  Subcommand command = line.add("replay", "Retell, watch, check, serve again or fork a recording");
  command.option("FILE", "FILE", arguments->path, "A recording", Need::kRequired);
  command.flag("--verify", arguments->verify, "Run its inputs again, and compare every tick");
  command.flag("--json", arguments->json, "Print JSON, a document a line");
  command.flag("--watch", plan.watched,
               "Show it in the browser (on --port itself, unless it forks)");
  add_watch_options(command, plan);
  command.integer("--tick", arguments->tick, 0, WorldSpec::kMostTicks,
                  "Open the viewer at this tick");
  command.option("--agent", "NAME", arguments->agent, "Open the viewer with this one selected");
  command.option("--as", "NAME", arguments->as,
                 "Serve your bot the batches that this agent got, on port 3000 unless --port says "
                 "otherwise, and compare its commands");
  command.integer("--fork", arguments->fork.tick, 0, WorldSpec::kMostTicks,
                  "Keep the ticks up to this one, go on live, and record the branch. What the "
                  "options below do not change stays as it was recorded");
  command.each("--deliver", "MESSAGE", message_into(arguments->delivered),
               "In the branch, the message with this id reaches everyone who can hear it");
  command.each("--lose", "MESSAGE", message_into(arguments->lost),
               "In the branch, the message with this id reaches nobody");
  add_set_option(command, arguments->fork.settings);
  add_story_options(command, plan);
  command.option("--record", "FILE", plan.record,
                 "Where to record the branch (default: a fresh name here)");
  command.flag("--overwrite", arguments->overwrite, "Let --record replace a recording");
  add_cast_options(command, plan);
  add_clock_options(command, plan);
  add_network_options(command, plan);
  command.examples({"hamlet replay town-seed1.hamlet", "hamlet replay town-seed1.hamlet --verify",
                    "hamlet replay town-seed1.hamlet --watch --tick 600",
                    "hamlet replay class.hamlet --as Ada",
                    "hamlet replay town-seed1.hamlet --fork 600 --seed 2 --without Clementine"});
  command.runs([command, arguments] { return replay(command, *arguments); });
}

}  // namespace hamlet::cli
