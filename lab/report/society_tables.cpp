#include "lab/report/tables.h"

namespace hamlet::report {
namespace {

Table cluster_curves_of(const analysis::Survey& survey, const RunNaming& naming) {
  Table table{"clusters_over_time", {"figure", "setting", "time", "runs", "mean", "low", "high"}};
  for (const auto& [topic, figure, by_setting] : survey.cluster_curves.entries()) {
    for (const auto& [setting, curve] : by_setting) {
      for (const auto& [tick, values] : curve) {
        table.rows.push_back(
            Row{figure, naming.combination(setting).label, seconds_of(tick), values.count()} +
            row_of(values.mean()));
      }
    }
  }
  return table;
}

void add_members(const analysis::Clustering& clustering, const analysis::Period& period,
                 const Row& run, Table& table) {
  for (const auto& [who, cluster, shares] : period.members) {
    for (std::size_t i = 0; i < shares.size(); ++i) {
      if (shares[i] == 0) continue;
      table.rows.push_back(run + Row{seconds_of(period.from), seconds_of(period.to), who,
                                     cluster + 1, period.kinds[cluster], clustering.deeds[i],
                                     100 * shares[i]});
    }
  }
}

}  // namespace

std::vector<Table> society_tables(const analysis::Survey& survey, const RunNaming& naming) {
  Table members{"cluster_members",
                {"setting", "seed", "from", "to", "who", "cluster", "kind", "deed", "percent"}};
  Table ties{"ties", {"setting", "seed", "tie", "who", "whom", "way", "time", "example"}};
  for (const auto& [setting, detail] : survey.details) {
    if (!detail.sample) continue;
    const analysis::SocietySample& sample = *detail.sample;
    const Row run{naming.combination(setting).label, naming.seed_of(sample.run)};
    for (const analysis::Period& period : sample.periods) {
      add_members(survey.spec.clustering, period, run, members);
    }
    for (std::size_t i = 0; i < sample.ties.size(); ++i) {
      const analysis::TieRule& rule = survey.spec.ties[i];
      for (const auto& [who, whom, since] : sample.ties[i]) {
        ties.rows.push_back(run + Row{rule.name, who, whom, rule.mutual ? "both" : "one",
                                      seconds_of(since), naming.replay(sample.run, since, who)});
      }
    }
  }
  return {cluster_curves_of(survey, naming), std::move(members), std::move(ties)};
}

}  // namespace hamlet::report
