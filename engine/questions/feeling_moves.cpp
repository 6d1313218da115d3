#include "engine/questions/feeling_moves.h"

#include <array>
#include <cmath>

#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

constexpr std::array<std::string_view, 12> kUnpleasantEmotions{
    "anger", "disappointment", "disliking", "distress", "fear",       "fears_confirmed",
    "hate",  "pity",           "remorse",   "reproach", "resentment", "shame"};
/// Levels are reported once a second, and so up to this long after what moved them.
constexpr Tick kReportDelay = kTicksPerSecond;

/// Its pleasant emotions less its unpleasant ones.
double valence_of(const Appraisal& appraisal) {
  double sum = 0;
  for (const auto& [name, value] : appraisal.emotions) {
    const double intensity = std::holds_alternative<double>(value) ? std::get<double>(value) : 1;
    sum += std::ranges::count(kUnpleasantEmotions, name) > 0 ? -intensity : intensity;
  }
  return sum;
}

bool is_about(const Appraisal& appraisal, const std::string& other) {
  const std::string_view towards = text_attribute(appraisal.variables, "towards");
  return equals_any_case(towards.empty() ? appraisal.cause : towards, other);
}

/// In the tick of a decision, an appraisal may as well be of the deed, and so come after it.
bool precedes_decision(const CauseIndex::At<Appraisal>& felt, Tick decided) {
  const Attributes& grounds = felt.value.grounds;
  return felt.tick < decided || (felt.tick == decided && !grounds.empty() &&
                                 text_attribute(grounds, ground::kDid).empty());
}

}  // namespace

FeelingHistory lasting_moves(const CauseIndex::Life& life, const std::string& other, Tick tick,
                             std::optional<bool> falls, std::optional<double> level) {
  const auto found = life.feelings.find(lower(other));
  if (found == life.feelings.end()) return {};
  const auto known = between(found->second, 0, tick);
  FeelingHistory history{
      falls.value_or(level.value_or(known.empty() ? 0 : known.back().value) < 0)};
  const double sign = history.falls ? -1 : 1;
  const auto strongest = [&](Tick after, Tick last) {
    const CauseIndex::At<Appraisal>* best = nullptr;
    for (const auto& felt : between(life.appraisals, after + 1, last)) {
      const double force = sign * valence_of(felt.value);
      if (force < 0 || !is_about(felt.value, other) || !precedes_decision(felt, tick)) continue;
      if (best == nullptr || force >= sign * valence_of(best->value)) best = &felt;
    }
    return best;
  };
  const auto near = between(found->second, 0, tick + kReportDelay);
  std::vector reports(known.begin(), known.end());
  if (level) {
    // A report of that very tick may hold the effect of the deed.
    if (!reports.empty() && reports.back().tick == tick) reports.pop_back();
    reports.push_back({tick, *level});
  } else if (known.size() < near.size() &&
             strongest(known.empty() ? 0 : known.back().tick, tick) != nullptr) {
    // The next report holds the effect of something that came before the decision.
    reports.push_back(near[known.size()]);
  }

  double undone_above = HUGE_VAL;
  for (std::size_t count = reports.size(); count-- > 0;) {
    const auto [now, value] = reports[count];
    const CauseIndex::At<double> earlier =
        count > 0 ? reports[count - 1] : CauseIndex::At<double>{0, 0};
    undone_above = std::min(undone_above, sign * value);
    const double lasting = undone_above - sign * earlier.value;
    if (lasting <= 0) continue;
    // What a mind reports as it joins is what it brought with it.
    const bool is_brought = count == 0 && now < life.joined + kReportDelay;
    history.moves.push_back({now, earlier.value, value, lasting,
                             is_brought ? nullptr : strongest(earlier.tick, now), count == 0});
  }
  std::ranges::stable_sort(history.moves, std::greater(), &FeelingMove::lasting);
  return history;
}

}  // namespace hamlet
