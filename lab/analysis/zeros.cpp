#include "lab/analysis/zeros.h"

namespace hamlet::analysis {

void UnreportedZeros::add(const lab::RunRecord& record) {
  totals_.add(record.figures);
  for (const auto& [name, value] : record.figures.values) {
    const std::size_t at = name.find(kFeelingInfix);
    if (at == std::string::npos || feelings_.size() == lab::Figures::kMost) continue;
    feelings_.emplace(name.substr(0, at), name.substr(at + kFeelingInfix.size()));
  }
}

void UnreportedZeros::fill_in(lab::RunRecord& record) const {
  if (record.figures.values.size() >= lab::Figures::kMost) return;
  totals_.fill_in(record.figures, record.summary);
  const auto& agents = record.summary.agents;
  for (const auto& [who, whom] : feelings_) {
    if (!agents.contains(who) || !agents.contains(whom)) continue;
    record.figures.values.try_emplace(std::string(who).append(kFeelingInfix).append(whom), 0);
  }
}

void UnreportedZeros::fill_in(RunHistory& history, const Summary& summary) const {
  for (Life& life : history.lives) {
    for (auto known = feelings_.lower_bound({life.name, ""});
         known != feelings_.end() && known->first == life.name; ++known) {
      if (!summary.agents.contains(known->second)) continue;
      life.levels[std::string(level_group::kFeeling)].try_emplace(known->second,
                                                                  LevelCurve{{{0, 0}}});
    }
  }
}

}  // namespace hamlet::analysis
