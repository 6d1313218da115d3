#include "agents/asl/mirror.h"

#include <algorithm>

#include <fmt/core.h>

#include "hamlet/proto/text.h"
#include "proto/limits.h"

namespace hamlet::asl {
namespace {

using Notes = std::map<std::string, std::string>;

// Together these keep a report well under its limit.
constexpr std::size_t kMostNames = 48;
constexpr std::size_t kMostBeliefBytes = 400;
constexpr std::size_t kMostIntentions = 8;
constexpr std::size_t kMostGoals = 9;
constexpr std::size_t kMostGoalBytes = 120;

void add_beliefs(const bdi::Agent& agent, Notes& notes) {
  for (const bdi::Term& belief : agent.beliefs()) {
    std::string name(belief.text().substr(0, limits::kNameBytes));
    std::ranges::replace_if(name, [](char c) { return c <= '.' || !is_name_character(c); }, '_');
    name = "beliefs." + (name.empty() ? "_" : name);
    if (notes.size() >= kMostNames && !notes.contains(name)) continue;
    std::string& text = notes[name];
    if (text.size() > kMostBeliefBytes) continue;
    text += (text.empty() ? "" : ", ") + to_string(belief.with_annotations({}));
  }
  for (auto& [name, text] : notes) text = clipped(text, kMostBeliefBytes);
}

void add_intentions(const bdi::Agent& agent, Notes& notes) {
  std::vector<bdi::IntentionView> views = agent.intentions();
  views.resize(std::min(views.size(), kMostIntentions));
  for (std::size_t i = 0; i < views.size(); ++i) {
    const bdi::IntentionView& view = views[i];
    const std::string branch = fmt::format("intentions.{}.", i + 1);
    // A deep one shows its top-level goal and its innermost ones.
    const std::size_t skipped = view.goals.size() - std::min(view.goals.size(), kMostGoals);
    for (std::size_t depth = 0; depth + skipped < view.goals.size(); ++depth) {
      const auto& [sign, literal] = view.goals[depth == 0 ? 0 : depth + skipped];
      notes[branch + (depth == 0 ? "goal" : fmt::format("subgoals.{}", depth))] =
          clipped(std::string(sign) + to_string(literal.with_annotations({})), kMostGoalBytes);
    }
    notes[branch + "state"] = view.utility
                                  ? fmt::format("{}, utility {:.2f}", view.state, *view.utility)
                                  : std::string(view.state);
  }
}

}  // namespace

std::string clipped(std::string text, std::size_t most) {
  text = printable(text);
  if (text.size() <= most) return text;
  do {
    text.resize(most--);
  } while (!is_valid_utf8(text));
  return text + "…";
}

void Mirror::reflect(const bdi::Agent& agent, Reporter& reporter) {
  Notes notes;
  add_beliefs(agent, notes);
  add_intentions(agent, notes);
  for (const auto& [name, text] : shown_) {
    if (!notes.contains(name)) reporter.note(name, std::string());
  }
  for (const auto& [name, text] : notes) {
    const auto before = shown_.find(name);
    if (before == shown_.end() || before->second != text) reporter.note(name, text);
  }
  shown_ = std::move(notes);
}

}  // namespace hamlet::asl
