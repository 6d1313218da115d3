#include <cstdio>
#include <initializer_list>
#include <memory>

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <sys/stat.h>

#include "hamlet/cli/commands.h"
#include "hamlet/cli/run_command.h"
#include "hamlet/cli/session_options.h"
#include "hamlet/cli/watching.h"
#include "hamlet/lab/replay/diff.h"
#include "hamlet/lab/replay/export.h"
#include "hamlet/lab/replay/fork.h"
#include "hamlet/lab/replay/learned.h"
#include "hamlet/lab/replay/rehearsal.h"
#include "hamlet/lab/replay/replay.h"
#include "hamlet/lab/replay/viewing.h"
#include "hamlet/lab/run/json.h"
#include "hamlet/lab/run/story.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "hamlet/server/log.h"

namespace hamlet::cli {
namespace {

using lab::Json;

struct ReplayArguments {
  std::string path;
  bool verify = false;
  bool json = false;
  std::string as;
  std::optional<Tick> tick;
  lab::ForkPoint fork;
  lab::RunPlan plan;
  bool overwrite = false;
};

struct ExportArguments {
  std::string path;
  lab::ExportOptions options;
  bool bom = false;
  bool html = false;
  std::string learner;
};

struct DiffArguments {
  std::array<std::string, 2> paths;
  bool json = false;
};

void print_line(const std::string& line) {
  std::puts(line.c_str());
  std::fflush(stdout);
}

void fail_if(const std::string& path, const std::string& fault) {
  if (!fault.empty()) throw std::runtime_error(printable(path + ": " + fault));
}

int retell(const ReplayArguments& arguments) {
  const bool retells = !arguments.json && !arguments.verify;
  const lab::ReplayResult result =
      lab::replay(arguments.path, {arguments.verify, retells ? stdout : nullptr});
  const bool verified = result.damage.empty() && result.difference.empty();
  if (arguments.json) {
    const Attributes extra = arguments.verify ? Attributes{{"verified", verified}} : Attributes();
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
  struct stat first{};
  struct stat second{};
  return ::stat(one.c_str(), &first) == 0 && ::stat(other.c_str(), &second) == 0 &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

/// `town.hamlet` gives `town-fork600.hamlet`, in the working directory.
std::string branch_name(const std::string& path, Tick tick) {
  const std::string file = path.substr(path.rfind('/') + 1);
  return fmt::format("{}-fork{}.hamlet", file.substr(0, file.rfind(".hamlet")), tick);
}

int play_branch(const Subcommand& command, ReplayArguments arguments) {
  lab::RunPlan& plan = arguments.plan;
  pace_if_watched(command, plan);
  if (command.was_given("--seed")) arguments.fork.seed = plan.seed;
  if (command.was_given("--loss")) arguments.fork.loss = plan.loss;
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
  return play_and_tell(branch.production(), branch.plan(), arguments.json);
}

void print_departure(const lab::RehearsalResult& result) {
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

std::string rehearsal_json(const lab::RehearsalResult& result) {
  Json departure;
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
  const bool starts_program =
      !plan.castings.empty() && plan.castings.front().command != lab::Casting::kRemote;
  // Where a bot looks for a server unless it is told otherwise.
  if (!starts_program && !command.was_given("--port")) plan.server.port = ServerOptions().port;
  plan.handles_signals = true;
  if (starts_program) log::set_level(log::Level::kWarning);

  lab::RehearsalWatchers watchers;
  watchers.on_listening = [&](const Server& server, const lab::RehearsalResult& offer) {
    log::info("whoever joins at {} or {} gets {}'s batches, ticks {} to {}", server.url("bot"),
              server.url("grpc"), offer.name, offer.first_tick, offer.last_tick);
    if (arguments.json && !starts_program) print_line(lab::ports_json(server.ports()));
  };
  if (!arguments.json) watchers.on_departure = print_departure;
  const lab::RehearsalResult result = lab::rehearse(arguments.path, arguments.as, plan, watchers);
  if (arguments.json) {
    print_line(rehearsal_json(result));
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

void refuse_options(const Subcommand& command, std::initializer_list<const char*> names,
                    std::string_view why) {
  for (const char* name : names) {
    if (command.was_given(name)) throw InputError(fmt::format("{} {}", name, why));
  }
}

int replay(const Subcommand& command, const ReplayArguments& arguments) {
  if (command.was_given("--fork")) {
    refuse_options(command, {"--as", "--verify", "--tick"}, "does not go with --fork");
    return play_branch(command, arguments);
  }
  refuse_options(command,
                 {"--seed", "--loss", "--set", "--ticks", "--without", "--record", "--overwrite"},
                 "needs --fork TICK");
  if (command.was_given("--as")) {
    refuse_options(command, {"--verify", "--watch", "--tick"}, "does not go with --as");
    return serve_again(command, arguments);
  }
  refuse_options(command, {"--cast", "--transport", "--deadline", "--wait-for", "--stall-timeout"},
                 "needs --fork TICK or --as NAME");
  if (arguments.plan.watched) {
    refuse_options(command, {"--verify", "--speed"}, "does not go with --watch");
    return watch_recording(arguments.path, arguments.plan.server, arguments.tick, arguments.json);
  }
  refuse_options(command, {"--tick"}, "needs --watch");
  return retell(arguments);
}

int export_rows(const ExportArguments& arguments) {
  if (arguments.bom && arguments.options.format != lab::ExportFormat::kCsv) {
    throw InputError("--bom needs --format csv");
  }
  Recording recording(arguments.path);
  if (arguments.bom) std::fputs("\xef\xbb\xbf", stdout);
  if (arguments.learner.empty()) {
    lab::export_table(recording, arguments.options, stdout);
  } else {
    std::fputs(lab::learned_by(arguments.learner, recording).c_str(), stdout);
  }
  fail_if(arguments.path, recording.damage());
  if (!recording.ending() && std::ferror(stdout) == 0) {
    log::warning("{} is incomplete; all its whole blocks were exported", arguments.path);
  }
  return kSuccess;
}

lab::ExportFormat parse_format(const std::string& text) {
  if (equals_any_case(text, "jsonl")) return lab::ExportFormat::kJsonLines;
  if (equals_any_case(text, "csv")) return lab::ExportFormat::kCsv;
  throw InputError("expected jsonl, csv or html, got " + quote(text));
}

Json json_of(const std::optional<lab::Parting>& parting) {
  if (!parting) return {};
  const auto rows = [](const std::vector<std::string>& lines) {
    Json list = Json::array();
    for (const std::string& line : lines) list.push_back(Json::parse(line));
    return list;
  };
  return {{"tick", parting->tick},
          {"a", rows(parting->rows.only_first)},
          {"b", rows(parting->rows.only_second)}};
}

Json json_of(const std::vector<lab::Contrast>& contrasts) {
  Json object = Json::object();
  for (const auto& [name, values] : contrasts) object[name] = values;
  return object;
}

int diff(const DiffArguments& arguments) {
  const lab::Comparison comparison = lab::compare_recordings(arguments.paths);
  if (arguments.json) {
    print_line(lab::line_of({{"same", comparison.same()},
                             {"ticks", comparison.ticks},
                             {"setup", json_of(comparison.setup)},
                             {"first", json_of(comparison.first)},
                             {"world", json_of(comparison.world)},
                             {"outcome", json_of(comparison.outcome)}}));
  } else {
    std::fputs(lab::comparison_text(comparison, arguments.paths).c_str(), stdout);
  }
  return comparison.same() ? kSuccess : kFailure;
}

}  // namespace

void add_replay_command(CommandLine& line) {
  const auto arguments = std::make_shared<ReplayArguments>();
  lab::RunPlan& plan = arguments->plan;
  plan.transport = lab::Transport::kInproc;
  plan.server = {.port = 0, .clock = {ClockOptions::kMaxSpeed, std::nullopt}};
  Subcommand command = line.add("replay", "Retell, watch, check, serve again or fork a recording");
  command.option("FILE", "FILE", arguments->path, "A recording", Need::kRequired);
  command.flag("--verify", arguments->verify, "Run its inputs again, and compare every tick");
  command.flag("--json", arguments->json, "Print JSON, a document a line");
  command.flag("--watch", plan.watched,
               "Serve the viewer (on --port itself, unless it forks), and print its address");
  command.integer("--tick", arguments->tick, 0, WorldSpec::kMostTicks,
                  "Open the viewer at this tick");
  command.option("--as", "NAME", arguments->as,
                 "Serve your bot the batches that this agent got, on port 3000 unless --port says "
                 "otherwise, and compare its commands");
  command.integer("--fork", arguments->fork.tick, 0, WorldSpec::kMostTicks,
                  "Keep the ticks up to this one, go on live, and record the branch. What the "
                  "options below do not change stays as it was recorded");
  add_set_option(command, arguments->fork.settings);
  add_story_options(command, plan);
  command.option("--record", "FILE", plan.record,
                 "Where to record the branch (default: a fresh name here)");
  command.flag("--overwrite", arguments->overwrite, "Let --record replace a file");
  add_cast_options(command, plan);
  add_clock_options(command, plan);
  add_network_options(command, plan);
  command.examples({"hamlet replay town-seed1.hamlet", "hamlet replay town-seed1.hamlet --verify",
                    "hamlet replay town-seed1.hamlet --watch --tick 600",
                    "hamlet replay class.hamlet --as Ada",
                    "hamlet replay town-seed1.hamlet --fork 600 --seed 2 --without Clementine"});
  command.runs([command, arguments] { return replay(command, *arguments); });
}

void add_export_command(CommandLine& line) {
  const auto arguments = std::make_shared<ExportArguments>();
  Subcommand command = line.add("export", "Print a recording's events, or a tidy table");
  command.option("FILE", "FILE", arguments->path, "A recording", Need::kRequired);
  command.option(
      "--format", "jsonl|csv|html",
      [arguments](const std::string& text) {
        arguments->html = equals_any_case(text, "html");
        if (!arguments->html) arguments->options.format = parse_format(text);
      },
      "JSON Lines (the default), CSV, or the viewer as one file that needs no server");
  command.option(
      "--table", "NAME",
      [arguments](const std::string& text) {
        arguments->options.table = lab::parse_table_name(text);
      },
      "One of: " + join(lab::export_table_names(), ", ") + " (default: events)");
  command.option("--learned", "NAME", arguments->learner,
                 "Print what that agent has learned, for --set cast.NAME.learned=@FILE.toml");
  command.flag("--bom", arguments->bom, "Start CSV with the mark by which Excel knows UTF-8");
  command.examples({"hamlet export town-seed1.hamlet > town.jsonl",
                    "hamlet export town-seed1.hamlet --format csv --table minds > minds.csv",
                    "hamlet export town-seed1.hamlet --format html > town.html",
                    "hamlet export school-seed1.hamlet --learned Ada > ada.toml"});
  command.runs([command, arguments] {
    if (!arguments->learner.empty()) {
      refuse_options(command, {"--format", "--table", "--bom"}, "does not go with --learned");
    }
    if (!arguments->html) return export_rows(*arguments);
    refuse_options(command, {"--table", "--bom"}, "does not go with --format html");
    fail_if(arguments->path, lab::export_page(arguments->path, stdout));
    return int{kSuccess};
  });
}

void add_diff_command(CommandLine& line) {
  const auto arguments = std::make_shared<DiffArguments>();
  Subcommand command = line.add("diff", "Show where two recordings part; exit 1 if they do");
  command.option("A", "FILE", arguments->paths[0], "A recording", Need::kRequired);
  command.option("B", "FILE", arguments->paths[1], "Another", Need::kRequired);
  command.flag("--json", arguments->json, "Print JSON");
  command.examples({"hamlet diff town-seed1.hamlet town-seed1-fork600.hamlet"});
  command.runs([arguments] { return diff(*arguments); });
}

}  // namespace hamlet::cli
