#include "teach/grader/own_files.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "base/output/ownership.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::course {
namespace {

// Half of what a program may keep, so that it has room to work.
constexpr std::size_t kMostOwnFiles = sandbox::kMostFiles / 2;
constexpr std::uint64_t kMostOwnBytes = sandbox::kMostDiskBytes / 2;
constexpr std::size_t kMostPathBytes = 1024;

bool has_entry(const fs::path& folder, const char* name) {
  std::error_code ignored;
  return fs::exists(folder / name, ignored);
}

bool holds_results(const fs::path& folder) { return has_entry(folder, FolderLock::kFile); }

bool is_left_out(const fs::path& path, fs::file_status status) {
  if (is_junk(path)) return true;
  if (fs::is_directory(status)) {
    return has_entry(path, "pyvenv.cfg") || is_lesson_folder(path) || holds_results(path);
  }
  const bool is_log =
      path.extension() == ".log" && path.filename().string().find("-seed") != std::string::npos;
  return is_log || path.extension() == ".hamlet" ||
         !(fs::is_regular_file(status) || fs::is_symlink(status));
}

class FileLister {
 public:
  explicit FileLister(fs::path top) : top_(std::move(top)) {}

  Files of(const fs::path& folder) && {
    add_all_in(folder);
    return std::move(files_);
  }

 private:
  void add_all_in(const fs::path& folder) {
    for (const fs::path& path : sorted_entries(top_ / folder)) {
      const fs::file_status status = fs::symlink_status(path);
      if (is_left_out(path, status)) continue;
      const std::string name = folder / path.filename();
      files_.push_back({name, name});
      if (fs::is_regular_file(status)) bytes_ += fs::file_size(path);
      if (files_.size() > kMostOwnFiles || bytes_ > kMostOwnBytes || name.size() > kMostPathBytes) {
        throw InputError(fmt::format(
            "{} is too large: a submission has at most {} files, {} MiB, and {} bytes in a path",
            printable(top_.filename().string()), kMostOwnFiles, kMostOwnBytes / sandbox::kMebibyte,
            kMostPathBytes));
      }
      if (fs::is_directory(status)) add_all_in(name);
    }
  }

  fs::path top_;
  Files files_;
  std::uint64_t bytes_ = 0;
};

Files sources_in(const fs::path& folder) {
  Files files;
  for (const fs::path& path : sorted_entries(folder)) {
    const std::string name = path.filename();
    const bool is_solution = name.starts_with("solution") && is_lesson_folder(folder);
    if (is_listed({".py", ".asl", ".cpp", ".h", ".hpp", ".class", ".js", ".mjs"},
                  path.extension().string()) &&
        !is_solution && fs::is_regular_file(fs::symlink_status(path))) {
      files.push_back({name, name});
    }
  }
  return files;
}

}  // namespace

bool is_junk(const fs::path& path) {
  const std::string name = path.filename();
  std::error_code ignored;
  const bool is_backup = (name.ends_with('~') && path.has_extension()) || name.starts_with("~$");
  return name.starts_with('.') || (is_backup && !fs::is_directory(path, ignored)) ||
         is_listed({"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}, name);
}

bool is_lesson_folder(const fs::path& folder) { return has_entry(folder, "lesson.toml"); }

std::vector<fs::path> sorted_entries(const fs::path& folder) {
  std::error_code error;
  std::vector<fs::path> entries(fs::directory_iterator(folder, error), {});
  if (error) throw InputError("cannot read " + printable(folder.string()) + ": " + error.message());
  std::ranges::sort(entries);
  return entries;
}

Files all_files_in(const fs::path& folder) { return FileLister(folder).of({}); }

Files files_beside_bot(const fs::path& folder) {
  const char* home = std::getenv("HOME");
  std::error_code ignored;
  const bool is_shared =
      (home != nullptr && sandbox::is_within(fs::canonical(home, ignored), folder)) ||
      fs::equivalent(folder, fs::temp_directory_path(ignored), ignored);
  if (is_shared || is_lesson_folder(folder) || holds_results(folder)) return sources_in(folder);
  try {
    return all_files_in(folder);
  } catch (const InputError&) {
    return sources_in(folder);
  }
}

Files named_files(const fs::path& folder, const fs::path& relative) {
  Files files;
  fs::path reached;
  for (const fs::path& part : relative) {
    reached /= part;
    files.push_back({reached, reached});
  }
  if (fs::is_directory(folder / relative)) add_files(files, FileLister(folder).of(relative));
  return files;
}

void add_files(Files& files, const Files& more) {
  std::set<std::string> present;
  for (const sandbox::CopiedFile& file : files) present.insert(file.to);
  for (const sandbox::CopiedFile& file : more) {
    if (present.insert(file.to).second) files.push_back(file);
  }
}

}  // namespace hamlet::course
