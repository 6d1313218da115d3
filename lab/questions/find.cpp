#include "lab/questions/find.h"

#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "base/log.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "lab/questions/spelling.h"

namespace hamlet::lab {
namespace {

/// Passes on the runs' texts in order, and holds back a thread that is too far ahead.
class OrderedOutput {
 public:
  static constexpr std::size_t kMostBytesHeld = std::size_t{64} << 10U;

  explicit OrderedOutput(const std::function<void(const std::string&)>& write) : write_(write) {}

  /// For a run that has more to come.
  void add_part(std::size_t run, const std::string& text) {
    std::unique_lock lock(mutex_);
    moved_on_.wait(lock, [&] { return run == next_; });
    write_(text);
  }

  void add_last(std::size_t run, std::string text) {
    constexpr std::size_t kMostRunsAhead = 128;
    std::unique_lock lock(mutex_);
    moved_on_.wait(lock, [&] { return run < next_ + kMostRunsAhead; });
    finished_.emplace(run, std::move(text));
    for (; finished_.contains(next_); finished_.erase(next_++)) write_(finished_[next_]);
    moved_on_.notify_all();
  }

 private:
  const std::function<void(const std::string&)>& write_;
  std::mutex mutex_;
  std::condition_variable moved_on_;
  std::size_t next_ = 0;
  std::map<std::size_t, std::string> finished_;
};

}  // namespace

FindResult find_in_runs(const RunList& list, const Query& query, int jobs,
                        const std::function<std::string(const ListedRun&, const Match&)>& format,
                        const std::function<void(const std::string&)>& write) {
  std::vector<std::string> paths;
  paths.reserve(list.runs.size());
  for (const ListedRun& run : list.runs) paths.push_back(run.path);
  check_spelling(query.pattern, paths);
  if (query.after) check_spelling(*query.after, paths);

  OrderedOutput output(write);
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> matches = 0;
  std::atomic<std::size_t> runs_with_matches = 0;
  std::atomic<std::size_t> unreadable = 0;
  const auto search_run = [&](Searcher& searcher, std::size_t index) {
    const ListedRun& run = list.runs[index];
    std::string text;
    std::size_t count = 0;
    try {
      const auto [is_cut, damage] = searcher.search(run.path, [&](const Match& match) {
        ++count;
        text += format(run, match);
        if (text.size() > OrderedOutput::kMostBytesHeld)
          output.add_part(index, std::exchange(text, {}));
        return true;
      });
      if (!damage.empty()) throw InputError(printable(run.path + ": " + damage));
      if (is_cut)
        log::warning("{} is incomplete, and was searched as far as it goes", printable(run.path));
    } catch (const std::exception& error) {
      log::error("{}", error.what());
      ++unreadable;
    }
    matches += count;
    runs_with_matches += count > 0 ? 1 : 0;
    output.add_last(index, std::move(text));
  };
  std::vector<std::jthread> threads(std::min(static_cast<std::size_t>(jobs), paths.size()));
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      Searcher searcher(query);
      for (std::size_t index = next++; index < paths.size(); index = next++)
        search_run(searcher, index);
    });
  }
  threads.clear();
  if (matches == 0) {
    check_kind_of_deed(query.pattern, paths);
    if (query.after) check_kind_of_deed(*query.after, paths);
  }
  return {matches, runs_with_matches, unreadable};
}

}  // namespace hamlet::lab
