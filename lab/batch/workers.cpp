#include "lab/batch/workers.h"

#include <optional>
#include <utility>

#include <fcntl.h>

#include "base/jobs/progress.h"
#include "base/jobs/worker_pool.h"
#include "base/log.h"
#include "base/output/bounded_log.h"
#include "base/output/files.h"
#include "hamlet/proto/text.h"

namespace hamlet::lab {
namespace {

constexpr std::size_t kMostFailuresTold = 5;

RunRecord failure(std::size_t run, std::string reason) {
  return {run, {.ending = {false, std::move(reason)}}};
}

/// What a worker sends back: why the run failed (or nothing), a tab, and its journal line.
std::string answer_for(const BatchPlan& plan, const RunRecord& record) {
  const Ending& ending = record.summary.ending;
  const std::string first_line = ending.reason.substr(0, ending.reason.find('\n'));
  return (ending.complete ? "" : printable(first_line)) + '\t' + journal_line(plan, record);
}

/// While it lives, standard error goes to a log, which stays only if something is written.
class StderrToLog {
 public:
  explicit StderrToLog(std::string path)
      : path_(std::move(path)),
        log_(Descriptor(::open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666))) {
    ::dup2(log_.input(), STDERR_FILENO);
  }
  ~StderrToLog() {
    ::dup2(before_.get(), STDERR_FILENO);
    log_.finish();
    if (size_of_file(path_) == 0) ::unlink(path_.c_str());
  }
  StderrToLog(const StderrToLog&) = delete;
  StderrToLog& operator=(const StderrToLog&) = delete;

 private:
  std::string path_;
  Descriptor before_{::fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)};
  BoundedLog log_;
};

/// The inside of a worker process.
class RunPlayer {
 public:
  explicit RunPlayer(const BatchFolder& folder)
      : folder_(folder), top_(absolute_path(folder.path()) + '/'), plan_(folder.plan().first) {
    log::set_level(log::Level::kWarning);
    plan_.world = absolute_path(folder.world());
    plan_.castings = folder.castings();
    plan_.handles_signals = true;
    if (!plan_.castings.empty() && ::chdir(folder.working_directory().c_str()) != 0) {
      log::warning("cannot enter {}, so programs start here", quote(folder.working_directory()));
    }
  }

  std::string answer(std::size_t run) {
    ReportedFigures reported;
    RunResult result;
    try {
      result = play_one(run, reported);
    } catch (const CannotOpenRecording& error) {
      // The world and the plan have been checked, so this is a failure of the disk too.
      result.recording_failure = error.what();
    } catch (const CannotWriteRecording& error) {
      result.recording_failure = error.what();
    } catch (const std::exception& error) {
      return answer_for(folder_.plan(), failure(run, error.what()));
    }
    if (!result.recording_failure.empty()) throw std::runtime_error(result.recording_failure);
    Ending& ending = result.summary.ending;
    if (!ending.complete && ending.reason == kInterrupted) throw TaskAbandoned(kInterrupted);
    ending.reason = without_process_id(ending.reason);
    return answer_for(folder_.plan(), {run, std::move(result.summary), reported.figures(),
                                       size_of_file(plan_.record)});
  }

 private:
  RunResult play_one(std::size_t run, ReportedFigures& reported) {
    const BatchPlan& batch = folder_.plan();
    const std::size_t combination = batch.combination_of(run);
    if (!loaded_ || combination != combination_) {
      loaded_.emplace(load_world(WorldSource::open(plan_.world, batch.overrides(combination))));
      combination_ = combination;
    }
    plan_.seed = batch.seed_of(run);
    plan_.loss = batch.loss(combination);
    if (batch.records) {
      plan_.record = top_ + folder_.recording_of(run);
      ::unlink(plan_.record.c_str());
    }
    std::optional<StderrToLog> log;
    if (plan_.transport != Transport::kInproc || !plan_.castings.empty()) {
      log.emplace(top_ + "runs/" + batch.name_of_run(run) + ".log");
    }
    return play(*loaded_, plan_, {.sinks = {&reported}});
  }

  const BatchFolder& folder_;
  std::string top_;
  RunPlan plan_;
  std::optional<LoadedWorld> loaded_;
  std::size_t combination_ = 0;
};

}  // namespace

void play_runs(const BatchFolder& folder, const std::vector<std::size_t>& runs, int jobs,
               Journal& journal, Interruption& interruption) {
  make_folder(folder.path("runs"));
  Progress progress(0, runs.size());
  std::size_t done = 0;
  std::size_t failed = 0;
  auto next = runs.begin();
  std::optional<RunPlayer> player;  // Each worker makes its own.
  const auto take = [&](std::size_t, const std::string& answer) {
    const std::size_t tab = answer.rfind('\t');
    if (tab != 0 && ++failed <= kMostFailuresTold) {
      progress.say("A run failed: " + answer.substr(0, tab));
    }
    journal.append(answer.substr(tab + 1));
    ++done;
  };
  run_in_workers(
      {.next = [&] { return next != runs.end() ? std::optional(*next++) : std::nullopt; },
       .work =
           [&](std::size_t run) { return (player ? *player : player.emplace(folder)).answer(run); },
       .on_result = take,
       .on_loss =
           [&](std::size_t run, const TaskLoss& loss) {
             if (loss.is_crash) take(run, answer_for(folder.plan(), failure(run, loss.cause)));
           },
       .on_tick =
           [&] {
             journal.sync_if_due();
             progress.show(done, failed);
           }},
      jobs, interruption);
}

}  // namespace hamlet::lab
