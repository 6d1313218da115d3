#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hamlet {

struct CsvRow {
  std::size_t line = 0;  ///< Where it starts, from 1.
  std::vector<std::string> cells;
};

/// Rows of CSV as people save and type them. A quote that neither opens nor closes a cell is text.
class CsvReader {
 public:
  static constexpr std::size_t kMaxLineBytes = 65'536;

  /// The lines must outlive it. `first` is from 0. A comment starts with `#`.
  CsvReader(const std::vector<std::string_view>& lines, std::size_t first, char separator,
            bool has_comments = true)
      : lines_(lines), next_(first), separator_(separator), has_comments_(has_comments) {}

  /// The next row that is neither blank nor a comment. At most `max_lines` lines are read.
  std::optional<CsvRow> next(std::size_t max_lines = SIZE_MAX);
  /// The last line that was read, from 1.
  std::size_t line() const { return next_; }
  /// The row that a quote left open, if the lines ended inside one.
  const CsvRow* unfinished() const { return quoted_ ? &row_ : nullptr; }

 private:
  void read(std::string_view line);
  bool is_blank(char c) const { return c != separator_ && (c == ' ' || c == '\t'); }
  bool cell_ends_at(std::string_view rest) const;
  void end_cell();

  const std::vector<std::string_view>& lines_;
  std::size_t next_;
  char separator_;
  bool has_comments_;
  CsvRow row_;
  std::string cell_;
  bool quoted_ = false;
};

}  // namespace hamlet
