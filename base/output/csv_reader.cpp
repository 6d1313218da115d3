#include "base/output/csv_reader.h"

#include <algorithm>
#include <utility>

#include <absl/strings/str_replace.h>

#include "hamlet/proto/text.h"

namespace hamlet {

std::optional<CsvRow> CsvReader::next(std::size_t max_lines) {
  for (; next_ < lines_.size() && max_lines > 0; --max_lines) {
    const std::string_view line = lines_[next_++];
    if (!quoted_ && (trim(line).empty() || (has_comments_ && trim(line).starts_with('#'))))
      continue;
    if (!quoted_) row_ = {.line = next_};
    read(line);
    if (!quoted_ && !std::ranges::all_of(row_.cells, &std::string::empty)) return row_;
  }
  return std::nullopt;
}

void CsvReader::read(std::string_view line) {
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    const std::string_view rest = line.substr(i + 1);
    if (!quoted_ && c == separator_) {
      end_cell();
    } else if (c == '"' && quoted_ && rest.starts_with('"')) {
      cell_ += line[++i];
    } else if (c == '"' && (quoted_ ? cell_ends_at(rest) : cell_.empty())) {
      quoted_ = !quoted_;
    } else if (quoted_ || !cell_.empty() || !is_blank(c)) {
      cell_ += c;
    }
  }
  if (quoted_) {
    cell_ += '\n';
  } else {
    end_cell();
  }
}

bool CsvReader::cell_ends_at(std::string_view rest) const {
  while (!rest.empty() && is_blank(rest.front())) rest.remove_prefix(1);
  return rest.empty() || rest.front() == separator_;
}

void CsvReader::end_cell() {
  constexpr const char* kNoBreakSpace = "\u00A0";
  row_.cells.emplace_back(
      trim(absl::StrReplaceAll(std::exchange(cell_, {}), {{kNoBreakSpace, " "}})));
}

}  // namespace hamlet
