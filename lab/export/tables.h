#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "engine/record/header.h"
#include "engine/session/frame.h"
#include "lab/export/table_writer.h"
#include "lab/run/json.h"

namespace hamlet::lab {

/// Turns one run's frames into tidy rows: one observation a row, and one type a column.
class TableBuilder : public FrameSink {
 public:
  /// Gives the rows that still waited for later frames.
  virtual void finish() {}
};

struct TableKind {
  std::string name;
  Columns columns;
  std::unique_ptr<TableBuilder> (*make)(const RecordingHeader& header, RowSink sink);
};

/// docs/reference/export.md describes each. The first is `events`.
const std::vector<TableKind>& table_kinds();

/// The table `events` as JSON Lines has it: each row with only the members of its type.
std::unique_ptr<TableBuilder> make_event_objects(std::function<void(Json&)> take);

}  // namespace hamlet::lab
