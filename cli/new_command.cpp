#include <filesystem>
#include <fstream>
#include <memory>

#include <fmt/core.h>

#include "hamlet/cli/commands.h"
#include "hamlet/cli/templates.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::cli {
namespace {

namespace fs = std::filesystem;

struct NewArguments {
  std::string folder;
  bool world = false;
};

/// Writes a template's files into a folder that is new or empty.
void copy_template(std::string_view name, const fs::path& folder) {
  std::error_code error;
  if (fs::exists(folder, error) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
    throw InputError(quote(folder.string()) + " is there already; choose another name");
  }
  const std::string prefix = std::string(name) + '/';
  for (const EmbeddedFile& file : template_files()) {
    if (!file.path.starts_with(prefix)) continue;
    const fs::path path = folder / file.path.substr(prefix.size());
    fs::create_directories(path.parent_path(), error);
    std::ofstream out(path, std::ios::binary);
    if (!(out << file.bytes << std::flush)) {
      throw InputError(fmt::format("cannot write {}{}", printable(path.string()),
                                   error ? ": " + error.message() : ""));
    }
  }
}

/// The folder as a shell takes it, and not as the name of a built-in world or as a flag.
std::string as_argument(const std::string& folder) {
  std::string path = folder.starts_with('/') || folder.starts_with('.') ? folder : "./" + folder;
  if (path.find_first_of(" \t\"'`$&|;<>()[]{}*?!#~\\") == std::string::npos) return path;
  std::string quoted = "'";
  for (const char c : path) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  return quoted + '\'';
}

int make_new(const NewArguments& arguments) {
  if (!arguments.world) throw InputError("say what to make: --world");
  if (arguments.folder.empty()) throw InputError("the name is empty");
  copy_template("world", arguments.folder);
  fmt::print(
      "Made a world. Edit its world.toml and map.txt, then:\n"
      "  hamlet check {0}\n"
      "  hamlet run {0}\n",
      printable(as_argument(arguments.folder)));
  return kSuccess;
}

}  // namespace

void add_new_command(CommandLine& line) {
  const auto arguments = std::make_shared<NewArguments>();
  Subcommand command = line.add("new", "Start something of your own, in a new folder");
  command.option("NAME", "NAME", arguments->folder, "The folder to make", Need::kRequired);
  command.flag("--world", arguments->world,
               "A small world with a cast, and comments on every part");
  command.examples({"hamlet new village --world"});
  command.runs([arguments] { return make_new(*arguments); });
}

}  // namespace hamlet::cli
