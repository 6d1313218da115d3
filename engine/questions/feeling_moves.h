#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/questions/cause_index.h"

namespace hamlet {

/// A change in a reported feeling, from one report to the next.
struct FeelingMove {
  Tick tick = 0;
  double from = 0;
  double to = 0;
  double lasting = 0;  ///< The part of it that no later change has undone.
  /// The strongest appraisal about the other, in that time and in that direction. May be null.
  const CauseIndex::At<Appraisal>* appraisal = nullptr;
  bool is_first_report = false;  ///< Then `from` is not known, and counts as 0.
};

struct FeelingHistory {
  bool falls = false;
  std::vector<FeelingMove> moves;  ///< The most lasting first.
};

/// The falls, or the rises, that left the feeling for `other` where it was when something was
/// decided in that tick. Without `falls`, the feeling's sign says which. `level` is where it
/// was, if the mind said so.
FeelingHistory lasting_moves(const CauseIndex::Life& life, const std::string& other, Tick tick,
                             std::optional<bool> falls, std::optional<double> level);

}  // namespace hamlet
