#pragma once

#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

namespace hamlet::lab {

/// A file that appears whole or not at all. Its methods throw std::runtime_error.
class WholeFile {
 public:
  explicit WholeFile(std::string path);
  ~WholeFile();
  WholeFile(const WholeFile&) = delete;
  WholeFile& operator=(const WholeFile&) = delete;

  void write(std::string_view bytes);
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  std::string draft_;
  std::FILE* file_ = nullptr;
};

/// Makes its folders too.
void write_whole_file(const std::string& path, std::string_view bytes);
/// For a file that may be a mount point, or lie in a folder that is read-only. Makes its folders
/// too. Throws InputError.
void write_in_place(const std::string& path, std::string_view bytes);
/// With its parents, if need be. Throws InputError.
void make_folder(const std::string& path);
bool path_exists(const std::string& path);
std::string absolute_path(const std::string& path);
/// 0 if there is no such file.
std::int64_t size_of_file(const std::string& path);
/// The names in a folder, sorted; none if there is no such folder.
std::vector<std::string> names_in(const std::string& folder);

}  // namespace hamlet::lab
