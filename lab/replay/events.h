#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/session/seat_names.h"
#include "lab/run/json.h"

/// A frame as rows of JSON: what `export` prints, and how a difference is shown.
namespace hamlet::lab {

/// The command as the native text protocol writes it.
std::string command_text(const Command& command);

/// As JSON writes it.
std::string value_text(const Value& value);

/// The seat_names must have been updated with the frame. docs/reference/export.md lists the rows.
void for_each_event(const Frame& frame, const SeatNames& seat_names,
                    const std::function<void(Json&)>& take);

/// The rows that one frame has and another lacks, and the other way round, a line each.
struct RowDifference {
  std::vector<std::string> only_first;
  std::vector<std::string> only_second;

  bool empty() const { return only_first.empty() && only_second.empty(); }
};

RowDifference compare_events(const Frame& first, const SeatNames& first_names, const Frame& second,
                             const SeatNames& second_names);

}  // namespace hamlet::lab
