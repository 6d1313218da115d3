#include "lab/batch/run_list.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <map>
#include <optional>
#include <set>

#include <fmt/core.h>

#include "base/output/files.h"
#include "base/output/shell.h"
#include "engine/record/recording.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "lab/batch/ledger.h"

namespace hamlet::lab {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kRecordingEnding = ".hamlet";

std::string without_ending(std::string path) {
  if (path.ends_with(kRecordingEnding)) path.resize(path.size() - kRecordingEnding.size());
  return path;
}

class RunLister {
 public:
  void add(const std::string& path) {
    if (path.empty()) throw InputError("a path is empty");
    if (BatchFolder::is_at(path)) {
      add_batch(BatchFolder::open(path));
    } else if (path_exists(path + "/.")) {
      add_folder(path);
    } else {
      // The reader's own error says what is wrong with it. A pipe can be opened only once.
      const bool is_doubtful =
          !path_exists(path) || (!path.ends_with(kRecordingEnding) && fs::is_regular_file(path));
      if (is_doubtful) const Recording opened(path);
      add_file(path);
    }
  }

  RunList finish() && {
    for (ListedRun& run : list_.runs) run.settings.resize(list_.varied.size());
    rename_duplicates(without_ending);
    rename_duplicates([](std::string path) { return path; });
    return std::move(list_);
  }

 private:
  void add_batch(const BatchFolder& folder) {
    const BatchPlan& plan = folder.plan();
    if (!plan.records) {
      throw InputError(quote(folder.path()) +
                       " is a batch without recordings; play it again without --no-recordings");
    }
    std::size_t listed = 0;
    const Ledger ledger(folder, "", Ledger::Recordings::kUnchecked);
    ledger.for_each([&](const RunRecord& record) {
      const std::string path = folder.path(folder.recording_of(record.run));
      if (!record.summary.ending.complete && !path_exists(path)) return;
      add_run(path, &plan, plan.combination_of(record.run));
      ++listed;
    });
    if (listed == 0) {
      throw InputError(fmt::format("{} has no recording yet; 'hamlet batch {} --retry' plays it",
                                   quote(folder.path()), printable(shell_word(folder.path()))));
    }
    const auto warn_of = [&](std::size_t count, const char* text) {
      if (count == 0) return;
      list_.warnings.push_back(
          fmt::format("{}: {} of {} runs {}", printable(folder.path()), count, plan.runs(), text));
    };
    warn_of(ledger.failed(), "failed, and count only as far as they were recorded");
    warn_of(ledger.missing().size(), "have not been played yet");
  }

  void add_folder(const std::string& folder) {
    std::vector<std::string> names = names_in(folder);
    std::erase_if(names, [&](const std::string& name) {
      return name.starts_with('.') || !name.ends_with(kRecordingEnding) ||
             path_exists(fs::path(folder) / name / ".");
    });
    if (names.empty()) {
      throw InputError(quote(folder) + " is not a batch, and holds no recordings (*.hamlet)");
    }
    // So that seed2 comes before seed10.
    std::ranges::sort(names, [](const std::string& a, const std::string& b) {
      return ::strverscmp(a.c_str(), b.c_str()) < 0;
    });
    for (const std::string& name : names) add_file(fs::path(folder) / name);
  }

  /// A recording that lies in a batch has its settings, however it was named.
  void add_file(const std::string& path) {
    const fs::path file = fs::absolute(path).lexically_normal();
    const std::optional<BatchPlan>& plan = plan_of_batch_above(file.parent_path());
    const auto run = plan ? plan->run_named(without_ending(file.filename())) : std::nullopt;
    add_run(path, run ? &*plan : nullptr, run ? plan->combination_of(*run) : 0);
  }

  const std::optional<BatchPlan>& plan_of_batch_above(const fs::path& folder) {
    const auto [entry, is_new] = plans_.try_emplace(folder);
    if (is_new && folder.filename() == "runs" && BatchFolder::is_at(folder.parent_path())) {
      try {
        entry->second = BatchFolder::open(folder.parent_path()).plan();
      } catch (const InputError& error) {
        list_.warnings.push_back(fmt::format("the varied settings are unknown: {}", error.what()));
      }
    }
    return entry->second;
  }

  void add_run(const std::string& path, const BatchPlan* plan, std::size_t combination) {
    std::error_code error;
    const fs::path real = fs::weakly_canonical(fs::absolute(path), error);
    if (!seen_.insert(error ? path : real.string()).second) return;
    ListedRun& run =
        list_.runs.emplace_back(ListedRun{without_ending(fs::path(path).filename()), path});
    if (plan == nullptr) return;
    const std::vector<std::string> values = plan->values(combination);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::size_t column = column_of(plan->sweeps[i].key);
      run.settings.resize(list_.varied.size());
      run.settings[column] = values[i];
    }
  }

  std::size_t column_of(const std::string& key) {
    for (std::size_t i = 0; i < list_.varied.size(); ++i) {
      if (equals_any_case(list_.varied[i], key)) return i;
    }
    list_.varied.push_back(key);
    return list_.varied.size() - 1;
  }

  void rename_duplicates(std::string (*name_of_path)(std::string)) {
    std::map<std::string, int> uses;
    for (const ListedRun& run : list_.runs) ++uses[run.name];
    for (ListedRun& run : list_.runs) {
      if (uses[run.name] > 1) run.name = name_of_path(run.path);
    }
  }

  RunList list_;
  std::set<std::string> seen_;
  std::map<fs::path, std::optional<BatchPlan>> plans_;  ///< By the folder of the recordings.
};

}  // namespace

RunList list_runs(const std::vector<std::string>& paths) {
  if (paths.empty()) throw InputError("give a recording, a batch or a folder of recordings");
  RunLister lister;
  for (const std::string& path : paths) lister.add(path);
  return std::move(lister).finish();
}

}  // namespace hamlet::lab
