#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "hamlet/agents/affect/simplex.h"

namespace hamlet::cli {

inline constexpr std::int64_t kMaxAffectSteps = 100'000'000;
inline constexpr std::size_t kMaxAffectInputBytes = std::size_t{16} << 20U;

struct AffectInput {
  std::size_t line = 0;
  std::int64_t step = 0;
  affect::Eec eec;
  std::string elicitor;
  // For SIMPLEX, in a row that names a goal or an event.
  std::string event;
  affect::Consequence consequence;
  bool is_deed = false;
};

struct AffectInputs {
  std::vector<AffectInput> rows;  ///< By step, and within a step as the file has them.
  std::vector<std::string> ignored_columns;
};

/// Reads the CSV file that `hamlet affect` takes. Throws InputError with the file, line and column.
AffectInputs read_affect_inputs(const std::string& path);

}  // namespace hamlet::cli
