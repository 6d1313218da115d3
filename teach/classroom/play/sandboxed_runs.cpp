#include "teach/classroom/play/sandboxed_runs.h"

#include <algorithm>

#include <fmt/core.h>

#include "hamlet/proto/input_error.h"

namespace hamlet::classroom {
namespace {

/// Such as "won, 12 to 7".
std::string outcome_for(const Json& teams, std::size_t own) {
  if (teams[own]["forfeit"] == true) return "forfeited";
  std::optional<std::int64_t> best_rival;
  for (std::size_t i = 0; i < teams.size(); ++i) {
    if (i == own || teams[i]["forfeit"] == true) continue;
    best_rival = std::max(best_rival.value_or(INT64_MIN), teams[i]["points"].get<std::int64_t>());
  }
  if (!best_rival) return "won by forfeit";
  const std::int64_t points = teams[own]["points"];
  const char* const verb = points == *best_rival ? "drew" : (points > *best_rival ? "won" : "lost");
  return fmt::format("{}, {} to {}", verb, points, *best_rival);
}

}  // namespace

SandboxedRuns::SandboxedRuns(Database& store, const Activities& activities, Runs& runs,
                             JobQueue& jobs)
    : store_(store), activities_(activities), runs_(runs), jobs_(jobs) {
  for (const Json& run : store_.rows("SELECT id FROM runs WHERE NOT is_done")) queue(run["id"]);
}

void SandboxedRuns::retry_lost_runs() {
  for (const Id run : runs_.take_due_retries()) queue(run);
}

Id SandboxedRuns::start(const NewRun& run) {
  if (run.kind == run_kind::kHandIn) {
    const Json open =
        store_.rows("SELECT id FROM runs WHERE NOT is_done AND student = ? AND kind = ?",
                    run.student, run.kind);
    const auto waits = [&](const Json& other) { return place_of(other["id"]).has_value(); };
    if (std::cmp_greater_equal(std::count_if(open.begin(), open.end(), waits),
                               kMostWaitingHandIns)) {
      throw InputError(fmt::format("{} of your hand-ins are being marked; wait for one of them",
                                   kMostWaitingHandIns));
    }
  } else {
    stop_practice(run.student);
  }
  const Id id = runs_.open(run);
  queue(id);
  return id;
}

void SandboxedRuns::stop(Id run) {
  jobs_.cancel(Runs::folder_of(run));
  runs_.discard(run);
}

void SandboxedRuns::stop_practice(Id student) {
  for (const Json& run :
       store_.rows("SELECT id FROM runs WHERE NOT is_done AND student = ? AND kind IN (?, ?)",
                   student, run_kind::kPractice, run_kind::kChallenge)) {
    stop(run["id"]);
  }
}

void SandboxedRuns::queue(Id id) {
  const Json run = runs_.find(id);
  // Its bot is not here to play again.
  if (run["kind"] == run_kind::kOwnMachine) return runs_.discard(id);
  const Activity& activity = *activities_.find(run["activity"]);
  const Json bot{{"slot", "student-" + run["student"].dump()},
                 {"language", run["language"]},
                 {"code", run["code"]}};
  Job job{Runs::folder_of(id),
          run["student"],
          {{"source", activity.source}, {"out", Runs::folder_of(id)}}};
  if (run["kind"] != run_kind::kChallenge) {
    job.order.update({{"kind", "lesson"},
                      {"bots", Json::array({bot})},
                      {"seeds", run["kind"] == run_kind::kHandIn ? Json(activity.seeds)
                                                                 : Json::array({run["seed"]})}});
    job.on_result = [this, id](const Json& result) { runs_.finish(id, result); };
    return jobs_.add(std::move(job));
  }
  // The seed chooses the side, so that a bot that can play only one is found out.
  const std::size_t teams = std::max<std::size_t>(activity.teams.size(), 1);
  const std::size_t own = run["seed"].get<std::size_t>() % teams;
  const std::string rival = run["rival"];
  Json bots = Json::array();
  for (std::size_t team = 0; team < teams; ++team) {
    bots.push_back(team == own || rival.empty() ? bot : Json{{"reference", rival}});
  }
  job.order.update({{"kind", "match"}, {"bots", bots}, {"seed", run["seed"]}});
  job.on_result = [this, id, own, rival](Json result) {
    if (result.contains("teams")) {
      for (Json& team : result["teams"]) team["player"] = rival.empty() ? "its copy" : rival;
      result["teams"][own].update({{"player", "your bot"}, {"is_own", true}});
      result["remark"] = outcome_for(result["teams"], own);
    }
    runs_.finish(id, result);
  };
  jobs_.add(std::move(job));
}

}  // namespace hamlet::classroom
