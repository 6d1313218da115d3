#include "teach/classroom/store/token_sheet.h"

#include <algorithm>
#include <random>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "base/files.h"
#include "base/output/csv.h"
#include "base/output/csv_reader.h"
#include "base/output/files.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "teach/classroom/store/schema.h"

namespace hamlet::classroom {

std::string make_token(std::size_t length) {
  constexpr std::string_view kLetters = "abcdefghjkmnpqrstuvwxyz";
  std::random_device entropy("/dev/urandom");
  std::uniform_int_distribution<std::size_t> letter(0, kLetters.size() - 1);
  std::string token(length, ' ');
  std::ranges::generate(token, [&] { return kLetters[letter(entropy)]; });
  return token;
}

TokenSheet::TokenSheet(std::filesystem::path path) : path_(std::move(path)) {
  constexpr std::size_t kMostSheetBytes = std::size_t{4} << 20U;
  text_ = size_of_file(path_) > 0 ? read_text_file(path_, kMostSheetBytes) : "name,token\r\n";
  if (!is_valid_utf8(text_)) {
    throw InputError(printable(path_.string()) + " is not UTF-8; save it as that (CSV UTF-8)");
  }
  const std::vector<std::string_view> lines = split_lines(text_);
  for (const char separator : {',', ';', '\t'}) {
    CsvReader reader(lines, 0, separator);
    while (auto row = reader.next()) {
      std::vector<std::string>& cells = row->cells;
      if (width_ > 0) {
        cells.resize(std::max(cells.size(), width_));
        rows_.push_back({row->line, cells[name_column_], cells[token_column_]});
        const char* const start = lines[row->line - 1].data();
        row_texts_.push_back({static_cast<std::size_t>(start - text_.data()),
                              static_cast<std::size_t>(lines[reader.line() - 1].end() - start),
                              cells});
      } else if (is_listed(cells, "name") && is_listed(cells, "token")) {
        for (std::size_t i = cells.size(); i-- > 0;) {
          if (equals_any_case(cells[i], "name")) name_column_ = i;
          if (equals_any_case(cells[i], "token")) token_column_ = i;
        }
        width_ = cells.size();
        separator_ = separator;
      }
    }
    if (width_ == 0) continue;
    if (const CsvRow* row = reader.unfinished()) {
      throw InputError(place_of({row->line}) + ": a quote is never closed");
    }
    return;
  }
  throw InputError(printable(path_.string()) +
                   " needs the columns 'name' and 'token'; move it away, and it is written anew");
}

std::string TokenSheet::place_of(const Row& row) const {
  return fmt::format("{}:{}", printable(path_.string()), row.line);
}

void TokenSheet::set(const Row* row, const std::string& name, const std::string& token) {
  RowText added{.cells = std::vector<std::string>(width_)};
  RowText& row_text =
      row != nullptr ? row_texts_[static_cast<std::size_t>(row - rows_.data())] : added;
  row_text.cells[name_column_] = name;
  row_text.cells[token_column_] = token;
  row_text.is_changed = true;
  if (row == nullptr) added_.push_back(line_of(added.cells));
}

/// Not by csv_line, which would put an apostrophe before the teacher's own formulas.
std::string TokenSheet::line_of(const std::vector<std::string>& cells) const {
  std::vector<std::string> written = cells;
  for (std::string& cell : written) {
    if (cell.find_first_of(",;\"\t\n") == std::string::npos &&
        cell.find_first_of("0123456789") != 0) {
      continue;
    }
    cell = '"' + absl::StrReplaceAll(cell, {{"\"", "\"\""}}) + '"';
  }
  return join(written, {&separator_, 1});
}

void TokenSheet::save() {
  if (size_of_file(path_) > 0 && added_.empty() &&
      std::ranges::none_of(row_texts_, &RowText::is_changed)) {
    return;
  }
  std::string text(kByteOrderMark);
  std::size_t copied = 0;
  for (const RowText& row_text : row_texts_) {
    if (!row_text.is_changed) continue;
    text += text_.substr(copied, row_text.start - copied) + line_of(row_text.cells);
    copied = row_text.start + row_text.size;
  }
  text += text_.substr(copied);
  if (!text.ends_with('\n') && !text.ends_with('\r')) text += "\r\n";
  for (const std::string& line : added_) text += line + "\r\n";
  create_private_file(path_);
  write_whole_file(path_, text);
}

}  // namespace hamlet::classroom
