#include "hamlet/lab/batch/output.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

#include <fmt/core.h>
#include <unistd.h>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::lab {
namespace {

namespace fs = std::filesystem;

std::string enclosed(std::string_view text, char mark, std::string_view escaped_mark) {
  std::string result(1, mark);
  for (const char c : text) result += c == mark ? escaped_mark : std::string_view(&c, 1);
  return result + mark;
}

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
  WholeFile file(path);
  file.write(bytes);
  file.commit();
}

void make_folder(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) {
    throw InputError(fmt::format("cannot make the folder {}: {}", quote(path), error.message()));
  }
}

bool path_exists(const std::string& path) { return ::access(path.c_str(), F_OK) == 0; }

std::vector<std::string> names_in(const std::string& folder) {
  std::vector<std::string> names;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

std::string csv_line(const std::vector<std::string>& cells) {
  std::vector<std::string> written = cells;
  for (std::string& cell : written) {
    if (cell.find_first_of("=+-@\t\r") == 0 && !parse_number(cell)) cell.insert(0, 1, '\'');
    if (cell.find_first_of(",;\"\r\n") != std::string::npos) cell = enclosed(cell, '"', "\"\"");
  }
  return join(written, ",") + '\n';
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](char c) {
    return (lower(c) >= 'a' && lower(c) <= 'z') || (c >= '0' && c <= '9') ||
           std::string_view("_-+=.,/:@").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  return enclosed(text, '\'', "'\\''");
}

}  // namespace hamlet::lab
