#pragma once

#include <map>
#include <string>

#include "base/output/ownership.h"
#include "teach/classroom/store/activities.h"
#include "teach/classroom/store/students.h"

namespace hamlet::classroom {

/// The marks, as tables for a spreadsheet.
class MarkSheets {
 public:
  MarkSheets(Database& store, Students& students, const Activities& activities,
             const fs::path& folder);

  /// Brings `marks-LESSON.csv` up to date, if the lesson has marks. The store has them all, so a
  /// failure is only logged.
  void write(const Activity& lesson);
  void write_all();
  /// Every student and every lesson, with the class list's own ids.
  std::string gradebook();

 private:
  using Table = std::vector<std::vector<std::string>>;

  Table table_of(const Activity& lesson);
  bool may_replace(const std::string& name, const Table& table);

  Database& store_;
  Students& students_;
  const Activities& activities_;
  fs::path folder_;
  OwnedFiles files_;
  std::map<Id, std::string> written_;  ///< By lesson, the file's name.
};

}  // namespace hamlet::classroom
