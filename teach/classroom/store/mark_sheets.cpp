#include "teach/classroom/store/mark_sheets.h"

#include <algorithm>

#include <fmt/core.h>

#include "base/files.h"
#include "base/log.h"
#include "base/output/csv.h"
#include "base/output/csv_reader.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::classroom {
namespace {

constexpr std::size_t kMostMarkSheetBytes = std::size_t{16} << 20U;

std::string mark_text(const Json& mark) {
  return mark.is_null() ? "" : fmt::format("{:g}", mark.get<double>());
}

std::string csv_of(const std::vector<std::vector<std::string>>& table) {
  std::string text(kByteOrderMark);
  for (const auto& row : table) text += csv_line(row);
  return text;
}

}  // namespace

MarkSheets::MarkSheets(Database& store, Students& students, const Activities& activities,
                       const fs::path& folder)
    : store_(store),
      students_(students),
      activities_(activities),
      folder_(folder),
      files_(folder, "class") {
  // Before any list is read, while a sheet of release 0.1.0 still agrees with the store.
  write_all();
}

MarkSheets::Table MarkSheets::table_of(const Activity& lesson) {
  Table table{{"student", "lesson", "runs", "last", "best"}};
  for (const Json& row : store_.rows(
           "SELECT seat, coalesce(runs, 0) AS runs, last, best FROM students LEFT JOIN marks "
           "ON student = id AND activity = ? ORDER BY id",
           lesson.id)) {
    table.push_back({row["seat"], lesson.name, row["runs"].dump(), mark_text(row["last"]),
                     mark_text(row["best"])});
  }
  return table;
}

/// A file that is not listed as ours may still hold nothing but rows of the table.
bool MarkSheets::may_replace(const std::string& name, const Table& table) {
  try {
    files_.check(name);
    return true;
  } catch (const InputError&) {
    if (!fs::is_regular_file(fs::symlink_status(folder_ / name))) return false;
  }
  const std::string text = read_text_file(folder_ / name, kMostMarkSheetBytes);
  const std::vector<std::string_view> lines = split_lines(text);
  CsvReader reader(lines, 0, ',');
  std::size_t rows = 0;
  for (; const auto row = reader.next(); ++rows) {
    if (std::ranges::find(table, row->cells) == table.end()) return false;
  }
  if (rows + 1 < lines.size()) return false;
  files_.adopt(name);
  try {
    files_.check(name);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

void MarkSheets::write(const Activity& lesson) try {
  if (store_.row("SELECT 1 FROM marks WHERE activity = ? AND student != 0", lesson.id).is_null())
    return;
  const Table table = table_of(lesson);
  const std::string usual = fmt::format("marks-{}.csv", lesson.name);
  std::string name = usual;
  for (int number = 2; !may_replace(name, table); ++number) {
    name = fmt::format("marks-{}-{}.csv", lesson.name, number);
  }
  if (std::exchange(written_.try_emplace(lesson.id, usual).first->second, name) != name) {
    fmt::print(
        stderr,
        "hamlet: the marks now go to {}, since a sheet that you have changed is left as it is\n",
        printable((folder_ / name).string()));
  }
  const bool is_new = !fs::exists(folder_ / name);
  files_.write(name, [&](const OwnedFiles::Sink& sink) { sink(csv_of(table)); });
  if (is_new) fs::permissions(folder_ / name, fs::perms::owner_read | fs::perms::owner_write);
} catch (const std::runtime_error& error) {
  log::error("the marks of {} are in class.db, but not in their sheet: {}", lesson.name,
             error.what());
}

void MarkSheets::write_all() {
  for (const Activity* activity : activities_.all()) write(*activity);
}

std::string MarkSheets::gradebook() {
  const Json students = students_.all();
  std::vector<std::string> heading{"Student"};
  for (const Json& student : students) {
    for (const auto& id : student["ids"].items()) {
      if (std::ranges::count(heading, id.key()) == 0) heading.push_back(id.key());
    }
  }
  const std::vector<std::string> ids(heading.begin() + 1, heading.end());
  heading.emplace_back("Section");
  std::map<std::pair<Id, Id>, Json> marks;
  std::set<Id> marked_lessons;
  std::set<Id> marked_students;
  for (const Json& row : store_.rows("SELECT * FROM marks WHERE student != 0")) {
    marks[{row["student"], row["activity"]}] = row;
    marked_lessons.insert(row["activity"].get<Id>());
    marked_students.insert(row["student"].get<Id>());
  }
  std::vector<const Activity*> lessons = activities_.all();
  std::erase_if(lessons, [&](const Activity* one) {
    return one->kind != activity_kind::kLesson ||
           (one->hidden && !marked_lessons.contains(one->id));
  });
  for (const Activity* lesson : lessons) {
    for (const std::string column : {" handed in", " best run"}) {
      heading.insert(heading.end(), {lesson->name + column, lesson->name + column + " out of"});
    }
  }
  Table table{heading};
  for (const Json& student : students) {
    if (student["removed"] == true && !marked_students.contains(student["id"])) continue;
    std::vector<std::string>& row = table.emplace_back();
    row.push_back(student[student["ids"].empty() ? "label" : "name"]);
    for (const std::string& id : ids) row.push_back(student["ids"].value(id, ""));
    row.push_back(student["section"]);
    for (const Activity* lesson : lessons) {
      Json& mark = marks[{student["id"], lesson->id}];
      for (const char* column : {"handed_in", "handed_in_out_of", "best", "best_out_of"}) {
        row.push_back(mark_text(mark[column]));
      }
    }
  }
  return csv_of(table);
}

}  // namespace hamlet::classroom
