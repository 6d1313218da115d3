#pragma once

#include <string>
#include <vector>

#include "lab/questions/continuations.h"
#include "lab/questions/whatif.h"

namespace hamlet::lab {

/// What can be tried before a match, and on which terms.
struct WhatIfScope {
  ContinuationTerms terms;
  std::vector<Change> changes;
  std::vector<std::string> notes;  ///< What is left out, and why.
};

/// Throws InputError if no tick before the match can be played again.
WhatIfScope scope_of(const WhatIfQuestion& question, const Moment& match,
                     Interruption& interruption);

}  // namespace hamlet::lab
