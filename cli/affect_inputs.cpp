#include "cli/affect_inputs.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "agents/affect/values.h"
#include "base/files.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::cli {
namespace {

using Lines = std::vector<std::string_view>;

struct Row {
  std::size_t line = 0;  ///< Where it starts.
  std::vector<std::string> cells;
};

/// Rows of CSV, each with its place. A quote that neither opens nor closes a cell is text.
class RowReader {
 public:
  static constexpr std::size_t kMaxLineBytes = 65'536;

  RowReader(const Lines& lines, std::size_t first, char separator)
      : lines_(lines), next_(first), separator_(separator) {}

  /// The next row that is neither blank nor a comment. At most `max_lines` lines are read.
  std::optional<Row> next(std::size_t max_lines = SIZE_MAX) {
    for (; next_ < lines_.size() && max_lines > 0; --max_lines) {
      const std::string_view line = lines_[next_++];
      if (!quoted_ && (trim(line).empty() || trim(line).starts_with('#'))) continue;
      if (!quoted_) row_ = {.line = next_};
      read(line);
      if (!quoted_ && !std::ranges::all_of(row_.cells, &std::string::empty)) return row_;
    }
    return std::nullopt;
  }

  /// The row that a quote left open, if the lines ended inside one.
  const Row* unfinished() const { return quoted_ ? &row_ : nullptr; }

 private:
  void read(std::string_view line) {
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

  bool is_blank(char c) const { return c != separator_ && (c == ' ' || c == '\t'); }

  bool cell_ends_at(std::string_view rest) const {
    while (!rest.empty() && is_blank(rest.front())) rest.remove_prefix(1);
    return rest.empty() || rest.front() == separator_;
  }

  void end_cell() {
    constexpr const char* kNoBreakSpace = "\u00A0";
    row_.cells.emplace_back(
        trim(absl::StrReplaceAll(std::exchange(cell_, {}), {{kNoBreakSpace, " "}})));
  }

  const Lines& lines_;
  std::size_t next_;
  char separator_;
  Row row_;
  std::string cell_;
  bool quoted_ = false;
};

std::int64_t parse_step(std::string_view cell) {
  // Spreadsheets write 12.0 and 12.00. Three noughts may be thousands, so they are refused.
  std::string_view digits = cell;
  for (const std::string_view tail : {".0", ".00", ",0", ",00"}) {
    if (cell.ends_with(tail)) digits.remove_suffix(tail.size());
  }
  const auto step = parse_integer(digits);
  if (step && *step >= 1 && *step <= kMaxAffectSteps) return *step;
  throw InputError(
      fmt::format("expected a whole number from 1 to {}, got {}", kMaxAffectSteps, quote(cell)));
}

/// No value is above 1, so a comma can only be a decimal mark.
std::string plain_number(const std::string& cell) {
  constexpr const char* kMinusSign = "\u2212";
  const std::string plain = absl::StrReplaceAll(cell, {{",", "."}, {kMinusSign, "-"}});
  return parse_number(plain) ? plain : cell;
}

/// Names match in any letter case, so each is spelt throughout as it was first.
void unify_spellings(std::vector<AffectInput>& rows) {
  std::map<std::string, std::string> first;
  for (AffectInput& row : rows) {
    for (std::string* name : {&row.elicitor, &row.consequence.whose, &row.event}) {
      *name = first.try_emplace(lower(*name), *name).first->second;
    }
  }
}

class InputsFile {
 public:
  explicit InputsFile(const std::string& path)
      : path_(printable(path)),
        text_(read_text_file(path, kMaxAffectInputBytes)),
        lines_(split_lines(text_)) {}

  AffectInputs read() {
    check_line_lengths();
    const auto [header, separator] = find_header();
    name_columns(header);
    RowReader reader(lines_, header.line, separator);
    while (const auto row = reader.next()) inputs_.rows.push_back(input_of(*row));
    if (const Row* row = reader.unfinished()) {
      refuse(*row, row->cells.size(), "a quote is never closed");
    }
    unify_spellings(inputs_.rows);
    std::ranges::sort(inputs_.rows, {},
                      [](const auto& row) { return std::pair(row.step, row.line); });
    return std::move(inputs_);
  }

 private:
  void check_line_lengths() const {
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      if (lines_[i].size() <= RowReader::kMaxLineBytes) continue;
      throw InputError(fmt::format("{}:{}: the line is longer than the limit of {} bytes", path_,
                                   i + 1, RowReader::kMaxLineBytes));
    }
  }

  /// The header is the first line with a `step` cell. It may stand under a title.
  std::pair<Row, char> find_header() const {
    constexpr std::size_t kMaxTitleLines = 100;
    const auto is_step = [](const std::string& cell) { return equals_any_case(cell, "step"); };
    for (std::size_t i = 0; i < std::min(lines_.size(), kMaxTitleLines); ++i) {
      for (const char separator : {',', ';', '\t', '|'}) {
        const auto row = RowReader(lines_, i, separator).next(/*max_lines=*/1);
        if (row && row->cells.size() > 1 && std::ranges::any_of(row->cells, is_step)) {
          return {*row, separator};
        }
      }
    }
    throw InputError(fmt::format("{}:1: expected a header such as 'step,{},elicitor'", path_,
                                 join(affect::Eec::keys(), ",")));
  }

  void name_columns(const Row& header) {
    std::vector<std::string> known = affect::Eec::keys();
    known.insert(known.end(), {"step", "elicitor", "event", "goal", "change", "whose"});
    for (const std::string& cell : header.cells) {
      std::string name = lower(cell);
      if (std::ranges::count(known, name) == 0) {
        // Reference files list what each input elicits.
        if (!name.empty() && name != "elicited") ignore_column(header, cell, known);
        name.clear();
      } else if (std::ranges::count(columns_, name) > 0) {
        refuse(header, columns_.size(), fmt::format("{} is there twice", quote(cell)));
      }
      columns_.push_back(name);
    }
  }

  void ignore_column(const Row& header, const std::string& name,
                     const std::vector<std::string>& known) {
    if (const std::string hint = did_you_mean(name, known); !hint.empty()) {
      refuse(header, columns_.size(), fmt::format("unknown column {}{}", quote(name), hint));
    }
    inputs_.ignored_columns.push_back(name);
  }

  AffectInput input_of(const Row& row) const {
    for (std::size_t i = columns_.size(); i < row.cells.size(); ++i) {
      if (row.cells[i].empty()) continue;
      refuse(row, i, fmt::format("{} lies beyond the header's last column", quote(row.cells[i])));
    }
    AffectInput input{.line = row.line};
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      try {
        fill(input, columns_[i], cell_at(row, i));
      } catch (const InputError& error) {
        refuse(row, i, error.what());
      }
    }
    const std::size_t agency = column_of("agency");
    if (input.eec.praiseworthiness != 0 && cell_at(row, agency).empty()) {
      refuse(row, column_of("praiseworthiness"), "an action needs an agency: self or other");
    }
    input.is_deed = !cell_at(row, agency).empty();
    if (input.consequence.change != 0 && input.consequence.goal.empty()) {
      refuse(row, column_of("change"), "a change needs a goal");
    }
    return input;
  }

  static void fill(AffectInput& input, const std::string& column, const std::string& cell) {
    if (column == "step") {
      input.step = parse_step(cell);
    } else if (column == "elicitor") {
      if (cell.size() > affect::kMaxElicitorBytes) {
        throw InputError(
            fmt::format("longer than the limit of {} bytes", affect::kMaxElicitorBytes));
      }
      input.elicitor = cell;
    } else if (column == "event") {
      input.event = cell;
    } else if (column == "goal") {
      input.consequence.goal = cell;
    } else if (column == "whose") {
      input.consequence.whose = cell;
    } else if (column == "change") {
      if (!cell.empty())
        input.consequence.change = affect::number_between(plain_number(cell), -1, 1);
    } else if (!column.empty() && !cell.empty()) {
      input.eec.set(column, plain_number(cell));
    }
  }

  static std::string cell_at(const Row& row, std::size_t column) {
    return column < row.cells.size() ? row.cells[column] : std::string();
  }

  std::size_t column_of(std::string_view name) const {
    return static_cast<std::size_t>(std::ranges::find(columns_, name) - columns_.begin());
  }

  [[noreturn]] void refuse(const Row& row, std::size_t column, std::string_view cause) const {
    const bool named = column < columns_.size() && !columns_[column].empty();
    throw InputError(fmt::format("{}:{}: column {}{}: {}", path_, row.line, column + 1,
                                 named ? " (" + columns_[column] + ")" : "", cause));
  }

  std::string path_;
  std::string text_;
  Lines lines_;
  std::vector<std::string> columns_;  ///< Empty where a column is not read.
  AffectInputs inputs_;
};

}  // namespace

AffectInputs read_affect_inputs(const std::string& path) { return InputsFile(path).read(); }

}  // namespace hamlet::cli
