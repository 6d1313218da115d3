#include <cstdlib>
#include <memory>
#include <optional>
#include <vector>

#include "cli/commands.h"
#include "cli/shared_options.h"
#include "client/run_bots.h"
#include "hamlet/agents/cast/language_model.h"
#include "hamlet/client/connection.h"
#include "server/host/host.h"

namespace hamlet::cli {
namespace {

struct AgentArguments {
  WorldArguments world;
  std::vector<std::string> names;
  RunOptions run;
  bool no_model_check = false;
};

int play_roles(const AgentArguments& arguments) {
  const lab::LoadedWorld loaded = arguments.world.load();
  std::vector<std::unique_ptr<Bot>> minds;
  std::vector<NamedBot> bots;
  bots.reserve(arguments.names.size());
  std::optional<ModelOptions> model;
  for (const std::string& name : arguments.names) {
    if (!model && loaded.cast.asks_a_model(name)) {
      model = ModelOptions::from_environment();
      model->checked = model->checked || arguments.no_model_check;
      model->check();
    }
    minds.push_back(loaded.cast.make_bot(name, model ? &*model : nullptr));
    bots.push_back({name, minds.back().get()});
  }
  raise_open_file_limit(static_cast<int>(bots.size()));
  try {
    run_bots(bots, arguments.run);
  } catch (const ConnectionError& error) {
    throw ConnectionError(bots[0].name + (bots.size() > 1 ? " and others: " : ": ") + error.what());
  }
  return kSuccess;
}

}  // namespace

void add_agent_command(CommandLine& line) {
  const auto arguments = std::make_shared<AgentArguments>();
  arguments->run.is_whole_program = true;
  if (const char* url = std::getenv("HAMLET_URL"); url != nullptr && *url != '\0') {
    arguments->run.url = url;
  }
  Subcommand command =
      line.add("agent", "Play one or more of the cast, on a server that is running");
  command.list("NAME", "NAME", arguments->names, "Which of the cast", Need::kRequired);
  add_world_options(command, "--world", arguments->world);
  command.option("--connect", "URL", arguments->run.url,
                 "A gamebots://, grpc:// or ws:// URL (default: $HAMLET_URL, or else " +
                     RunOptions().url + ')');
  add_own_loss_option(command, arguments->run.driver.loss);
  add_credential_options(command, arguments->run.token, arguments->run.ca_file);
  add_model_options(command);
  command.flag("--no-model-check", arguments->no_model_check,
               "Do not try the language model before joining");
  add_unused_seed_option(command, "the server gives each agent its seed");
  command.examples({"hamlet agent Bruno --world town --connect grpc://127.0.0.1:3003",
                    "hamlet agent Anne Clementine Emohawk --world town"});
  command.runs([arguments] { return play_roles(*arguments); });
}

}  // namespace hamlet::cli
