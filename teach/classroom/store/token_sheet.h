#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace hamlet::classroom {

/// Letters that cannot be mistaken for each other, and that no spreadsheet takes for a number.
std::string make_token(std::size_t length);

/// `tokens.csv`. The teacher may save it from a spreadsheet, with more columns and rows, so a row
/// that needs no change keeps its bytes. Throws InputError.
class TokenSheet {
 public:
  struct Row {
    std::size_t line = 0;
    std::string name;
    std::string token;
  };

  /// The file need not be there.
  explicit TokenSheet(std::filesystem::path path);

  const std::vector<Row>& rows() const { return rows_; }
  /// Such as "class/tokens.csv:3".
  std::string place_of(const Row& row) const;
  /// Changes one of its rows, or adds one for null. It shows in the file, and not in rows().
  void set(const Row* row, const std::string& name, const std::string& token);
  void save();

 private:
  struct RowText {
    std::size_t start = 0;
    std::size_t size = 0;
    std::vector<std::string> cells;
    bool is_changed = false;
  };

  std::string line_of(const std::vector<std::string>& cells) const;

  std::filesystem::path path_;
  std::string text_;
  char separator_ = ',';
  std::size_t name_column_ = 0;
  std::size_t token_column_ = 0;
  std::size_t width_ = 0;
  std::vector<Row> rows_;
  std::vector<RowText> row_texts_;  ///< By row.
  std::vector<std::string> added_;
};

}  // namespace hamlet::classroom
