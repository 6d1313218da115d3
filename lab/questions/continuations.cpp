#include "lab/questions/continuations.h"

#include <algorithm>
#include <map>
#include <memory>
#include <stdexcept>
#include <tuple>

#include <fcntl.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/jobs/worker_pool.h"
#include "base/process/child.h"
#include "base/process/forked.h"
#include "engine/questions/moment_reader.h"
#include "hamlet/proto/text.h"
#include "lab/replay/relived_past.h"
#include "lab/run/run.h"

namespace hamlet::lab {
namespace {

/// All that tells one continuation from another. Sorted, those that share a past are neighbours.
struct Variant {
  std::string setting;
  Tick fork = 0;
  MessageId message = 0;
  bool is_lost_by_all = false;
  std::vector<std::string> lost_by;
  std::vector<std::string> without;
  std::optional<std::uint64_t> seed;

  auto key() const {
    return std::tie(setting, fork, message, is_lost_by_all, lost_by, without, seed);
  }
  bool operator<(const Variant& other) const { return key() < other.key(); }
};

Variant variant_of(const Continuation& continuation) {
  const Change& change = *continuation.change;
  Variant variant{.fork = change.fork, .message = change.message, .seed = continuation.seed};
  if (continuation.is_baseline) {
    variant.lost_by = change.lost_by;
    return variant;
  }
  variant.setting = change.setting;
  variant.is_lost_by_all = change.kind == Change::Kind::kLose;
  if (!change.name.empty()) variant.without = {change.name};
  return variant;
}

class MatchWatch final : public FrameSink {
 public:
  MatchWatch(const ContinuationTerms& terms, std::span<const Place> places)
      : counts_after_(terms.counts_after),
        pattern_(terms.pattern.compiled()),
        reader_(places, pattern_.kind) {}

  void take(const Frame& frame) override {
    for (const Moment& moment : reader_.read(frame)) {
      has_come_ = has_come_ || (frame.tick > counts_after_ && pattern_.matches(moment));
    }
  }

  bool has_come() const { return has_come_; }

 private:
  Tick counts_after_;
  MomentPattern pattern_;
  MomentReader reader_;
  bool has_come_ = false;
};

LoadedWorld world_with(const ContinuationTerms& terms, const std::string& setting) {
  const Recording recording(terms.path);
  Era era = terms.era;
  if (!setting.empty()) era.overrides.push_back(setting);
  LoadedWorld loaded = load_world(recording.header().source(era));
  loaded.spec.rules_version = recording.header().rules_version;
  return loaded;
}

/// A session under one setting, played up to the tick from which continuations are copied.
class SharedPast {
 public:
  SharedPast(const ContinuationTerms& terms, const std::string& setting)
      : terms_(terms),
        setting_(setting),
        loaded_(world_with(terms, setting)),
        past_(terms.path, loaded_, nullptr, terms.mindless),
        watch_(terms, loaded_.spec.places) {}

  bool leads_to(const Variant& variant) const {
    return variant.setting == setting_ && variant.fork >= past_.tick();
  }
  void live_to(Tick tick) { past_.live_to(tick, &watch_); }

  /// Plays on from the present tick until the end, or until `is_done` after a tick. It can be
  /// called only once.
  void play(const Variant& variant, const std::function<bool(const Session&)>& is_done) {
    if (variant.message != 0) {
      loaded_.spec.network.messages[variant.message] = {variant.is_lost_by_all, variant.lost_by};
    }
    const std::uint64_t seed = variant.seed.value_or(terms_.era.seed);
    past_.world().follow_fork();
    const auto start = std::make_shared<Resumption>(past_.world().resumption(seed));
    past_.keep_seats(*start, {.without = variant.without});
    Session session(
        loaded_.spec,
        {.seed = seed, .ticks = terms_.last_tick, .loss = terms_.era.loss, .resumes = start});
    session.watch(watch_);
    past_.take_seats(session, *start);
    while (!session.at_last_tick()) {
      session.advance();
      if (is_done(session)) return;
    }
    session.finish("");
    if (!session.state().error.empty()) throw std::runtime_error(session.state().error);
  }

  bool match_comes(const Variant& variant) {
    play(variant, [this](const Session&) { return watch_.has_come(); });
    return watch_.has_come();
  }

 private:
  const ContinuationTerms& terms_;
  std::string setting_;
  LoadedWorld loaded_;
  RelivedPast past_;
  MatchWatch watch_;
};

/// What minds print would be repeated by every continuation.
void silence_worker() {
  const Descriptor nowhere(::open("/dev/null", O_WRONLY | O_CLOEXEC));
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) ::dup2(nowhere.get(), stream);
}

// A continuation's result is a line: one of these, or the cause of its failure.
constexpr std::string_view kComes = "+";
constexpr std::string_view kStaysAway = "-";

std::string play_in_copy(SharedPast& shared_past, const Variant& variant,
                         const Interruption& interruption) {
  Forked copy(
      [&](int socket) {
        try {
          send_all(socket, shared_past.match_comes(variant) ? kComes : kStaysAway);
        } catch (const std::exception& error) {
          send_all(socket, printable(split(error.what(), '\n').front()));
        }
      },
      interruption);
  std::string line;
  while (copy.read_into(line)) {
  }
  const int status = copy.reap();
  return line.empty() ? "its process " + describe_ending(status) : line;
}

void do_tasks(std::size_t count, Tasks tasks, int jobs, Interruption& interruption) {
  std::size_t next = 0;
  tasks.next = [&] { return next < count ? std::optional(next++) : std::nullopt; };
  tasks.on_loss = [](std::size_t, const TaskLoss& loss) { throw std::runtime_error(loss.cause); };
  run_in_workers(tasks, jobs, interruption);
  if (interruption.came()) throw std::runtime_error(kInterrupted);
}

}  // namespace

std::vector<ContinuationResult> play_continuations(
    const ContinuationTerms& terms, const std::vector<Continuation>& continuations,
    Interruption& interruption, const std::function<void(std::size_t, std::size_t)>& show) {
  constexpr std::size_t kMostInTask = 16;
  using Results = std::map<Variant, ContinuationResult>;
  Results results;
  for (const Continuation& each : continuations) results.try_emplace(variant_of(each));
  std::vector<std::vector<Results::iterator>> tasks;
  for (auto at = results.begin(); at != results.end(); ++at) {
    const bool fits = !tasks.empty() && tasks.back().size() < kMostInTask &&
                      tasks.back().front()->first.setting == at->first.setting;
    (fits ? tasks.back() : tasks.emplace_back()).push_back(at);
  }

  std::optional<SharedPast> shared_past;  // Each worker has its own.
  const auto work = [&](std::size_t task) {
    if (!shared_past) silence_worker();
    std::vector<std::string> lines;
    for (const Results::iterator& entry : tasks[task]) {
      const Variant& variant = entry->first;
      if (!shared_past || !shared_past->leads_to(variant))
        shared_past.emplace(terms, variant.setting);
      shared_past->live_to(variant.fork);
      lines.push_back(play_in_copy(*shared_past, variant, interruption));
    }
    return join(lines, "\n");
  };
  std::size_t done = 0;
  const auto on_result = [&](std::size_t task, const std::string& text) {
    auto entry = tasks[task].begin();
    for (const std::string_view line : split(text, '\n')) {
      const bool is_played = line == kComes || line == kStaysAway;
      (*entry++)->second = {line == kComes, is_played ? "" : std::string(line)};
      ++done;
    }
  };
  do_tasks(tasks.size(),
           {.work = work, .on_result = on_result, .on_tick = [&] { show(done, results.size()); }},
           terms.jobs, interruption);

  std::vector<ContinuationResult> in_order;
  in_order.reserve(continuations.size());
  for (const Continuation& each : continuations) in_order.push_back(results.at(variant_of(each)));
  return in_order;
}

std::optional<Tick> first_unrepeated_tick(const ContinuationTerms& terms, Tick fork, Tick last,
                                          Interruption& interruption) {
  const auto work = [&](std::size_t) {
    silence_worker();
    SharedPast shared_past(terms, "");
    shared_past.live_to(fork);
    Recording recording(terms.path);
    recording.seek(fork);
    Tick repeated = fork;
    Frame frame;
    shared_past.play({.fork = fork}, [&](const Session& session) {
      if (!recording.next(frame) || frame.results.hash != session.results().hash) return true;
      return ++repeated == last;
    });
    return std::to_string(repeated);
  };
  Tick repeated = fork;
  const auto on_result = [&](std::size_t, const std::string& text) { repeated = std::stoll(text); };
  do_tasks(1, {.work = work, .on_result = on_result, .on_tick = [] {}}, 1, interruption);
  return repeated == last ? std::nullopt : std::optional(repeated + 1);
}

}  // namespace hamlet::lab
