#include "hamlet/lessons/grader/program.h"

#include <algorithm>
#include <fstream>
#include <utility>

#include <fmt/core.h>
#include <unistd.h>

#include "hamlet/lab/output/files.h"
#include "hamlet/lab/process/child.h"
#include "hamlet/proto/files.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/random.h"
#include "hamlet/proto/text.h"

namespace hamlet::course {
namespace {

constexpr std::size_t kMostSourceBytes = std::size_t{4} << 20U;
constexpr std::size_t kMostScriptBytes = 65536;
constexpr std::chrono::seconds kLongestBuild{120};

std::string extension_of(const fs::path& file) { return lower(file.extension().string()); }

std::string shell_line(const Arguments& command) {
  Arguments words;
  for (const std::string& word : command) words.push_back(shell_word(word));
  return join(words, " ");
}

fs::path cache_folder() {
  if (const char* cache = std::getenv("XDG_CACHE_HOME")) return fs::path(cache) / "hamlet/bots";
  if (const char* home = std::getenv("HOME")) return fs::path(home) / ".cache/hamlet/bots";
  return fs::absolute(".hamlet-bots");
}

/// Of all that a build depends on: the source, the headers beside it, and the SDK's libraries.
std::string fingerprint(const fs::path& source, const Arguments& compiler) {
  std::uint64_t hash = mix(0, read_file(source, kMostSourceBytes));
  for (const fs::path& file : visible_entries(source.parent_path())) {
    if (extension_of(file).starts_with(".h") && extension_of(file).size() <= 4 &&
        fs::is_regular_file(file)) {
      hash = mix(hash, read_file(file, kMostSourceBytes));
    }
  }
  for (const std::string& word : compiler) {
    hash = mix(hash, word);
    if (!word.ends_with(".a")) continue;
    std::error_code ignored;
    const auto changed = fs::last_write_time(word, ignored).time_since_epoch().count();
    hash = mix(hash, static_cast<std::uint64_t>(changed));
  }
  return fmt::format("{:016x}", hash);
}

Arguments compiler_for(const fs::path& source) {
  const fs::path path = shared_path("compile.txt");
  const std::string recipe = read_file(path, kMostSourceBytes);
  Arguments compiler;
  for (const std::string_view word : split_lines(recipe)) {
    if (word.starts_with("./")) {
      compiler.push_back((path.parent_path() / word).lexically_normal());
    } else if (!word.empty()) {
      compiler.emplace_back(word == "SOURCE" ? source.string() : word);
    }
  }
  return compiler;
}

std::string first_lines(const fs::path& log) {
  constexpr int kMostLines = 30;
  std::ifstream in(log);
  std::string text;
  std::string line;
  for (int i = 0; i < kMostLines && std::getline(in, line); ++i) {
    text += '\n' + printable(line.substr(0, 300));
  }
  return text;
}

fs::path compile(const fs::path& source) {
  Arguments compiler = compiler_for(source);
  // The usual first crashes then name their line. Clang's library for that is often not installed.
  if (compiler.at(0).find("clang") == std::string::npos) {
    compiler.insert(compiler.end(), {"-fsanitize=null,bounds,integer-divide-by-zero,return",
                                     "-fno-sanitize-recover=all"});
  }
  const fs::path folder = cache_folder() / fmt::format("{:016x}", mix(0, source.string()));
  fs::path program = folder / fingerprint(source, compiler) / source.stem();
  if (fs::exists(program)) return program;

  // Several seats may build the same file at once, so each builds aside, and then renames.
  const fs::path draft = program.string() + fmt::format(".{}", ::getpid());
  const fs::path log = draft.string() + ".log";
  lab::write_in_place(log, "");
  std::error_code ignored;
  for (const fs::path& older : visible_entries(folder)) {
    if (older != program.parent_path()) fs::remove_all(older, ignored);
  }
  compiler.insert(compiler.end(), {"-o", draft});
  lab::Child child(
      {"/bin/sh", "-c", fmt::format("{} >{} 2>&1", shell_line(compiler), shell_word(log.string()))},
      {});
  const bool ended = child.ends_by(std::chrono::steady_clock::now() + kLongestBuild);
  const std::string words = first_lines(log);
  fs::remove(log, ignored);
  if (!ended || !child.succeeded()) {
    throw InputError(fmt::format("{} does not compile{}; mend the first error first:{}",
                                 printable(source.filename().string()), ended ? "" : " in time",
                                 words));
  }
  if (!words.empty()) fmt::print(stderr, "{}\n", words.substr(1));
  fs::rename(draft, program);
  return program;
}

/// Runs in its own folder. The shell gets its text, since it cannot read a file saved on Windows.
Arguments script_command(const fs::path& script) {
  if (!fs::is_regular_file(script)) throw InputError(printable(script.string()) + " is no file");
  std::string text = read_text_file(script, kMostScriptBytes);
  std::erase_if(text, [](char c) { return c == '\r' || c == '\0'; });
  return {"env", "-C", script.parent_path(), "sh", "-c", text, script};
}

}  // namespace

fs::path shared_path(const std::string& name) {
  fs::path path = fs::path(lab::own_program()).parent_path().parent_path() / "share/hamlet" / name;
  if (!fs::exists(path)) {
    throw InputError(printable(path.string()) +
                     " is missing; install Hamlet's course and development components too");
  }
  return path;
}

bool is_bot_source(const fs::path& file) {
  const std::string extension = extension_of(file);
  return extension == ".cpp" || extension == ".py" || extension == ".asl";
}

Arguments build_bot(const fs::path& source) {
  if (!is_bot_source(source)) {
    throw InputError(quote(source.string()) + " is not a .cpp, .py or .asl file");
  }
  if (!fs::is_regular_file(source)) throw InputError(printable(source.string()) + ": no such file");
  const fs::path file = fs::absolute(source).lexically_normal();
  if (extension_of(file) == ".cpp") return {compile(file)};
  if (extension_of(file) == ".asl") return {lab::own_program(), "asl", file};
  const char* others = std::getenv("PYTHONPATH");
  return {"env",
          "PYTHONPATH=" + shared_path("python").string() +
              (others != nullptr ? ':' + std::string(others) : ""),
          "python3", "-u", file};
}

Arguments prepare_command(Arguments command) {
  // Built now, a bot does not spend its time for joining on the compiler.
  if (command.size() == 3 && command[1] == "bot" && fs::path(command[0]).filename() == "hamlet") {
    return build_bot(command[2]);
  }
  if (command.size() == 1 && fs::is_directory(command[0])) return command_of(command[0]);
  if (command.size() == 1 && is_bot_source(command[0])) return build_bot(command[0]);
  return command;
}

void become(Arguments command) {
  // A bot's messages start with its name, and its path in the cache would bury them.
  const std::string program = std::exchange(command[0], fs::path(command[0]).filename());
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  ::execvp(program.c_str(), words.data());
  throw std::system_error(errno, std::generic_category(), "cannot start " + program);
}

std::string logged_command(const Arguments& command, const fs::path& log) {
  // In blocks of 512 bytes: no file that it writes may pass 16 MiB.
  return fmt::format("ulimit -f 32768; exec >>{} 2>&1; exec {}",
                     shell_word(fs::absolute(log).string()), shell_line(command));
}

std::string log_tail(const fs::path& log) {
  constexpr std::streamoff kBytes = 1500;
  constexpr std::size_t kLines = 8;
  std::ifstream in(log, std::ios::binary | std::ios::ate);
  in.seekg(std::max<std::streamoff>(0, static_cast<std::streamoff>(in.tellg()) - kBytes));
  const std::string bytes(std::istreambuf_iterator<char>(in), {});
  const auto lines = split_lines(trim(bytes));
  std::string tail;
  for (std::size_t i = lines.size() - std::min(kLines, lines.size()); i < lines.size(); ++i) {
    if (!lines[i].empty()) tail += "\n      | " + printable(lines[i]);
  }
  return tail;
}

std::vector<fs::path> visible_entries(const fs::path& folder) {
  std::error_code error;
  std::vector<fs::path> entries;
  for (const auto& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    const bool is_litter = name.starts_with('.') || name.starts_with("__") || name.ends_with('~') ||
                           lower(name) == "thumbs.db" || lower(name) == "desktop.ini";
    if (!is_litter) entries.push_back(entry.path());
  }
  if (error) throw InputError("cannot read " + printable(folder.string()) + ": " + error.message());
  std::ranges::sort(entries);
  return entries;
}

Arguments command_of(const fs::path& submission) {
  if (!fs::is_directory(submission)) return build_bot(submission);
  const std::vector<fs::path> entries = visible_entries(submission);
  std::vector<fs::path> sources;
  for (const fs::path& file : entries) {
    if (lower(file.filename().string()) == "start.sh") return script_command(fs::absolute(file));
    if (is_bot_source(file)) sources.push_back(file);
  }
  // An archive unpacks to a folder within the folder.
  if (entries.size() == 1 && fs::is_directory(fs::symlink_status(entries[0]))) {
    return command_of(entries[0]);
  }
  if (sources.size() > 1) {
    std::erase_if(sources,
                  [](const fs::path& file) { return lower(file.stem().string()) != "bot"; });
  }
  if (sources.size() == 1) return build_bot(sources[0]);
  throw InputError(printable(submission.string()) +
                   " must hold one of bot.cpp, bot.py, bot.asl and start.sh");
}

}  // namespace hamlet::course
