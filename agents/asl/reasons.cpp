#include "agents/asl/reasons.h"

#include <fmt/core.h>

#include "agents/asl/mirror.h"

namespace hamlet::asl {
namespace {

constexpr std::size_t kMostBytesEach = 80;

std::string brief(const bdi::Term& literal, std::string_view prefix = {}) {
  return clipped(std::string(prefix) + to_string(literal.with_annotations({})), kMostBytesEach);
}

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
    text += (i == 0 ? "" : " > ") + brief(literal, sign);
  }
  if (step.context) text += " : " + clipped(to_string(step.context), kMostBytesEach);
  const std::string file = step.file.substr(step.file.rfind('/') + 1);
  text += fmt::format(", at {}:{}", clipped(file, kMostBytesEach), step.line);
  if (step.origin.belief) text += ", believing " + brief(step.origin.belief);
  return "the plan for " + text;
}

bdi::Term news_name(const Heard& heard) {
  return bdi::Term::make("message", {bdi::Term::number(heard.id)});
}

bdi::Term news_name(const Event& event) {
  return bdi::Term::make("event", {bdi::Term::string(event.kind), bdi::Term::string(event.actor)});
}

Attributes grounds_of(const bdi::Origin& origin) {
  const bdi::Term& news = origin.news;
  const Tick tick = origin.time / kTickMilliseconds;
  if (news.is("message", 1)) return {{ground::kMessage, static_cast<MessageId>(news[0].value())}};
  if (news.is("event", 2)) {
    return {{ground::kEvent, std::string(news[0].text())},
            {ground::kBy, std::string(news[1].text())},
            {ground::kTick, tick}};
  }
  if (!news) return {};
  return {{ground::kSeen, brief(news[0], news.is("ended", 1) ? "the end of " : "")},
          {ground::kTick, tick}};
}

}  // namespace hamlet::asl
