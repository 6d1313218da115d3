#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hamlet/proto/attributes.h"

namespace hamlet::lab {

struct Column {
  enum Type { kInteger, kNumber, kFlag, kText, kJson };

  std::string name;
  Type type = kText;
  bool is_required = false;  ///< It has a value in every row.
};

using Columns = std::vector<Column>;
/// A value, or nothing, for each column.
using Row = std::vector<std::optional<Value>>;
using RowSink = std::function<void(const Row&)>;

/// Writes tables in one format. Its methods and sinks throw std::runtime_error.
class TableWriter {
 public:
  virtual ~TableWriter() = default;

  /// The sink may be used until finish().
  virtual RowSink begin(const std::string& name, const Columns& columns) = 0;
  virtual void finish() {}
};

// These two hold one table.
std::unique_ptr<TableWriter> csv_writer(std::FILE* out);
std::unique_ptr<TableWriter> json_lines_writer(std::FILE* out);

/// The file appears at finish(). With no path, the database goes to standard output. Throws
/// InputError if a file is there that is not an earlier export, as it was written.
std::unique_ptr<TableWriter> sqlite_writer(const std::string& path);

}  // namespace hamlet::lab
