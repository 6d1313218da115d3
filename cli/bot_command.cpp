#include <cstdlib>
#include <memory>

#include "hamlet/cli/commands.h"
#include "hamlet/lessons/grader/program.h"

namespace hamlet::cli {
namespace {

struct BotArguments {
  std::string file;
  std::string url;
  std::string name;
  bool only_build = false;
};

int start_bot(const BotArguments& arguments) {
  course::Arguments command = course::build_bot(arguments.file);
  if (arguments.only_build) return kSuccess;
  if (!arguments.url.empty()) ::setenv("HAMLET_URL", arguments.url.c_str(), 1);
  if (!arguments.name.empty()) ::setenv("HAMLET_NAME", arguments.name.c_str(), 1);
  ::setenv("HAMLET_URL", "gamebots://127.0.0.1:3000", 0);
  course::become(std::move(command));
}

}  // namespace

void add_bot_command(CommandLine& line) {
  const auto arguments = std::make_shared<BotArguments>();
  Subcommand command = line.add("bot", "Start a bot from its source, building it if need be");
  command.option("FILE", "FILE", arguments->file, "A .cpp, .py or .asl file", Need::kRequired);
  command.option("--connect", "URL", arguments->url,
                 "The server (default: $HAMLET_URL, or gamebots://127.0.0.1:3000)");
  command.option("--name", "NAME", arguments->name, "Whom to join as (default: $HAMLET_NAME)");
  command.flag("--build", arguments->only_build, "Only build it");
  command.examples(
      {"hamlet bot bot.cpp --name Ada", "hamlet run town --cast 'Bruno=hamlet bot bot.py'"});
  command.runs([arguments] { return start_bot(*arguments); });
}

}  // namespace hamlet::cli
