#include "teach/classroom/store/class_list.h"

#include <algorithm>
#include <cstring>
#include <map>

#include <fmt/core.h>

#include "base/output/csv_reader.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "teach/classroom/store/names.h"

namespace hamlet::classroom {
namespace {

enum class Column { kOther, kName, kFirstName, kLastName, kId, kSection };

/// In lower case, and without blanks or marks.
const std::map<Column, std::vector<std::string>> kHeadings{
    {Column::kName,
     {"name", "names", "fullname", "student", "students", "studentname", "studentnames", "pupil",
      "pupils", "pupilname", "learner", "participant", "displayname", "nom"}},
    {Column::kFirstName,
     {"first", "firstname", "givenname", "forename", "vorname", "prénom", "nombre"}},
    {Column::kLastName,
     {"last", "lastname", "surname", "familyname", "nachname", "nomdefamille", "apellido",
      "apellidos"}},
    {Column::kId,
     {"id", "studentid", "studentnumber", "studentno", "idnumber", "identifier", "userid", "sisid",
      "sisuserid", "sisloginid", "integrationid", "loginid", "login", "username", "email",
      "emailaddress", "studentemail", "matrikelnummer"}},
    {Column::kSection, {"section", "class", "group", "groups", "form", "period", "klasse"}}};

/// What gradebooks put among their students, in the same spelling.
const std::vector<std::string> kSummaryRows{"pointspossible", "points",  "date",
                                            "classaverage",   "average", "overallaverage",
                                            "total",          "count"};

std::string squeezed(std::string_view cell) {
  std::string text = lower(cell);
  std::erase_if(text, [](char c) { return std::strchr(" _-.,:()", c) != nullptr; });
  return text;
}

/// Also such as "Total: 28".
bool is_summary(std::string_view name) {
  const std::string text = squeezed(name);
  return is_listed(kSummaryRows, text.substr(0, text.find_last_not_of("0123456789") + 1));
}

/// Whether the other name is among its words, and not the whole of it.
bool includes(const std::string& name, const std::string& part) {
  return name != part &&
         ('_' + seat_of(name) + '_').find('_' + seat_of(part) + '_') != std::string::npos;
}

Column column_headed(std::string_view cell) {
  for (const auto& [column, headings] : kHeadings) {
    if (is_listed(headings, squeezed(cell))) return column;
  }
  return Column::kOther;
}

bool holds_name(Column column) {
  return column == Column::kName || column == Column::kFirstName || column == Column::kLastName;
}

std::string quoted_cells(const std::vector<std::string>& cells) {
  constexpr std::size_t kMostShown = 8;
  std::vector<std::string> shown;
  for (const std::string& cell : cells) {
    if (!cell.empty() && shown.size() < kMostShown) shown.push_back(quote(cell));
  }
  return join(shown, ", ");
}

/// Without the `1.` or the bullet of a list.
std::string_view without_marker(std::string_view line) {
  const std::size_t digits = std::min(line.find_first_not_of("0123456789"), line.size());
  const std::string_view rest = line.substr(digits);
  if (digits > 0 && rest.size() > 1 && (rest[0] == '.' || rest[0] == ')') &&
      std::isdigit(static_cast<unsigned char>(rest[1])) == 0) {
    return rest.substr(1);
  }
  for (const std::string_view bullet : {"- ", "* ", "\u2022"}) {
    if (line.starts_with(bullet)) return line.substr(bullet.size());
  }
  return line;
}

class ListReader {
 public:
  ListReader(std::string_view text, const std::string& place)
      : lines_(split_lines(text)), place_(place) {}

  std::vector<ListedStudent> read() {
    try {
      find_heading();
      if (std::ssize(heading_) - std::ranges::count(heading_, "") > 1 ||
          (!heading_.empty() && heading_[0].empty())) {
        read_table();
      } else {
        read_names(line_);
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}:{}: {}", place_, line_, error.what()));
    }
    if (students_.empty()) throw InputError(place_ + " lists nobody; give one name a line");
    return std::move(students_);
  }

 private:
  /// The row with most of the known headings, if any. A title may stand above it.
  void find_heading() {
    constexpr int kMostTitleLines = 5;
    std::ptrdiff_t most_known = 0;
    int titles = 0;
    for (std::size_t index = 0; index < lines_.size() && titles <= kMostTitleLines; ++index) {
      if (lines_[index].find_first_not_of(" ,;\t") == std::string_view::npos) continue;
      titles += lines_[index].starts_with('#') ? 0 : 1;
      for (const char separator : {',', ';', '\t', '|'}) {
        auto row =
            CsvReader(lines_, index, separator, /*has_comments=*/false).next(/*max_lines=*/1);
        if (!row) continue;
        std::vector<Column> columns;
        std::ranges::transform(row->cells, std::back_inserter(columns), column_headed);
        const auto known = std::ssize(columns) - std::ranges::count(columns, Column::kOther);
        // A title may be "Class:,10B", or "Students".
        const bool is_better = known > most_known || (known == most_known && heading_.size() == 1);
        if (!is_better || (known < 2 && std::ranges::none_of(columns, holds_name))) continue;
        most_known = known;
        heading_ = std::move(row->cells);
        columns_ = std::move(columns);
        separator_ = separator;
        line_ = index + 1;
      }
    }
  }

  void read_names(std::size_t first) {
    for (line_ = first + 1; line_ <= lines_.size(); ++line_) {
      const std::vector<std::string_view> line{without_marker(trim(lines_[line_ - 1]))};
      std::vector<std::string> cells;
      std::string name;
      for (const char separator : {',', ';', '\t'}) {
        auto row = CsvReader(line, 0, separator).next().value_or(CsvRow{});
        std::erase(row.cells, "");
        const bool is_split = line[0].find(separator) != std::string_view::npos;
        if (separator != ',' && !(is_split && row.cells.size() >= cells.size())) continue;
        cells = row.cells;
        name = join(cells, separator == ',' ? ", " : " ");
      }
      if (cells.size() > 2 ||
          (cells.size() == 2 && name.find_first_of("0123456789@") != name.npos)) {
        throw InputError(fmt::format(
            "this has the columns {}, and no heading says which is the name; put a row such as "
            "'Name,ID' or 'First name,Last name,Email' above them",
            quoted_cells(cells)));
      }
      if (name.find_first_not_of(",;") == std::string::npos || is_summary(name)) continue;
      if (!is_title(name)) add({clean_name(name)});
    }
  }

  /// Such as "Class list:", or a first line "Period 3" that stands apart from a block of names.
  bool is_title(const std::string& text) const {
    const auto is_blank = [&](std::size_t index) {
      return index < lines_.size() && trim(lines_[index]).empty();
    };
    if (text.ends_with(':')) return true;
    const bool is_above_block = is_blank(line_) && line_ + 2 < lines_.size() &&
                                !is_blank(line_ + 1) && !is_blank(line_ + 2);
    if (!students_.empty() || !is_above_block) return false;
    const std::string words = seat_of(text);
    return words.find_first_of("0123456789") != std::string::npos ||
           std::ranges::any_of(split(words, '_'), [](std::string_view word) {
             return is_listed({"class", "list", "group", "roster", "students", "names"}, word);
           });
  }

  void check_heading() const {
    for (const Column column : {Column::kName, Column::kFirstName, Column::kLastName}) {
      std::vector<std::string> alike;
      for (std::size_t i = 0; i < columns_.size(); ++i) {
        if (columns_[i] == column) alike.push_back(heading_[i]);
      }
      if (alike.size() > 1 && !(column == Column::kName && has_both_names())) {
        throw InputError(
            fmt::format("the columns {} could each be the name; keep one, or rename "
                        "the others",
                        quoted_cells(alike)));
      }
    }
    if (std::ranges::none_of(columns_, holds_name)) {
      throw InputError(
          fmt::format("none of the columns {} is headed as a name; call one 'Name', "
                      "or two 'First name' and 'Last name'",
                      quoted_cells(heading_)));
    }
  }

  bool has_both_names() const {
    return std::ranges::count(columns_, Column::kFirstName) > 0 &&
           std::ranges::count(columns_, Column::kLastName) > 0;
  }

  void read_table() {
    check_heading();
    CsvReader reader(lines_, line_, separator_, /*has_comments=*/false);
    while (auto row = reader.next()) {
      line_ = row->line;
      while (row->cells.back().empty()) row->cells.pop_back();
      if (row->cells.size() == 1 && row->cells[0].starts_with('#')) continue;
      if (row->cells.size() > heading_.size()) {
        throw InputError(
            fmt::format("this has more cells than the columns {}; put a name with '{}' "
                        "in quotes",
                        quoted_cells(heading_), separator_));
      }
      row->cells.resize(heading_.size());
      if (row->cells != heading_) read_row(row->cells);
    }
    if (const CsvRow* row = reader.unfinished()) {
      line_ = row->line;
      throw InputError("a quote is never closed");
    }
  }

  void read_row(const std::vector<std::string>& cells) {
    ListedStudent student;
    std::map<Column, std::string> parts;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (cells[i].empty()) continue;
      if (columns_[i] == Column::kId) student.ids.emplace_back(heading_[i], cells[i]);
      parts.try_emplace(columns_[i], cells[i]);
    }
    std::string first = parts[Column::kFirstName];
    std::string last = parts[Column::kLastName];
    // Beside one part of the name, "Name" may be the whole, or the other part.
    const std::string& whole = parts[Column::kName];
    std::string& lacking = last.empty() ? last : first;
    if (lacking.empty() && !has_both_names()) lacking = whole;
    const std::string& other = &lacking == &last ? first : last;
    std::string name(trim(first + ' ' + last));
    if (name.empty() || (!has_both_names() && includes(whole, other))) name = whole;
    if ((student.ids.empty() && is_summary(name)) ||
        is_listed({"Student, Test", "Test Student"}, name))
      return;
    if (name.empty() && student.ids.empty()) return;
    if (name.empty()) throw InputError("the name is empty, in the row " + quoted_cells(cells));
    student.name = clean_name(name);
    student.section = parts[Column::kSection];
    if (!is_repeated(student)) add(std::move(student));
  }

  /// A student of two sections is exported twice.
  bool is_repeated(const ListedStudent& student) {
    bool repeated = false;
    for (const auto& [heading, id] : student.ids) {
      const auto [first, is_new] = holders_.try_emplace({heading, folded(id)}, line_, student.name);
      const auto& [line, name] = first->second;
      if (!is_new && name != student.name) {
        throw InputError(
            fmt::format("{} has the {} {}, as {} on line {} has; correct one, or "
                        "delete that column",
                        quote(student.name), quote(heading), quote(id), quote(name), line));
      }
      repeated = repeated || !is_new;
    }
    return repeated;
  }

  void add(ListedStudent student) {
    if (students_.size() == kMostStudents) {
      throw InputError(fmt::format("a class has at most {} students", kMostStudents));
    }
    students_.push_back(std::move(student));
  }

  std::vector<std::string_view> lines_;
  const std::string& place_;
  std::size_t line_ = 0;  ///< The one at hand, from 1.
  char separator_ = ',';
  std::vector<std::string> heading_;
  std::vector<Column> columns_;
  /// By heading and id, the line and the name that had it first.
  std::map<std::pair<std::string, std::string>, std::pair<std::size_t, std::string>> holders_;
  std::vector<ListedStudent> students_;
};

}  // namespace

std::vector<ListedStudent> read_class_list(std::string_view text, const std::string& place) {
  return ListReader(text, place).read();
}

}  // namespace hamlet::classroom
