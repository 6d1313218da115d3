#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "teach/classroom/store/mark_sheets.h"

namespace hamlet::classroom {

namespace run_kind {
inline constexpr const char* kPractice = "run";
inline constexpr const char* kHandIn = "hand-in";
inline constexpr const char* kChallenge = "challenge";  ///< A match against a reference bot.
inline constexpr const char* kOwnMachine = "own";
}  // namespace run_kind

struct NewRun {
  Id student = 0;
  Id activity = 0;
  std::string kind;
  std::string language;
  std::string code;
  std::uint64_t seed = 0;
  std::string rival;
};

/// Every run's code and result, and the marks that follow from them. A run is stored as it is
/// asked for, and its mark before anyone is told it.
class Runs {
 public:
  static constexpr int kMostADay = 1000;  ///< Of one student.

  Runs(Database& store, const Activities& activities, MarkSheets& sheets, fs::path folder)
      : store_(store), activities_(activities), sheets_(sheets), folder_(std::move(folder)) {}

  /// From the class's folder.
  static std::string folder_of(Id run) { return "runs/" + std::to_string(run); }

  /// Throws InputError if the student has had too many.
  Id open(const NewRun& run);
  /// Null if there is none.
  Json find(Id run) { return store_.row("SELECT * FROM runs WHERE id = ?", run); }
  /// Takes a job's result. If it cannot be stored, the run stays open, to be played again.
  void finish(Id id, const Json& result);
  /// For one that is not finished. Its id is never used again.
  void discard(Id run);

  /// Why its result could not be stored, if that is so.
  std::string why_unstored(Id run) const {
    return retries_.contains(run) ? retries_.at(run).why : "";
  }
  /// By activity: why its latest run could not be played, if that is so.
  const std::map<Id, std::string>& failures() const { return failures_; }
  /// Those whose result was lost, and whose next try is due. The wait doubles with each.
  std::vector<Id> take_due_retries();
  /// Once it is finished, lost or discarded.
  void when_over(Id run, std::function<void()> work);

 private:
  struct PendingRetry {
    std::string why;        ///< Empty while it is being played again.
    std::int64_t wait = 5;  ///< In seconds.
    std::int64_t retry_at = 0;
  };

  void schedule_retry(Id run, const std::string& why);
  void count_mark(const Json& run, const Json& result);
  void wake_waiters(Id run);

  Database& store_;
  const Activities& activities_;
  MarkSheets& sheets_;
  fs::path folder_;
  std::map<Id, PendingRetry> retries_;
  std::map<Id, std::string> failures_;
  std::map<Id, std::vector<std::function<void()>>> waiters_;
};

}  // namespace hamlet::classroom
