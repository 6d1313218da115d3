#include <cstdlib>
#include <memory>

#include "cli/commands.h"
#include "cli/shared_options.h"
#include "teach/grader/program.h"

namespace hamlet::cli {
namespace {

struct BotArguments {
  std::string file;
  std::string url;
  std::string name;
  std::string token;
  std::string ca_file;
  bool only_build = false;
};

int start_bot(const BotArguments& arguments) {
  course::Arguments command = course::build_bot(arguments.file);
  if (arguments.only_build) return kSuccess;
  const auto export_variable = [](const char* variable, const std::string& value) {
    if (!value.empty()) ::setenv(variable, value.c_str(), 1);
  };
  export_variable("HAMLET_URL", arguments.url);
  export_variable("HAMLET_NAME", arguments.name);
  export_variable("HAMLET_TOKEN", arguments.token);
  export_variable("HAMLET_CA", arguments.ca_file);
  ::setenv("HAMLET_URL", "gamebots://127.0.0.1:3000", 0);
  course::exec_command(std::move(command));
}

}  // namespace

void add_bot_command(CommandLine& line) {
  const auto arguments = std::make_shared<BotArguments>();
  Subcommand command = line.add("bot", "Start a bot from its source, building it if need be");
  command.option("FILE", "FILE", arguments->file, "A .cpp, .py, .js, .java or .asl file",
                 Need::kRequired);
  command.option("--connect", "URL", arguments->url,
                 "The server (default: $HAMLET_URL, or gamebots://127.0.0.1:3000)");
  command.option("--name", "NAME", arguments->name, "Whom to join as (default: $HAMLET_NAME)");
  add_credential_options(command, arguments->token, arguments->ca_file);
  command.flag("--build", arguments->only_build, "Only build it");
  command.examples(
      {"hamlet bot bot.cpp --name Ada", "hamlet run town --cast 'Bruno=hamlet bot bot.py'"});
  command.runs([arguments] { return start_bot(*arguments); });
}

}  // namespace hamlet::cli
