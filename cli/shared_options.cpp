#include "cli/shared_options.h"

#include <csignal>
#include <cstdlib>
#include <thread>

#include <fmt/core.h>
#include <unistd.h>

#include "base/log.h"
#include "base/process/forked.h"
#include "base/secrets.h"
#include "hamlet/agents/cast/language_model.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::cli {
namespace {

using lab::time_or_none;

std::size_t index_among(const std::vector<std::string>& words, const std::string& text) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (equals_any_case(words[i], text)) return i;
  }
  throw InputError(fmt::format("expected one of {}, got {}", join(words, ", "), quote(text)));
}

lab::Casting parse_casting(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos || trim(text.substr(equals + 1)).empty()) {
    throw InputError("expected NAME=COMMAND or NAME=remote, got " + quote(text));
  }
  return {std::string(trim(text.substr(0, equals))), std::string(trim(text.substr(equals + 1)))};
}

void add_token_options(Subcommand& command, const std::string& name, const char* variable,
                       std::string& token, std::string_view purpose) {
  token = token_from_environment(variable);
  command.option(name, "TOKEN", token, fmt::format("{} (default: ${})", purpose, variable));
  command.option(
      name + "-file", "FILE", [&token](const std::string& path) { token = read_token_file(path); },
      "Read it from a file, which keeps it out of the list of processes");
}

void add_access_options(Subcommand& command, AccessOptions& access) {
  add_token_options(command, "--token", "HAMLET_TOKEN", access.token,
                    "What agents must give to join");
  add_token_options(command, "--control-token", "HAMLET_CONTROL_TOKEN", access.control_token,
                    "What controllers must give. With any other token, or --allow, one is made");
  add_token_options(command, "--watch-token", "HAMLET_WATCH_TOKEN", access.watch_token,
                    "What lets one see every mind, and control nothing. It is made likewise");
  command.each(
      "--allow", "ADDRESS[/BITS]",
      [&access](const std::string& text) {
        for (const std::string_view range : split(text, ',')) access.allowed.emplace_back(range);
      },
      "Let agents from there join without a token, as Pogamut bots must");
  command.flag("--private-viewer", access.private_viewer,
               "Keep those who may only join as agents from playing in a browser");
  command.option("--tls-cert", "FILE", access.tls_certificate,
                 "A certificate in PEM form; gRPC from other machines must then use TLS");
  command.option("--tls-key", "FILE", access.tls_key, "Its private key");
}

void add_walls_option(Subcommand& command, std::vector<std::string>& settings) {
  command.option(
      "--walls", "LAYER",
      [&settings](const std::string& layer) { settings.push_back(text_setting("walls", layer)); },
      "Take a Tiled map's walls from the tiles or shapes of this layer alone");
}

}  // namespace

void add_set_option(Subcommand& command, std::vector<std::string>& settings) {
  command.each(
      "--set", "KEY=VALUE",
      [&settings](const std::string& text) {
        for (std::string& each : with_file_read(text)) settings.push_back(std::move(each));
      },
      "Replace one of the world's settings. KEY=@FILE.toml sets all that the file has, under KEY");
}

void add_world_options(Subcommand& command, const std::string& name, WorldArguments& arguments) {
  command.option(name, "WORLD", arguments.world,
                 "A world folder, a .toml, a bare map, or one of: " + join(built_in_worlds(), ", "),
                 Need::kRequired);
  add_set_option(command, arguments.settings);
  add_walls_option(command, arguments.settings);
}

void add_story_options(Subcommand& command, lab::RunPlan& plan) {
  command.integer("--seed", plan.seed, 0, lab::kGreatestSeed,
                  "What all chance follows from (default: 1)");
  command.integer("--ticks", plan.ticks, 1, WorldSpec::kMostTicks,
                  "End after so many ticks of 250 ms (default: the world's own limit)");
  command.option(
      "--loss", "SPEC", [&plan](const std::string& text) { plan.loss = parse_loss(text); },
      "Lose messages on purpose: a rate, or action=R,proposal=R,conversation=R. For worse, --set "
      "network.burst, .delay, .jitter, .reorder, .duplicate or .partitions");
  command.list("--without", "NAME", plan.without, "Leave a cast member out");
}

void add_cast_options(Subcommand& command, lab::RunPlan& plan) {
  command.option(
      "--transport", "text|grpc|inproc",
      [&plan](const std::string& text) { plan.transport = lab::parse_transport(text); },
      "How the cast reach the world; inproc needs no processes or sockets");
  command.each(
      "--cast", "NAME=COMMAND",
      [&plan](const std::string& text) { plan.castings.push_back(parse_casting(text)); },
      "Run your own program in a seat, with HAMLET_URL and HAMLET_NAME set; NAME=FILE.asl runs an "
      "AgentSpeak program, and NAME=remote leaves the seat open");
  add_model_options(command);
}

void add_model_options(Subcommand& command) {
  const auto add = [&](const char* name, const char* value, const char* variable,
                       std::string_view help, std::string_view usual = {}) {
    const auto set = [variable,
                      is_count = std::string_view(value) == "N"](const std::string& text) {
      if (is_count) lab::integer_in_range(text, 0, INT64_MAX);
      ::setenv(variable, text.c_str(), 1);
    };
    command.option(name, value, set,
                   fmt::format("{} (default: ${}{}{})", help, variable,
                               usual.empty() ? "" : ", or else ", usual));
  };
  const ModelOptions usual;
  add("--model-url", "URL", "HAMLET_MODEL_URL",
      "An OpenAI-compatible API, for minds that ask a language model. Its key is "
      "$HAMLET_MODEL_KEY");
  add("--model", "NAME", "HAMLET_MODEL", "Which of its models");
  add("--model-calls", "N", "HAMLET_MODEL_CALLS", "The most calls in a run",
      std::to_string(usual.most_calls));
  add("--model-tokens", "N", "HAMLET_MODEL_TOKENS", "The most tokens in a run",
      std::to_string(usual.most_tokens));
  add("--model-answer-tokens", "N", "HAMLET_MODEL_ANSWER_TOKENS", "The most tokens in an answer",
      std::to_string(usual.answer_tokens));
  add("--model-timeout", "SECONDS", "HAMLET_MODEL_TIMEOUT", "How long a call may take",
      fmt::format("{}", usual.timeout));
}

void add_clock_options(Subcommand& command, lab::RunPlan& plan) {
  ServerOptions& server = plan.server;
  const bool paced = server.clock.speed != ClockOptions::kMaxSpeed;
  command.option(
      "--speed", "N|max",
      [&server](const std::string& text) { server.clock.speed = lab::parse_speed(text); },
      fmt::format("At most this multiple of real time (default: {})", paced ? "1" : "max"));
  command.option(
      "--deadline", "MS|none",
      [&server](const std::string& text) { server.clock.deadline = time_or_none(text, 1); },
      fmt::format("How long a tick waits for answers (default: {})", paced ? "250" : "none"));
  command.integer("--wait-for", server.wait_for, 0, WorldSpec::kMostSeats,
                  "Hold the first tick until so many have joined (default: the whole cast)");
  command.option(
      "--stall-timeout", "SECONDS|none",
      [&server](const std::string& text) { server.stall_timeout = time_or_none(text, 1000); },
      "Fail after waiting this long for a join or an answer");
}

/// A pipe closes however its owner dies, so no server outlives the program that started it.
void stop_at_end_of_input() {
  std::thread([] {
    char ignored = 0;
    while (::read(STDIN_FILENO, &ignored, 1) > 0) {
    }
    ::kill(::getpid(), SIGTERM);
  }).detach();
}

void add_port_options(Subcommand& command, ServerOptions& server,
                      const std::function<void()>& on_choice) {
  command.option(
      "--port", "P",
      [&server, on_choice](const std::string& text) {
        on_choice();
        constexpr int kGreatest = 65535 - HostOptions::kGreatestPortOffset;
        server.port = static_cast<int>(lab::integer_in_range(text, 0, kGreatest));
      },
      fmt::format(
          "Bots connect to P, control to P+1, observers to P+2, gRPC to P+3 and browsers to "
          "P+4; 0 picks free ports (default: {})",
          server.port));
  command.option(
      "--listen", "ADDRESS",
      [&server, on_choice](const std::string& text) {
        on_choice();
        server.listen = text;
      },
      "The address to listen on (default: 127.0.0.1, this machine alone)");
  add_access_options(command, server.access);
  command.option(
      "--handshake-timeout", "SECONDS",
      [&server](const std::string& text) {
        server.access.handshake_timeout = time_or_none(text, 1000).value_or(std::chrono::hours(24));
      },
      "How long a connection may take to join (default: 300)");
  command.option(
      "--log-level", "debug|info|warning|error",
      [](const std::string& text) {
        log::choose_level(
            static_cast<log::Level>(index_among({"debug", "info", "warning", "error"}, text)));
      },
      "The least that the log tells");
  command.option(
      "--log-format", "text|json",
      [](const std::string& text) {
        if (index_among({"text", "json"}, text) == 1) log::use_json();
      },
      "How the log is written");
}

void add_network_options(Subcommand& command, lab::RunPlan& plan) {
  add_port_options(command, plan.server, [&plan] { plan.listens = true; });
  command.option(
      "--grace", "SECONDS|none",
      [&plan](const std::string& text) { plan.grace = lab::parse_grace(text); },
      "How long a dropped agent's seat is held (default: 30 if guests can join)");
}

void add_credential_options(Subcommand& command, std::string& token, std::string& ca_file) {
  command.option("--token", "TOKEN", token, "If the server has one (default: $HAMLET_TOKEN)");
  command.option(
      "--token-file", "FILE", [&token](const std::string& path) { token = read_token_file(path); },
      "Read the token from a file");
  command.option("--ca", "FILE", ca_file,
                 "The certificate to trust for grpcs:// and wss:// (default: $HAMLET_CA)");
}

void add_own_loss_option(Subcommand& command, std::optional<LossRates>& loss) {
  command.option(
      "--loss", "SPEC", [&loss](const std::string& text) { loss = parse_loss(text); },
      "Lose messages at these rates instead of the server's");
}

void add_unused_seed_option(Subcommand& command, const std::string& why) {
  command.option(
      "--seed", "N", [](const std::string& text) { lab::integer_in_range(text, 0, INT64_MAX); },
      "Changes nothing: " + why);
}

void add_jobs_option(Subcommand& command, int& jobs, const std::string& what) {
  constexpr int kMostJobs = 1024;
  jobs = usable_cores();
  command.integer("--jobs", jobs, 1, kMostJobs,
                  fmt::format("How many {} at once (default: one for each core)", what));
}

void add_slurm_options(Subcommand& command, SlurmOptions& slurm, const std::string& what) {
  constexpr int kMostRunsPerTask = 1'000'000;
  command.flag("--slurm", slurm.is_wanted,
               fmt::format("Submit the {} as a job array, and wait for it", what));
  command.list("--sbatch", "OPTION", slurm.sbatch,
               "Pass an option on to sbatch, as in --sbatch=--time=10");
  command.integer("--runs-per-task", slurm.runs_per_task, 1, kMostRunsPerTask,
                  fmt::format("How many {} a task of the array plays (default: {})", what,
                              slurm.runs_per_task));
  command.option("--task", "ARRAY-INDEX", slurm.task,
                 "Play one task of a job array; the array's script gives this");
}

void check_slurm_options(const Subcommand& command, const SlurmOptions& slurm) {
  if (!slurm.is_wanted) command.refuse({"--sbatch", "--runs-per-task"}, "needs --slurm");
}

void add_time_limit_options(Subcommand& command, course::TimeLimits& time_limits,
                            const std::string& run) {
  constexpr auto kMost = lab::kSecondsInADay;
  command.integer("--stall-timeout", time_limits.answer_seconds, 1, kMost,
                  fmt::format("Seconds to wait for a join or an answer (default: {})",
                              time_limits.answer_seconds));
  command.integer("--time-limit", time_limits.run_seconds, 1, kMost,
                  fmt::format("Seconds for {} (default: {})", run, time_limits.run_seconds));
}

}  // namespace hamlet::cli
