#include "lab/batch/programs.h"

#include <filesystem>

#include <absl/strings/str_replace.h>

#include "agents/asl/script.h"

namespace hamlet::lab {
namespace {

namespace fs = std::filesystem;

fs::path common_folder(const std::vector<fs::path>& files) {
  fs::path folder = files.front().parent_path();
  for (const fs::path& file : files) {
    while (*file.lexically_relative(folder).begin() == "..") folder = folder.parent_path();
  }
  return folder;
}

ProgramCopy copy_of(const bdi::Program& program) {
  const auto& files = program.files();
  std::vector<fs::path> paths;
  paths.reserve(files.size());
  for (const auto& file : files) paths.push_back(fs::absolute(file.path).lexically_normal());
  const fs::path top = common_folder(paths);

  ProgramCopy copy{.main_file = paths.front().lexically_relative(top)};
  for (std::size_t i = 0; i < files.size(); ++i) {
    // An include by an absolute path, or by one that climbs above `top`, would leave the copy.
    std::map<std::string, std::string> includes;
    for (const auto& [written, index] : files[i].includes) {
      if (!written.starts_with("\"/") && written.find("..") == std::string::npos) continue;
      includes[written] =
          '"' + paths[index].lexically_relative(paths[i].parent_path()).string() + '"';
    }
    copy.files[paths[i].lexically_relative(top)] = absl::StrReplaceAll(files[i].text, includes);
  }
  return copy;
}

}  // namespace

ProgramCopy copy_program(const std::string& path) {
  return copy_of(asl::open_script(path).program);
}

ProgramCopy copy_program(const std::string& file, WorldSource& world) {
  return copy_of(asl::read_program(file, world));
}

}  // namespace hamlet::lab
