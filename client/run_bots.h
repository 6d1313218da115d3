#pragma once

#include <span>
#include <string>

#include "hamlet/client/hamlet.h"

namespace hamlet {

struct NamedBot {
  std::string name;  ///< In place of RunOptions::name.
  Bot* bot = nullptr;
};

/// As run_bot, for one or more bots, with a connection each and all on the calling thread. Returns
/// the reason of the last farewell.
std::string run_bots(std::span<const NamedBot> bots, const RunOptions& options);

}  // namespace hamlet
