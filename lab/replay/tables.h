#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/record/header.h"
#include "engine/session/frame.h"

namespace hamlet::lab {

/// A value, or nothing, for each column.
using Row = std::vector<std::optional<Value>>;
using RowSink = std::function<void(const Row&)>;

/// Turns frames into tidy rows: one observation a row, and one type a column.
class Table : public FrameSink {
 public:
  /// Gives the rows that still waited for later frames.
  virtual void finish() {}
};

struct TableKind {
  std::string name;
  std::vector<std::string> columns;
  std::unique_ptr<Table> (*make)(const RecordingHeader& header, RowSink sink);
};

/// docs/reference/export.md describes each.
const std::vector<TableKind>& table_kinds();

}  // namespace hamlet::lab
