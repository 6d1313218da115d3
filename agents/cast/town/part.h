#pragma once

#include <memory>

#include "agents/cast/town/rules.h"
#include "hamlet/agents/cast/character.h"

namespace hamlet::cast {

/// All that a Character is made from.
struct Part {
  std::shared_ptr<const Rules> rules;
  const Role* role = nullptr;                   ///< One of the rules' own.
  std::shared_ptr<affect::AffectModel> affect;  ///< Null for the world's model.
  bool feels = true;                            ///< If not, its emotions go unreported.
};

/// Reads the world's files. Throws InputError.
Part read_part(const CharacterOptions& options);

}  // namespace hamlet::cast
