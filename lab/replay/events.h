#pragma once

#include <functional>
#include <string>
#include <vector>

#include "hamlet/lab/run/json.h"
#include "hamlet/server/session/roll.h"

/// A frame as rows of JSON: what `export` prints, and how a difference is shown.
namespace hamlet::lab {

/// The command as the native text protocol writes it.
std::string command_text(const Command& command);

/// As JSON writes it.
std::string value_text(const Value& value);

/// The roll must have been updated with the frame. docs/export.md lists the rows.
void for_each_event(const Frame& frame, const Roll& roll, const std::function<void(Json&)>& take);

/// The rows that one frame has and another lacks, and the other way round, a line each.
struct RowDifference {
  std::vector<std::string> only_first;
  std::vector<std::string> only_second;

  bool empty() const { return only_first.empty() && only_second.empty(); }
};

RowDifference compare_events(const Frame& first, const Roll& first_roll, const Frame& second,
                             const Roll& second_roll);

}  // namespace hamlet::lab
