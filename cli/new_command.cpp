#include <algorithm>
#include <array>
#include <filesystem>
#include <memory>

#include <fmt/core.h>

#include "base/files.h"
#include "base/output/files.h"
#include "base/output/shell.h"
#include "base/process/child.h"
#include "cli/commands.h"
#include "cli/templates.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "teach/grader/lesson.h"

namespace hamlet::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPlayCommands = R"(hamlet bot --build {0}
hamlet run {1} --cast 'Ada=hamlet bot {0}' \
  --stall-timeout 10 --record last.hamlet --overwrite "$@" && exit
status=$?
[ $status != 1 ] || cat >&2 <<END
If {0} crashed, its own error is further up.
If it exited with status 0, see that it still calls {2}.
If the server gave up waiting for it, look for an endless loop: think() must return.
END
exit $status)";

struct NewArguments {
  std::string folder;
  std::string language;
  std::string lesson;
  bool world = false;
  bool game = false;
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
    write_whole_file(folder / file.path.substr(prefix.size()), file.bytes);
  }
}

/// The folder as a shell takes it, and not as the name of a built-in world or as a flag.
std::string as_argument(const std::string& folder) {
  const bool is_path = folder.starts_with('/') || folder.starts_with('.');
  return shell_word(is_path ? folder : "./" + folder);
}

std::string bot_file_for(const std::string& language) {
  if (language == "cpp" || language == "js" || language == "java" || language == "asl") {
    return "bot." + language;
  }
  if (language == "python") return "bot.py";
  throw InputError("--lang: " + quote(language) + " is not cpp, python, js, java or asl");
}

/// The project's one command. Its own arguments go on to hamlet.
void write_run_script(const fs::path& folder, const std::string& commands) {
  write_whole_file(
      folder / "run",
      fmt::format("#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\nPATH={}:$PATH\n{}\n",
                  shell_word(fs::path(own_program()).parent_path().string()), commands));
  fs::permissions(folder / "run", fs::perms::owner_exec, fs::perm_options::add);
}

void start_lesson(const NewArguments& arguments, const std::string& bot) {
  constexpr std::size_t kMostBytes = std::size_t{1} << 20U;
  const fs::path folder = arguments.folder;
  const course::Lesson lesson = course::find_lesson(arguments.lesson);
  const fs::path starter = (lesson.folder / "starter").replace_extension(fs::path(bot).extension());
  if (!fs::exists(starter)) {
    throw InputError(
        fmt::format("{} has no starter in {}; 'hamlet lessons' lists those that it has",
                    printable(lesson.name), arguments.language));
  }
  const std::string text = read_file(lesson.folder / "README.md", kMostBytes);
  copy_template(lower(arguments.language), folder);
  write_whole_file(folder / bot, read_file(starter, kMostBytes));
  write_whole_file(folder / "README.md", text);
  write_run_script(folder, fmt::format(R"(exec hamlet grade {} --out "$PWD/grades" "$@" -- {})",
                                       shell_word(lesson.folder.string()), bot));
}

int make_bot_project(const NewArguments& arguments) {
  const std::string bot = bot_file_for(lower(arguments.language));
  const fs::path folder = arguments.folder;
  // Looked for first, so that a failure leaves no half-made folder.
  const fs::path playground = course::shared_path("lessons/playground");
  if (arguments.lesson.empty()) {
    copy_template(lower(arguments.language), folder);
    write_run_script(folder, fmt::format(kPlayCommands, bot, shell_word(playground.string()),
                                         bot == "bot.js" ? "botMain" : "bot_main"));
  } else {
    start_lesson(arguments, bot);
  }
  if (bot == "bot.cpp") {  // For editors that use clangd.
    write_whole_file(folder / "compile_flags.txt",
                     "-std=c++20\n-I" + course::shared_path("include").string() + '\n');
  }
  if (bot == "bot.js") {  // For editors, and for `node bot.js`.
    fs::create_directory(folder / "node_modules");
    fs::create_directory_symlink(course::shared_path("js"), folder / "node_modules/hamlet-client");
  }
  fmt::print("Made a bot. {} {}, and {} it with:\n  {}\n",
             arguments.lesson.empty() ? "Edit" : "Read README.md beside it, edit",
             printable((folder / bot).string()), arguments.lesson.empty() ? "play" : "grade",
             printable(as_argument(folder / "run")));
  return kSuccess;
}

int make_game(const std::string& folder) {
  copy_template("game", folder);
  fmt::print(
      "Made a game. Edit its world.toml, map.txt and rules.lua, then:\n"
      "  hamlet check {0}\n"
      "  hamlet run {0} --watch\n"
      "  hamlet grade {0} -- {1}\n",
      printable(as_argument(folder)), printable(as_argument(fs::path(folder) / "bot.py")));
  return kSuccess;
}

int make_new(const NewArguments& arguments) {
  const bool is_bot = !arguments.language.empty();
  if (std::ranges::count(std::array{is_bot, arguments.world, arguments.game}, true) != 1 ||
      (!is_bot && !arguments.lesson.empty())) {
    throw InputError(
        "say what to make: a bot, with --lang cpp|python|js|java|asl, or else a --world or a "
        "--game");
  }
  if (arguments.folder.empty()) throw InputError("the name is empty");
  if (is_bot) return make_bot_project(arguments);
  if (arguments.game) return make_game(arguments.folder);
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
  command.option("--lang", "cpp|python|js|java|asl", arguments->language,
                 "A bot that moves and talks");
  command.option("--lesson", "LESSON", arguments->lesson, "With --lang: that lesson's starter");
  command.flag("--world", arguments->world,
               "A small world with a cast, and comments on every part");
  command.flag("--game", arguments->game,
               "A small game for two teams, with rules in Lua, a bot and a lesson");
  command.examples({"hamlet new ada --lang python", "hamlet new maze --lang cpp --lesson 4",
                    "hamlet new village --world", "hamlet new gems --game"});
  command.runs([arguments] { return make_new(*arguments); });
}

}  // namespace hamlet::cli
