#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace hamlet::testing {

/// A file of this checkout.
std::string source_path(std::string_view relative);
/// A program of this build.
std::string program_path(std::string_view name);
/// A file under HAMLET_REFERENCE_DATA. Tests skip when the variable is not set.
std::optional<std::string> reference_path(std::string_view relative);

std::string contents_of(const std::string& path);

/// A fresh folder, removed with all that it holds.
class TempDir {
 public:
  TempDir();
  ~TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;

  const std::string& path() const { return path_; }
  std::string path(std::string_view name) const;
  /// Returns the file's path.
  std::string write(std::string_view name, std::string_view bytes) const;

 private:
  std::string path_;
};

}  // namespace hamlet::testing
