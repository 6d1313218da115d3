#include "lab/host/sessions.h"

#include <algorithm>
#include <utility>

#include "base/log.h"
#include "base/output/files.h"
#include "base/secrets.h"
#include "base/worker_thread.h"
#include "hamlet/proto/text.h"
#include "lab/replay/page_branches.h"
#include "lab/run/run.h"

namespace hamlet::lab {
namespace {

constexpr const char* kHostStopped = "the host was stopped";
/// Small, since most sessions have no viewer. Older ticks come from the recording.
constexpr web::LiveArchive::Budget kHostedHistory{std::size_t{256} << 10U, std::size_t{32} << 20U};

int built_in_players(const WorldSpec& spec, const RunPlan& plan) {
  return static_cast<int>(std::ranges::count_if(spec.cast, [&](const CastMember& member) {
    return !is_listed(plan.without, member.name) && !find_named(plan.castings, member.name);
  }));
}

}  // namespace

Sessions::Sessions(EventLoop& loop, std::shared_ptr<const Access> access,
                   const SessionFolder& folder, WorldCatalog& worlds, SessionLimits limits)
    : host_(loop.handle()),
      access_(std::move(access)),
      folder_(folder),
      worlds_(worlds),
      limits_(limits) {
  for (const SessionRecord& record : folder.read_records()) entries_[record.id] = {record};
}

Sessions::~Sessions() {
  stop([] {});
  for (auto& [id, thread] : threads_) thread.join();
}

std::shared_ptr<const Access> Sessions::access_to(const std::string& id) const {
  return std::make_shared<const SessionAccess>(*access_, folder_.tokens_of(id));
}

bool Sessions::is_taken(const std::string& id) const {
  return entries_.contains(id) || threads_.contains(id) || path_exists(folder_.recording_of(id));
}

void Sessions::start(SessionRequest request, const OnStart& on_start) {
  constexpr std::size_t kIdLength = 12;
  const std::string id = request.id.empty() ? make_secret().substr(0, kIdLength) : request.id;
  threads_.emplace(id, start_worker_thread([this, id, request = std::move(request), on_start] {
                     play_session(id, request, on_start);
                   }));
}

/// On the session's own thread.
void Sessions::play_session(const std::string& id, SessionRequest request,
                            const OnStart& on_start) {
  log::set_thread_prefix("session " + id + ": ");
  RunPlan& plan = request.plan;
  plan.transport = Transport::kInproc;
  plan.listens = true;
  plan.history = kHostedHistory;
  plan.record = folder_.recording_of(id);
  plan.branches = make_page_branches();
  plan.server.idle_timeout = limits_.idle_timeout;
  bool has_started = false;
  std::exception_ptr start_error;
  Ending ending;
  try {
    plan.server.hosted = {id, &directory_, access_to(id), time_};
    const auto world = worlds_.load(request.world, request.settings);
    const WorldSpec& spec = world->spec;
    const int built_in = built_in_players(spec, plan);
    if (plan.server.wait_for) *plan.server.wait_for += built_in;
    const auto announce = [&](Server& server, const Tally& tally) {
      has_started = true;
      log::info("{} is open", spec.name);
      const Entry entry{{id, spec.name, plan.seed, 0, std::chrono::system_clock::now()},
                        Live{server.runner().handle(), &tally, built_in}};
      host_->post([this, entry, on_start] { on_start(&(entries_[entry.record.id] = entry), {}); });
      if (is_stopping_) server.runner().end_early(kHostStopped);
    };
    const RunResult result = play(*world, plan, {.on_listening = announce});
    ending = result.recording_failure.empty() ? result.summary.ending
                                              : Ending{false, result.recording_failure};
    log::info("ended at tick {}: {}", result.summary.ticks,
              ending.reason.substr(0, ending.reason.find('\n')));
  } catch (const std::exception& error) {
    ending = {false, error.what()};
    if (has_started) {
      log::error("failed: {}", error.what());
    } else {
      start_error = std::current_exception();
    }
  }
  host_->post([this, id, ending, start_error, on_start] {
    // This goes first, so that whoever hears of the error finds the id free.
    note_end(id, ending);
    if (start_error) on_start(nullptr, start_error);
  });
}

void Sessions::note_end(const std::string& id, const Ending& ending) {
  threads_.extract(id).mapped().join();
  if (const auto found = entries_.find(id); found != entries_.end()) {
    Entry& entry = found->second;
    entry.record.ticks = entry.live->handle.status->tick;
    entry.record.changed = std::chrono::system_clock::now();
    entry.record.ending = ending;
    entry.live.reset();
    for (const auto& work : std::exchange(entry.await_end, {})) work();
  }
  if (is_stopping_ && threads_.empty()) on_stopped_();
}

void Sessions::end(const std::string& id, const std::string& reason) {
  if (const auto session = directory_.find(id)) {
    session->call([reason](SessionRunner& runner) { runner.end_early(reason); });
  }
}

void Sessions::after_end(const std::string& id, std::function<void()> work) {
  Entry& entry = entries_.at(id);
  entry.live ? entry.await_end.push_back(std::move(work)) : work();
}

void Sessions::stop(const std::function<void()>& on_stopped) {
  if (is_stopping_.exchange(true)) return;
  on_stopped_ = on_stopped;
  for (const auto& [id, thread] : threads_) end(id, kHostStopped);
  if (threads_.empty()) on_stopped();
}

}  // namespace hamlet::lab
