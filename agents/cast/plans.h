#pragma once

#include <vector>

#include "agents/asl/bot.h"
#include "agents/cast/town/self.h"
#include "hamlet/agents/cast/character.h"

namespace hamlet::cast {

/// A character's AgentSpeak agent, which also knows the character's state and feelings.
class Plans final : public asl::AslBot {
 public:
  Plans(Character& character, Self& self);

 private:
  void sense(std::vector<bdi::Term>& percepts) override;

  Character& character_;
};

}  // namespace hamlet::cast
