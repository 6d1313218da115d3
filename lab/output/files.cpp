#include "hamlet/lab/output/files.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <utility>

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::lab {
namespace {

namespace fs = std::filesystem;

/// Renaming onto a device, a pipe or a link would replace it.
bool is_special(const std::string& path) {
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(path, ignored);
  return fs::exists(status) && !fs::is_regular_file(status);
}

}  // namespace

WholeFile::WholeFile(std::string path)
    : path_(std::move(path)),
      draft_(is_special(path_) ? "" : fmt::format("{}.{}.part", path_, ::getpid())),
      file_(std::fopen((draft_.empty() ? path_ : draft_).c_str(), "we")) {
  if (file_ == nullptr) fail();
}

WholeFile::~WholeFile() {
  if (file_ != nullptr) std::fclose(file_);
  if (!draft_.empty()) std::remove(draft_.c_str());
}

void WholeFile::fail() const {
  throw std::runtime_error(
      fmt::format("cannot write {}: {}", printable(path_), std::strerror(errno)));
}

void WholeFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
}

void WholeFile::commit() {
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
  if (!draft_.empty() && std::rename(draft_.c_str(), path_.c_str()) != 0) fail();
  draft_.clear();
}

void write_whole_file(const std::string& path, std::string_view bytes) {
  if (fs::path(path).has_parent_path()) make_folder(fs::path(path).parent_path());
  WholeFile file(path);
  file.write(bytes);
  file.commit();
}

void write_in_place(const std::string& path, std::string_view bytes) {
  if (fs::path(path).has_parent_path()) make_folder(fs::path(path).parent_path());
  std::ofstream file(path, std::ios::binary);
  file << bytes;
  file.close();
  if (!file)
    throw InputError(fmt::format("cannot write {}: {}", printable(path), std::strerror(errno)));
}

void make_folder(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) {
    throw InputError(fmt::format("cannot make the folder {}: {}", quote(path), error.message()));
  }
}

bool path_exists(const std::string& path) { return ::access(path.c_str(), F_OK) == 0; }

std::string absolute_path(const std::string& path) { return fs::absolute(path); }

std::int64_t size_of_file(const std::string& path) {
  struct stat facts{};
  return ::stat(path.c_str(), &facts) == 0 ? facts.st_size : 0;
}

std::vector<std::string> names_in(const std::string& folder) {
  std::vector<std::string> names;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace hamlet::lab
