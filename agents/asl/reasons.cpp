#include "agents/asl/reasons.h"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "agents/asl/mirror.h"

namespace hamlet::asl {
namespace {

constexpr std::size_t kMostBytesEach = 80;

}  // namespace

std::string describe_step(const bdi::StepView& step) {
  constexpr std::size_t kMostGoalsNamed = 4;
  std::string text;
  // A deep intention names its top-level goal and its innermost ones.
  const std::size_t count = step.goals.size();
  for (std::size_t i = 0; i < count; ++i) {
    if (i == 1 && count > kMostGoalsNamed) {
      text += " > …";
      i = count - kMostGoalsNamed + 1;
    }
    const auto& [sign, literal] = step.goals[i];
    text += (i == 0 ? "" : " > ") +
            clipped(std::string(sign) + to_string(literal.with_annotations({})), kMostBytesEach);
  }
  if (step.context) text += " : " + clipped(to_string(step.context), kMostBytesEach);
  const std::string file = step.file.substr(step.file.rfind('/') + 1);
  return fmt::format("the plan for {}, at {}:{}", text, clipped(file, kMostBytesEach), step.line);
}

void News::add(const bdi::Term& literal, Tick tick, Attributes grounds) {
  if (entries_.size() == kMostKept) entries_.pop_front();
  entries_.push_back(
      {literal.is_literal() ? literal.with_annotations({}) : literal, tick, std::move(grounds)});
}

Attributes News::grounds_of(const bdi::StepView& step) const {
  if (step.goals.empty()) return {};
  const bdi::Term trigger = step.goals[0].literal.with_annotations({});
  const Tick began = step.since / kTickMilliseconds;
  for (const Entry& entry : entries_ | std::views::reverse) {
    if (entry.tick < began) break;
    if (entry.tick == began && entry.literal == trigger) return entry.grounds;
  }
  const bdi::Term percept = bdi::Term::make("source", {bdi::Term::atom("percept")});
  const auto& [sign, literal] = step.goals[0];
  if (!literal.annotations() || std::ranges::count(literal.annotations().items(), percept) == 0)
    return {};
  return {{ground::kSeen,
           clipped((sign == "-" ? "the end of " : "") + to_string(trigger), kMostBytesEach)},
          {ground::kTick, began}};
}

}  // namespace hamlet::asl
