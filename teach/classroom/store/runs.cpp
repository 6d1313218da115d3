#include "teach/classroom/store/runs.h"

#include <fmt/core.h>

#include "base/log.h"
#include "hamlet/proto/input_error.h"

namespace hamlet::classroom {

Id Runs::open(const NewRun& run) {
  constexpr std::int64_t kDay = 24 * 3600;
  if (store_.row("SELECT count(*) AS n FROM runs WHERE student = ? AND started > ?", run.student,
                 now() - kDay)["n"] >= kMostADay) {
    throw InputError(
        fmt::format("you have had {} runs in 24 hours, which is the limit", kMostADay));
  }
  return store_.insert(
      "INSERT INTO runs (student, activity, kind, started, seed, rival, language, code) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
      run.student, run.activity, run.kind, now(), run.seed, run.rival, run.language, run.code);
}

void Runs::finish(Id id, const Json& result) {
  try {
    const Json run = find(id);
    if (run.is_null()) return;
    const std::string failure = result.value("failure", "");
    if (failure.empty()) {
      failures_.erase(run["activity"]);
    } else {
      failures_[run["activity"]] = fmt::format("run {} could not be played: {}", id, failure);
    }
    // A hand-in that was in time must not be lost to a fault of the server's.
    if (!failure.empty() && run["kind"] == run_kind::kHandIn) throw StoreError(failure);
    if (!failure.empty()) log::error("run {} could not be played: {}", id, failure);
    const bool is_marked = result.contains("score");
    store_.transaction([&] {
      store_.rows("UPDATE runs SET is_done = 1, score = ?, remark = ?, result = ? WHERE id = ?",
                  is_marked ? result["score"] : Json(),
                  failure.empty() ? result.value("remark", "") : "it could not be played", result,
                  id);
      if (is_marked) count_mark(run, result);
    });
    retries_.erase(id);
    if (is_marked) sheets_.write(*activities_.find(run["activity"]));
  } catch (const StoreError& error) {
    schedule_retry(id, error.what());
  }
  wake_waiters(id);
}

/// A teacher may change a lesson's total. So a mark keeps its own, and the best is the best share.
void Runs::count_mark(const Json& run, const Json& result) {
  store_.rows(
      "INSERT INTO marks (student, activity, runs, last, best, best_out_of, last_run, stuck_on, "
      "changed) VALUES (?1, ?2, 1, ?3, ?3, ?4, ?5, ?6, ?7) "
      "ON CONFLICT DO UPDATE SET runs = runs + 1, last = ?3, last_run = ?5, stuck_on = ?6, "
      "changed = ?7, best = iif(?3 * best_out_of >= best * ?4, ?3, best), "
      "best_out_of = iif(?3 * best_out_of >= best * ?4, ?4, best_out_of), "
      "runs_since_best = iif(?3 * best_out_of > best * ?4, 0, runs_since_best + 1)",
      run["student"], run["activity"], result["score"], result["points"], run["id"],
      result["remark"], now());
  if (run["kind"] != run_kind::kHandIn) return;
  store_.rows(
      "UPDATE marks SET handed_in = ?3, handed_in_out_of = ?4 WHERE student = ?1 AND activity = ?2 "
      "AND (handed_in IS NULL OR ?3 * handed_in_out_of >= handed_in * ?4)",
      run["student"], run["activity"], result["score"], result["points"]);
}

void Runs::discard(Id run) {
  try {
    if (!store_.rows("DELETE FROM runs WHERE id = ? AND NOT is_done RETURNING id", run).empty()) {
      retries_.erase(run);
      std::error_code ignored;
      fs::remove_all(folder_ / folder_of(run), ignored);
    }
  } catch (const StoreError& error) {
    schedule_retry(run, error.what());
  }
  wake_waiters(run);
}

void Runs::schedule_retry(Id run, const std::string& why) {
  log::error("run {} has no mark yet: {}", run, why);
  PendingRetry& retry = retries_[run];
  retry = {why, 2 * retry.wait, now() + retry.wait};
}

std::vector<Id> Runs::take_due_retries() {
  std::vector<Id> due;
  for (auto& [run, retry] : retries_) {
    if (retry.why.empty() || retry.retry_at > now()) continue;
    retry.why.clear();
    due.push_back(run);
  }
  return due;
}

void Runs::when_over(Id run, std::function<void()> work) {
  constexpr std::size_t kMostWaiters = 8;
  if (!why_unstored(run).empty() ||
      store_.row("SELECT 1 FROM runs WHERE id = ? AND NOT is_done", run).is_null()) {
    return work();
  }
  auto& waiters = waiters_[run];
  waiters.push_back(std::move(work));
  if (waiters.size() <= kMostWaiters) return;
  const std::function<void()> oldest = std::move(waiters.front());
  waiters.erase(waiters.begin());
  oldest();
}

void Runs::wake_waiters(Id run) {
  const auto waiters = waiters_.extract(run);
  if (waiters.empty()) return;
  for (const auto& work : waiters.mapped()) work();
}

}  // namespace hamlet::classroom
