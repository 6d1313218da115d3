#pragma once

#include <deque>
#include <string>

#include "hamlet/agents/bdi/agent.h"
#include "hamlet/client/turn.h"

namespace hamlet::asl {

/// Such as "+did(bob,slap,ann) > +!flee : afraid, at hero.asl:12".
std::string describe_step(const bdi::StepView& step);

/// The latest events and messages that an agent was given, to tell which began an intention.
class News {
 public:
  void add(const bdi::Term& literal, Tick tick, Attributes grounds);
  /// What began the step's intention: one of them, or a change of percept. Else it is empty.
  Attributes grounds_of(const bdi::StepView& step) const;

 private:
  static constexpr std::size_t kMostKept = 256;

  struct Entry {
    bdi::Term literal;
    Tick tick = 0;
    Attributes grounds;
  };

  std::deque<Entry> entries_;
};

}  // namespace hamlet::asl
