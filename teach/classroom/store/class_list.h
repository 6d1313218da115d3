#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace hamlet::classroom {

inline constexpr std::size_t kMostStudents = 500;

struct ListedStudent {
  std::string name;
  /// The school's own, such as a number or an address, under their headings. None is empty.
  std::vector<std::pair<std::string, std::string>> ids;
  std::string section;
};

/// Names, one a line, or a table with headings. Throws InputError that begins with `place`.
std::vector<ListedStudent> read_class_list(std::string_view text, const std::string& place);

}  // namespace hamlet::classroom
