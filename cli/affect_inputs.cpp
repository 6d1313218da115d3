#include "cli/affect_inputs.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "agents/affect/values.h"
#include "base/files.h"
#include "base/output/csv_reader.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::cli {
namespace {

using Lines = std::vector<std::string_view>;

std::int64_t parse_step(std::string_view cell) {
  // Spreadsheets write 12.0 and 12.00. Three zeros may be a thousands group, so they are refused.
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
    CsvReader reader(lines_, header.line, separator);
    while (const auto row = reader.next()) inputs_.rows.push_back(input_of(*row));
    if (const CsvRow* row = reader.unfinished()) {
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
      if (lines_[i].size() <= CsvReader::kMaxLineBytes) continue;
      throw InputError(fmt::format("{}:{}: the line is longer than the limit of {} bytes", path_,
                                   i + 1, CsvReader::kMaxLineBytes));
    }
  }

  /// The header is the first line with a `step` cell. It may stand under a title.
  std::pair<CsvRow, char> find_header() const {
    constexpr std::size_t kMaxTitleLines = 100;
    const auto is_step = [](const std::string& cell) { return equals_any_case(cell, "step"); };
    for (std::size_t i = 0; i < std::min(lines_.size(), kMaxTitleLines); ++i) {
      for (const char separator : {',', ';', '\t', '|'}) {
        const auto row = CsvReader(lines_, i, separator).next(/*max_lines=*/1);
        if (row && row->cells.size() > 1 && std::ranges::any_of(row->cells, is_step)) {
          return {*row, separator};
        }
      }
    }
    throw InputError(fmt::format("{}:1: expected a header such as 'step,{},elicitor'", path_,
                                 join(affect::Eec::keys(), ",")));
  }

  void name_columns(const CsvRow& header) {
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

  void ignore_column(const CsvRow& header, const std::string& name,
                     const std::vector<std::string>& known) {
    if (const std::string hint = did_you_mean(name, known); !hint.empty()) {
      refuse(header, columns_.size(), fmt::format("unknown column {}{}", quote(name), hint));
    }
    inputs_.ignored_columns.push_back(name);
  }

  AffectInput input_of(const CsvRow& row) const {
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

  static std::string cell_at(const CsvRow& row, std::size_t column) {
    return column < row.cells.size() ? row.cells[column] : std::string();
  }

  std::size_t column_of(std::string_view name) const {
    return static_cast<std::size_t>(std::ranges::find(columns_, name) - columns_.begin());
  }

  [[noreturn]] void refuse(const CsvRow& row, std::size_t column, std::string_view cause) const {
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
