#include "teach/grader/program.h"

#include <algorithm>
#include <fstream>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "base/files.h"
#include "base/jobs/worker_pool.h"
#include "base/output/bounded_log.h"
#include "base/process/child.h"
#include "base/running_clock.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/random.h"
#include "hamlet/proto/text.h"
#include "teach/grader/own_files.h"

namespace hamlet::course {
namespace {

constexpr std::chrono::seconds kLongestBuild{120};

fs::path cache_folder() {
  if (const char* cache = std::getenv("XDG_CACHE_HOME")) return fs::absolute(cache) / "hamlet/bots";
  if (const char* home = std::getenv("HOME")) return fs::absolute(home) / ".cache/hamlet/bots";
  return fs::absolute(".hamlet-bots");
}

/// Of all that a build depends on: the C++ among its files, and the SDK's libraries.
std::string fingerprint(Submission submission, const Arguments& compiler) {
  std::erase_if(submission.program.files, [](const sandbox::CopiedFile& file) {
    return !is_listed({".cpp", ".cc", ".cxx", ".c", ".h", ".hh", ".hpp", ".hxx", ".inc", ".inl",
                       ".ipp", ".tpp", ".def"},
                      fs::path(file.from).extension().string());
  });
  std::uint64_t hash = mix(0, digest_of(submission));
  for (const std::string& word : compiler) {
    hash = mix(hash, word);
    if (!word.ends_with(".a")) continue;
    std::error_code ignored;
    const auto changed = fs::last_write_time(word, ignored).time_since_epoch().count();
    hash = mix(hash, static_cast<std::uint64_t>(changed));
  }
  return fmt::format("{:016x}", hash);
}

std::string first_lines(const std::string& text) {
  constexpr std::size_t kMostLines = 30;
  const std::vector<std::string_view> lines = split_lines(trim(text));
  std::string kept;
  for (std::size_t i = 0; i < std::min(lines.size(), kMostLines) && !text.empty(); ++i) {
    kept += '\n' + printable(lines[i].substr(0, 300));
  }
  return kept;
}

/// Gives the program's bytes.
std::string run_compiler(const Submission& submission, const Arguments& compiler,
                         const sandbox::Sandbox& sandbox) {
  sandbox::Program build = submission.program;
  build.command = {"/bin/sh", "-c", R"("$@" -o "$TMPDIR/bot" 3>&- && cat "$TMPDIR/bot" >&3)", "sh"};
  build.command.insert(build.command.end(), compiler.begin(), compiler.end());
  const Descriptor product = sandbox::open_memory_file();
  const Descriptor output = sandbox::open_memory_file();
  const Descriptor report_file = sandbox::open_memory_file();
  BoundedLog log(Descriptor(::dup(output.get())), sandbox::kMostOutputBytes);
  const auto child = sandbox.start(
      build, {.output = log.input(), .report = report_file.get(), .product = product.get()});
  bool ended = false;
  for (const RunningClock clock; !ended && clock.elapsed() < kLongestBuild;) {
    ended = child->ends_by(std::chrono::steady_clock::now() + std::chrono::seconds(1));
  }
  log.finish();
  const std::string words = first_lines(sandbox::contents_of(output.get()));
  if (ended && child->succeeded()) {
    // A class's warnings would bury its marks.
    if (!words.empty() && submission.program.in_place) fmt::print(stderr, "{}\n", words.substr(1));
    return sandbox::contents_of(product.get());
  }
  const sandbox::Report report = sandbox::read_report(report_file.get());
  if (ended && (!report.is_final || !report.failure.empty())) {
    throw TaskAbandoned("the compiler could not be run: " + report.failure + words);
  }
  const std::string limit =
      ended ? report.exceeded_limit : fmt::format("{} s", kLongestBuild.count());
  throw InputError(fmt::format("{} does not compile{}; fix the first error first:{}",
                               printable(submission.program.command[0]),
                               limit.empty() ? "" : " within " + limit, words));
}

/// The bot's file, and each X.cpp whose X.h it includes, directly or not. Any other may be an
/// earlier attempt, with a `main` of its own.
Arguments sources_of(const sandbox::Program& program) {
  std::set<fs::path> unread;
  for (const sandbox::CopiedFile& file : program.files) {
    if (fs::is_regular_file(fs::symlink_status(program.folder / file.from)))
      unread.emplace(file.to);
  }
  const fs::path bot = fs::path(program.command[0]).filename();
  if (unread.erase(bot) == 0) return {program.command[0]};
  std::set<fs::path> companions;
  for (std::vector<fs::path> waiting{bot}; !waiting.empty();) {
    const fs::path file = waiting.back();
    waiting.pop_back();
    const std::string text = read_file(program.folder / file, sandbox::kMostDiskBytes);
    for (const std::string_view line : split_lines(text)) {
      const std::vector<std::string_view> parts = split(trim(line), '"');
      if (parts.size() < 3 || trim(parts[0]) != "#include") continue;
      const fs::path included = (file.parent_path() / parts[1]).lexically_normal();
      companions.erase(included);
      if (unread.erase(included) != 0) waiting.push_back(included);
      const fs::path source = fs::path(included).replace_extension(".cpp");
      if (unread.erase(source) != 0) waiting.push_back(*companions.insert(source).first);
    }
  }
  Arguments sources{program.command[0]};
  for (const fs::path& companion : companions) sources.push_back("." / companion);
  return sources;
}

fs::path compile(const Submission& submission, const sandbox::Sandbox& sandbox) {
  const std::string& name = submission.program.command[0];
  const Arguments compiler = compiler_for(sources_of(submission.program));
  // What was built unconfined may have included anything.
  const std::uint64_t key =
      mix(sandbox.confines() ? 1 : 0, (submission.program.folder / name).string());
  const fs::path folder = cache_folder() / fmt::format("{:016x}", key);
  fs::path program = folder / fingerprint(submission, compiler) / fs::path(name).stem();
  if (fs::exists(program)) return program;

  const std::string bytes = run_compiler(submission, compiler, sandbox);
  fs::create_directories(program.parent_path());
  for (const fs::path& older : sorted_entries(folder)) {
    std::error_code ignored;
    if (older != program.parent_path()) fs::remove_all(older, ignored);
  }
  // Several seats may build the same file at once, so each writes aside, and then renames.
  const fs::path draft = program.parent_path() / fmt::format(".{}", ::getpid());
  std::ofstream file(draft, std::ios::binary);
  or_throw((file << bytes).flush() ? 0 : -1, "cannot write " + printable(draft.string()));
  file.close();
  fs::permissions(draft, static_cast<fs::perms>(0755));
  fs::rename(draft, program);
  return program;
}

void add_cpp_toolchain(sandbox::Toolchain& toolchain) {
  toolchain.add(kit_folder() / "compile.txt");
  toolchain.add(kit_folder() / "include");
  toolchain.add(kit_folder() / "include/hamlet");  // Once installed, it is a link.
  const Arguments compiler = compiler_for({});
  toolchain.add_program(compiler[0]);
  for (const std::string& word : compiler) {
    if (word.ends_with(".a")) toolchain.add(fs::path(word).parent_path());
    if (word.starts_with("-L/")) toolchain.add(word.substr(2));
  }
}

}  // namespace

bool is_installed(Language language) {
  const auto is_on_path = [](const char* name) { return !sandbox::find_on_path(name).empty(); };
  switch (language) {
    case Language::kCpp:
      return fs::exists(kit_folder() / "compile.txt") && fs::exists(compiler_for({})[0]);
    case Language::kPython:
      return is_on_path("python3");
    case Language::kJava:
      return is_on_path("java");
    case Language::kJavaScript:
      return is_on_path("node");
    default:
      return true;
  }
}

sandbox::Sandbox open_sandbox(const std::vector<Submission>& submissions,
                              std::vector<fs::path> hidden, bool confine) {
  const auto uses = [&](Language language) {
    return std::ranges::any_of(submissions, [&](const Submission& each) {
      return each.fault.empty() && each.language == language;
    });
  };
  const auto lacks = [&](Language language) { return uses(language) && !is_installed(language); };
  if (lacks(Language::kCpp)) {
    throw InputError(quote(compiler_for({})[0]) + ", which builds C++ bots, is not installed");
  }
  if (lacks(Language::kPython)) {
    throw InputError("python3, which runs Python bots, is not on the PATH");
  }
  if (lacks(Language::kJava)) throw InputError("java, which runs Java bots, is not on the PATH");
  if (lacks(Language::kJavaScript)) {
    throw InputError("node, which runs JavaScript bots, is not on the PATH");
  }
  const fs::path python_sdk = shared_path("python");
  if (!confine) return {};

  sandbox::Toolchain toolchain;
  toolchain.add(python_sdk);
  if (fs::exists(native_library())) toolchain.add(native_library());
  if (uses(Language::kJava)) toolchain.add_program(sandbox::find_on_path("java"));
  if (uses(Language::kJavaScript)) toolchain.add_program(sandbox::find_on_path("node"));
  if (uses(Language::kJavaScript) || uses(Language::kOther)) toolchain.add(shared_path("js"));
  if (uses(Language::kPython) || uses(Language::kOther)) toolchain.add_python("python3");
  if ((uses(Language::kCpp) || uses(Language::kOther)) &&
      fs::exists(kit_folder() / "compile.txt")) {
    add_cpp_toolchain(toolchain);
  }
  for (const Submission& each : submissions) {
    if (!each.fault.empty() || each.language != Language::kOther) continue;
    const std::string& word = each.program.command[0];
    if (word.starts_with('/')) toolchain.add_program(word);
    if (word.starts_with("python") && word != "python3") toolchain.add_python(word);
  }
  for (const fs::path& kit :
       {kit_folder(), fs::path("/usr/share/hamlet"), fs::path("/usr/local/share/hamlet")}) {
    hidden.push_back(kit / "lessons");
  }
  hidden.insert(hidden.end(), {"/usr/src", "/usr/local/src", cache_folder()});
  // A course may be kept below /usr, as in /usr/local/course.
  const fs::path here = fs::current_path();
  const auto is_below_here = [&](const fs::path& path) { return sandbox::is_within(path, here); };
  const bool holds_results = std::ranges::any_of(sandbox::real_paths(hidden), is_below_here);
  if (holds_results &&
      std::ranges::none_of(sandbox::real_paths(toolchain.paths()), is_below_here)) {
    hidden.push_back(here);
  }
  return {toolchain, std::move(hidden)};
}

sandbox::Program build(const Submission& submission, const sandbox::Sandbox& sandbox) {
  if (!submission.fault.empty()) throw InputError(submission.fault);
  sandbox::Program program = submission.program;
  Arguments& command = program.command;
  if (submission.language == Language::kCpp) {
    command = {program.needs.emplace_back(compile(submission, sandbox))};
  } else if (submission.language == Language::kAgentSpeak) {
    command.insert(command.begin(), {own_program(), "asl"});
  } else if (submission.language == Language::kJava) {
    // Left alone, it would start threads for every core, and grow to a quarter of all memory.
    command.insert(command.begin(),
                   {"java", "-XX:+UseSerialGC", "-Xmx1g", "-Dfile.encoding=UTF-8"});
  } else if (submission.language == Language::kJavaScript) {
    command.insert(command.begin(), {"node", shared_path("js/kit/start.js")});
  } else {
    if (submission.language == Language::kPython)
      command.insert(command.begin(), {"python3", "-u"});
    program.environment.push_back(python_path_entry());
  }
  return program;
}

Arguments build_bot(const fs::path& source) {
  const Language language = language_of(source);
  if (language == Language::kOther) {
    throw InputError(quote(source.string()) + " is not a .cpp, .py, .js, .java or .asl file");
  }
  if (!fs::is_regular_file(source)) throw InputError(printable(source.string()) + ": no such file");
  Submission own{.language = language};
  if (language == Language::kCpp) own = find_source(fs::canonical(source));
  own.program.command = {fs::absolute(source).lexically_normal()};
  own.program.in_place = true;
  sandbox::Program program = build(own, {});
  if (program.environment.empty()) return program.command;
  program.environment.insert(program.environment.begin(), "env");
  program.command.insert(program.command.begin(), program.environment.begin(),
                         program.environment.end());
  return program.command;
}

void exec_command(Arguments command) {
  // A bot's messages start with its name, and its path in the cache would bury them.
  const std::string program = std::exchange(command[0], fs::path(command[0]).filename());
  ::execvp(program.c_str(), exec_array(command).data());
  throw std::system_error(errno, std::generic_category(), "cannot start " + program);
}

}  // namespace hamlet::course
