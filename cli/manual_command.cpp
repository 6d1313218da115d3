#include <memory>

#include <fmt/core.h>

#include "base/log.h"
#include "base/process/interruption.h"
#include "cli/commands.h"
#include "cli/printing.h"
#include "server/http/visit.h"
#include "teach/classroom/site/manual_site.h"

namespace hamlet::cli {
namespace {

struct ManualArguments {
  int port = 0;
  bool json = false;
};

int serve_manual(const ManualArguments& arguments) {
  const std::string folder = classroom::manual_folder();
  const std::string address = "127.0.0.1";
  const Access access({}, address);
  EventLoop loop;
  const web::HttpServer http(
      {loop, access}, address, arguments.port,
      [](const web::Request& request, const web::Responder& respond) {
        respond(web::answer_or_refuse([&] { return classroom::manual_file(request.path); }));
      });
  for (const int number : heeded_stop_signals()) loop.on_signal(number, [&] { loop.stop(); });
  print_line(arguments.json
                 ? fmt::format(R"({{"ports":{{"web":{}}}}})", http.port())
                 : fmt::format("Read the manual at http://{}:{}/", address, http.port()));
  log::info("Ctrl-C ends it. The same site, as files for any web server, is in {}", folder);
  loop.run();
  return kSuccess;
}

}  // namespace

void add_manual_command(CommandLine& line) {
  const auto arguments = std::make_shared<ManualArguments>();
  Subcommand command = line.add("manual", "Read and search the manual in a browser");
  command.integer("--port", arguments->port, 0, 65535, "On this machine (default: a free one)");
  command.flag("--json", arguments->json, "Print the port as JSON");
  command.examples({"hamlet manual", "hamlet manual --port 8000"});
  command.runs([arguments] { return serve_manual(*arguments); });
}

}  // namespace hamlet::cli
