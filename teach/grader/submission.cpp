#include "teach/grader/submission.h"

#include <algorithm>
#include <functional>
#include <map>

#include <fmt/core.h>

#include "base/files.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/random.h"
#include "hamlet/proto/text.h"
#include "teach/grader/own_files.h"

namespace hamlet::course {
namespace {

constexpr std::size_t kMostSubmissions = 1000;
constexpr std::size_t kMostScriptBytes = 65536;

bool is_source(const fs::path& file) { return language_of(file) != Language::kOther; }

/// One student's fault must not stop the others' marks, so it becomes their feedback.
Submission find_or_describe_fault(const std::function<Submission()>& find) {
  try {
    Submission found = find();
    if (!found.fault.empty()) return found;
    for (const sandbox::CopiedFile& file : found.program.files) {
      const fs::path path = found.program.folder / file.from;
      if (!fs::is_symlink(path) && ::access(path.c_str(), R_OK) != 0) {
        throw InputError(
            fmt::format("cannot read {}: {}", printable(file.from), std::strerror(errno)));
      }
    }
    return found;
  } catch (const std::runtime_error& error) {
    return {.fault = error.what()};
  }
}

/// A link is followed, since a teacher may gather a class's files that way. But an archive can
/// hold links too.
fs::path resolved(const fs::path& path) {
  if (!fs::exists(path)) throw InputError(printable(path.string()) + ": no such file");
  fs::path real = fs::canonical(path);
  if (fs::is_symlink(path) && (is_lesson_folder(real) || is_lesson_folder(real.parent_path()))) {
    throw InputError(printable(path.string()) + " is a link to a lesson's own files");
  }
  return real;
}

Submission source_in(const fs::path& folder, const std::string& name, Files files) {
  // The dot keeps a name from being taken for an option.
  return {.program = {.command = {name.starts_with('-') ? "./" + name : name},
                      .folder = folder,
                      .files = std::move(files)},
          .language = language_of(name)};
}

/// The shell gets its text, since it cannot read a file that was saved on Windows.
Submission script_in(const fs::path& folder, const fs::path& script) {
  if (!fs::is_regular_file(fs::symlink_status(script))) {
    throw InputError(printable(script.filename().string()) + " is no plain file");
  }
  std::string text = read_text_file(script, kMostScriptBytes);
  std::erase_if(text, [](char c) { return c == '\r' || c == '\0'; });
  return {.program = {.command = {"sh", "-c", "--", text, "./" + script.filename().string()},
                      .folder = folder,
                      .files = all_files_in(folder)}};
}

Submission find_in_folder(const fs::path& folder) {
  std::vector<fs::path> entries = sorted_entries(folder);
  std::erase_if(entries, is_junk);
  std::vector<fs::path> sources;
  for (const fs::path& file : entries) {
    if (lower(file.filename().string()) == "start.sh") return script_in(folder, file);
    if (is_source(file) && file.filename() != "__init__.py") sources.push_back(file);
  }
  // An archive unpacks to a folder within the folder.
  if (entries.size() == 1 && fs::is_directory(fs::symlink_status(entries[0]))) {
    return find_in_folder(entries[0]);
  }
  const auto is_called = [](const char* stem) {
    return [stem](const fs::path& file) { return lower(file.stem().string()) == stem; };
  };
  if (sources.size() > 1) {
    const char* stem = std::ranges::any_of(sources, is_called("bot")) ? "bot" : "main";
    std::erase_if(sources, std::not_fn(is_called(stem)));
  }
  if (sources.size() == 1) return source_in(folder, sources[0].filename(), all_files_in(folder));
  throw InputError(printable(folder.filename().string()) +
                   " must hold one of bot.cpp, bot.py, bot.js, bot.java, bot.asl and start.sh");
}

void check_source(const fs::path& named, const fs::path& real) {
  if (!is_source(real) || !fs::is_regular_file(real)) {
    const bool is_archive =
        is_listed({".zip", ".gz", ".tgz", ".tar", ".7z", ".rar"}, real.extension().string());
    throw InputError(quote(named.filename().string()) +
                     (is_archive ? " is an archive, which must be unpacked into a folder"
                                 : " is not a .cpp, .py, .js, .java or .asl file"));
  }
}

Submission find_in_roster(const fs::path& entry) {
  const fs::path path = resolved(entry);
  const fs::path roster = fs::canonical(entry.parent_path());
  if (fs::is_symlink(entry) &&
      (sandbox::is_within(path, roster) || sandbox::is_within(roster, path))) {
    throw InputError(printable(entry.string()) + " is a link to other submissions");
  }
  if (fs::is_directory(path)) return find_in_folder(path);
  check_source(entry, path);
  if (fs::file_size(path) > sandbox::kMostFileBytes) throw InputError("the file is too large");
  // Under its author's name, such as hamlet.py or queue.py, it would hide that module.
  const std::string name = language_of(path) == Language::kPython ? "bot.py" : path.filename();
  return source_in(path.parent_path(), name, {{path.filename(), name}});
}

bool is_program_file(const fs::path& word) {
  std::error_code ignored;
  return is_listed({".py", ".asl", ".jar", ".java", ".js", ".mjs", ".sh", ".rb", ".lua", ".pl",
                    ".jl", ".r"},
                   word.extension().string()) &&
         fs::is_regular_file(word, ignored);
}

/// Its path from the working folder, or nothing if it is missing or lies elsewhere.
fs::path below_working_folder(const fs::path& word) {
  std::error_code missing;
  const fs::path path = fs::canonical(word, missing).lexically_relative(fs::current_path());
  return missing || *path.begin() == ".." || path == "." ? fs::path() : path;
}

/// Gives the word that names the script from now on.
std::string add_script(sandbox::Program& program, const fs::path& script) {
  const Files own = files_beside_bot(script.parent_path());
  const fs::path below = below_working_folder(script);
  if (below.empty()) {
    program.needs.push_back(script);
    for (const sandbox::CopiedFile& file : own) {
      if (is_source(file.from)) program.needs.push_back(script.parent_path() / file.from);
    }
    return script;
  }
  Files named = named_files(program.folder, below);
  for (const sandbox::CopiedFile& file : own) {
    named.push_back({below.parent_path() / file.from, below.parent_path() / file.from});
  }
  add_files(program.files, named);
  return "." / below;
}

/// The files below the working folder that the command names, and Java's class path.
void add_arguments(sandbox::Program& program) {
  const Arguments& words = program.command;
  for (std::size_t i = 1; i < words.size(); ++i) {
    const bool is_class_path = is_listed({"-cp", "-classpath"}, words[i - 1]);
    for (const std::string_view piece : split(words[i], is_class_path ? ':' : '\0')) {
      const fs::path path = piece.ends_with("/*") ? fs::path(piece).parent_path() : piece;
      const fs::path below = path.is_relative() ? below_working_folder(path) : "";
      if (is_class_path && path.is_absolute()) program.needs.push_back(path);
      if (!below.empty() && (is_class_path || fs::is_regular_file(below))) {
        add_files(program.files, named_files(program.folder, below));
      }
    }
  }
}

/// A command runs in a copy of the working folder. If it names a script, the copy holds just that
/// script's folder, and the other files that it names.
Submission find_for_command(const Arguments& command) {
  sandbox::Program program{.command = command, .folder = fs::current_path()};
  Arguments& words = program.command;
  const auto script = std::ranges::find_if(words, is_program_file);
  if (script == words.end()) {
    program.files = files_beside_bot(program.folder);
  } else {
    *script = add_script(program, resolved(*script));
  }
  add_arguments(program);
  // A program such as .venv/bin/python must run where it is.
  if (script != words.begin() && words[0].find('/') != std::string::npos && fs::exists(words[0])) {
    words[0] = program.needs.emplace_back(fs::absolute(words[0]).lexically_normal());
  }
  return {.program = std::move(program)};
}

}  // namespace

Language language_of(const fs::path& file) {
  const std::string extension = lower(file.extension().string());
  if (extension == ".cpp") return Language::kCpp;
  if (extension == ".py") return Language::kPython;
  if (extension == ".java") return Language::kJava;
  if (extension == ".js" || extension == ".mjs") return Language::kJavaScript;
  return extension == ".asl" ? Language::kAgentSpeak : Language::kOther;
}

Submission find_source(const fs::path& file) {
  return find_or_describe_fault([&] {
    const fs::path path = resolved(file);
    check_source(file, path);
    Files files = files_beside_bot(path.parent_path());
    add_files(files, named_files(path.parent_path(), path.filename()));
    return source_in(path.parent_path(), path.filename(), std::move(files));
  });
}

Submission find_submission(const Arguments& words) {
  Submission found = find_or_describe_fault([&] {
    // Built beforehand, a bot does not spend its time for joining on the compiler.
    if (words.size() == 3 && words[1] == "bot" && fs::path(words[0]).filename() == "hamlet") {
      return find_source(words[2]);
    }
    if (words.size() == 1 && fs::is_directory(words[0])) return find_in_folder(resolved(words[0]));
    if (words.size() == 1 && is_source(words[0])) return find_source(words[0]);
    return find_for_command(words);
  });
  found.program.in_place = true;
  return found;
}

Roster read_roster(const fs::path& folder) {
  Roster roster;
  std::map<std::string, fs::path> taken;
  for (const fs::path& path : sorted_entries(folder)) {
    if (is_junk(path)) {
      roster.skipped.push_back(printable(path.filename().string()));
      continue;
    }
    std::error_code ignored;
    const std::string name =
        printable((fs::is_directory(path, ignored) ? path.filename() : path.stem()).string());
    if (const auto [first, fresh] = taken.emplace(lower(name), path); !fresh) {
      throw InputError(fmt::format("{} and {} are both {}'s; keep one",
                                   printable(first->second.string()), printable(path.string()),
                                   name));
    }
    if (taken.size() > kMostSubmissions) break;
    roster.submissions.push_back(find_or_describe_fault([&] { return find_in_roster(path); }));
    roster.submissions.back().name = name;
  }
  if (taken.empty() || taken.size() > kMostSubmissions) {
    throw InputError(fmt::format("{} must hold from 1 to {} submissions, a file or a folder each",
                                 printable(folder.string()), kMostSubmissions));
  }
  return roster;
}

std::string digest_of(const Submission& submission) {
  std::uint64_t hash = mix(0, submission.fault);
  for (const sandbox::CopiedFile& file : submission.program.files) {
    const fs::path path = submission.program.folder / file.from;
    hash = mix(hash, file.to);
    if (fs::is_regular_file(fs::symlink_status(path))) {
      hash = mix(hash, read_file(path, sandbox::kMostDiskBytes));
    }
  }
  return fmt::format("{:016x}", hash);
}

}  // namespace hamlet::course
