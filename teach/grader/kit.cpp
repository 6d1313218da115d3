#include "teach/grader/kit.h"

#include "base/files.h"
#include "base/process/child.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::course {

fs::path kit_folder() {
  return fs::path(own_program()).parent_path().parent_path() / "share/hamlet";
}

fs::path shared_path(const std::string& name) {
  fs::path path = kit_folder() / name;
  if (!fs::exists(path)) {
    throw InputError(printable(path.string()) +
                     " is missing; install Hamlet's course and development components too");
  }
  return path;
}

fs::path native_library() {
  return kit_folder().parent_path().parent_path() / "lib/hamlet/libhamlet.so";
}

std::string python_path_entry() {
  const char* others = std::getenv("PYTHONPATH");
  return "PYTHONPATH=" + shared_path("python").string() +
         (others != nullptr ? ':' + std::string(others) : "");
}

Arguments compiler_for(const Arguments& sources) {
  constexpr std::size_t kMostRecipeBytes = std::size_t{1} << 20U;
  const std::string recipe = read_file(shared_path("compile.txt"), kMostRecipeBytes);
  Arguments compiler;
  for (const std::string_view word : split_lines(recipe)) {
    if (word.starts_with("./")) {
      compiler.push_back((kit_folder() / word).lexically_normal());
    } else if (word == "SOURCE") {
      compiler.insert(compiler.end(), sources.begin(), sources.end());
    } else if (!word.empty()) {
      compiler.emplace_back(word);
    }
  }
  // The usual first crashes then name their line. Clang's library for that is often not installed.
  if (compiler.at(0).find("clang") == std::string::npos) {
    compiler.insert(compiler.end(), {"-fsanitize=null,bounds,integer-divide-by-zero,return",
                                     "-fno-sanitize-recover=all"});
  }
  return compiler;
}

}  // namespace hamlet::course
