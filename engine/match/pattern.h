#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/match/moment.h"

namespace hamlet {

/// A pattern as a lesson or a command line writes it; see docs/reference/questions.md. An empty
/// field matches anything.
struct Pattern {
  static constexpr std::size_t kMostBytes = 4096;

  std::string kind;
  std::string by;
  std::string to;
  std::string text;
  std::string in;
  double nearer = 0;            ///< In cells; 0 is no bound.
  double farther = 0;           ///< In cells.
  double from = 0;              ///< In seconds.
  std::optional<double> above;  ///< Of a feeling.
  std::optional<double> below;

  MomentPattern compiled() const;
  /// With `$by` and `$to` standing for those of an earlier moment.
  Pattern following(const Moment& earlier) const;
};

/// Reads such as "action by=Anne text=SLAP". Throws InputError.
Pattern parse_pattern(std::string_view text);

}  // namespace hamlet
