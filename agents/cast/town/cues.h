#pragma once

#include <string>
#include <variant>

#include "agents/cast/town/rules.h"
#include "hamlet/proto/attributes.h"

// What the cast make of a director's or a viewer's cues; see docs/reference/director.md.
namespace hamlet::cast {

struct SetFeeling {
  std::string towards;
  double value = 0;
};

struct SetAffect {
  Attributes settings;
};

struct Appraise {
  EventId event = 0;
  std::string cause;
  std::string target;
};

struct SayLine {
  std::string text;
};

/// The two have just done it, so neither proposes it again for a while.
struct JustDid {
  std::string with;
  const ProposalRule* proposal = nullptr;
};

using Instruction = std::variant<Appointment, SetFeeling, SetAffect, Appraise, SayLine, JustDid>;

/// Throws InputError with each fault.
Instruction understand(const std::string& cue, const Attributes& attributes, const Rules& rules);

/// Throws InputError if the model does not take a setting; those before it have then been made.
void apply(const SetAffect& change, affect::AffectModel& model);

}  // namespace hamlet::cast
