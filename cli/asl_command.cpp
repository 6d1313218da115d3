#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <thread>

#include <fmt/core.h>

#include "agents/asl/script.h"
#include "cli/commands.h"
#include "cli/printing.h"
#include "cli/shared_options.h"
#include "hamlet/agents/bdi/society.h"
#include "hamlet/client/hamlet.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::cli {
namespace {

struct AslArguments {
  std::vector<std::string> files;
  bool beliefs = false;
  bool real_time = false;
  std::uint64_t seed = 1;
  std::optional<std::int64_t> seconds;
  std::string url;
  RunOptions run;
};

/// Tabs and line ends are the program's to print; other controls are not.
std::string printable_lines(std::string_view text) {
  std::string lines;
  for (std::size_t end = 0; (end = text.find_first_of("\n\t")) != std::string_view::npos;) {
    lines += printable(text.substr(0, end)) + text[end];
    text.remove_prefix(end + 1);
  }
  return lines + printable(text);
}

void print_as(std::FILE* out, const std::string& agent, std::string_view text) {
  std::fputs(fmt::format("[{}] {}\n", printable(agent), printable_lines(text)).c_str(), out);
}

int run_alone(const AslArguments& arguments) {
  bdi::Society::Options options{.seed = arguments.seed};
  if (arguments.seconds) options.limit = *arguments.seconds * 1000;
  options.print = [](const std::string& agent, std::string_view text) {
    print_as(stdout, agent, text);
  };
  options.warn = [](const std::string& agent, std::string_view text) {
    std::fflush(stdout);
    print_as(stderr, agent, text);
  };
  options.write = [](std::string_view text) { std::fputs(printable_lines(text).c_str(), stdout); };
  if (arguments.real_time) {
    options.before_leap = [start = std::chrono::steady_clock::now()](bdi::Milliseconds to) {
      std::fflush(stdout);
      std::this_thread::sleep_until(start + std::chrono::milliseconds(to));
    };
  }
  bdi::Society society(std::move(options));
  for (const std::string& file : arguments.files) society.add_file(file);
  society.run();
  if (!arguments.beliefs) return society.exit_status();
  for (const bdi::Agent& agent : society.agents()) {
    std::vector<bdi::Term> beliefs = agent.beliefs();
    bdi::sort_unique(beliefs);
    for (const bdi::Term& belief : beliefs) print_as(stdout, agent.name(), to_source(belief));
  }
  return society.exit_status();
}

int run_in_world(AslArguments& arguments) {
  if (arguments.files.size() > 1) throw InputError("a seat in a world takes one file");
  if (arguments.beliefs || arguments.real_time || arguments.seconds) {
    throw InputError("--beliefs, --real-time and --seconds are for a run with no world");
  }
  const std::string& file = arguments.files[0];
  RunOptions& run = arguments.run;
  run.url = arguments.url;
  if (run.name.empty()) {
    const char* given = std::getenv("HAMLET_NAME");
    const std::string base = file.substr(file.rfind('/') + 1);
    run.name = given != nullptr ? given : base.substr(0, base.rfind('.'));
  }
  run_bot(*asl::make_bot(asl::open_script(file), stdout), run);
  return kSuccess;
}

int run_agents(AslArguments& arguments) {
  end_with_reader();
  const char* url = std::getenv("HAMLET_URL");
  if (arguments.url.empty() && url != nullptr) arguments.url = url;
  if (!arguments.url.empty()) return run_in_world(arguments);
  if (!arguments.run.name.empty() || arguments.run.driver.loss) {
    throw InputError("--name and --loss need --connect");
  }
  return run_alone(arguments);
}

}  // namespace

void add_asl_command(CommandLine& line) {
  const auto arguments = std::make_shared<AslArguments>();
  Subcommand command = line.add("asl", "Run AgentSpeak agents, with no world or in a seat of one");
  command.list("FILE", "FILE", arguments->files,
               "An .asl program, which names its agent, or a Jason .mas2j project",
               Need::kRequired);
  command.flag("--beliefs", arguments->beliefs, "Print each agent's beliefs at the end");
  command.integer("--seed", arguments->seed, 0, INT64_MAX,
                  "For .random and math.random (default: 1)");
  command.integer("--seconds", arguments->seconds, 0, 1'000'000'000,
                  "Stop after this long on the agents' clock");
  command.flag("--real-time", arguments->real_time, "Let .wait take real time");
  command.option("--connect", "URL", arguments->url,
                 "Take a seat in the world at a gamebots://, grpc:// or ws:// URL "
                 "(default: HAMLET_URL, if it is set)");
  command.option("--name", "NAME", arguments->run.name,
                 "The seat to take (default: HAMLET_NAME, or else the file's name)");
  add_credential_options(command, arguments->run.token, arguments->run.ca_file);
  add_own_loss_option(command, arguments->run.driver.loss);
  command.examples({"hamlet asl buyer.asl seller.asl --beliefs",
                    "hamlet asl greeter.asl --connect gamebots://127.0.0.1:3000"});
  command.runs([arguments] { return run_agents(*arguments); });
}

}  // namespace hamlet::cli
