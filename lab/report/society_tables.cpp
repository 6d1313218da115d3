#include "lab/report/tables.h"

namespace hamlet::report {
namespace {

Table cluster_courses_of(const analysis::Survey& survey, const Catalogue& catalogue) {
  Table table{"clusters_over_time", {"figure", "setting", "time", "runs", "mean", "low", "high"}};
  for (const auto& [topic, figure, by_setting] : survey.cluster_courses.entries()) {
    for (const auto& [setting, course] : by_setting) {
      for (const auto& [tick, values] : course) {
        table.rows.push_back(
            Row{figure, catalogue.combination(setting).label, seconds_of(tick), values.count()} +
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

std::vector<Table> society_tables(const analysis::Survey& survey, const Catalogue& catalogue) {
  Table members{"cluster_members",
                {"setting", "seed", "from", "to", "who", "cluster", "kind", "deed", "percent"}};
  Table ties{"ties", {"setting", "seed", "tie", "who", "whom", "way", "time", "example"}};
  for (const auto& [setting, detail] : survey.details) {
    if (!detail.specimen) continue;
    const analysis::Specimen& specimen = *detail.specimen;
    const Row run{catalogue.combination(setting).label, catalogue.seed_of(specimen.run)};
    for (const analysis::Period& period : specimen.periods) {
      add_members(survey.spec.clustering, period, run, members);
    }
    for (std::size_t i = 0; i < specimen.ties.size(); ++i) {
      const analysis::TieRule& rule = survey.spec.ties[i];
      for (const auto& [who, whom, since] : specimen.ties[i]) {
        ties.rows.push_back(run + Row{rule.name, who, whom, rule.mutual ? "both" : "one",
                                      seconds_of(since),
                                      catalogue.replay(specimen.run, since, who)});
      }
    }
  }
  return {cluster_courses_of(survey, catalogue), std::move(members), std::move(ties)};
}

}  // namespace hamlet::report
