#include "lab/run/run.h"

#include <algorithm>
#include <cmath>
#include <csignal>
#include <list>
#include <map>
#include <utility>

#include "agents/asl/script.h"
#include "base/process/child.h"
#include "base/process/interruption.h"
#include "engine/embed/bot_seat.h"
#include "hamlet/proto/text.h"
#include "lab/run/models.h"
#include "lab/run/players.h"
#include "server/viewer/branches.h"

namespace hamlet::lab {
namespace {

using namespace std::chrono_literals;

/// Up to this many built-in minds have a process each. More share a few, since each process loads
/// the whole world.
constexpr std::size_t kMostSeparateMinds = 32;
constexpr std::size_t kSharedProcesses = 4;

/// The trap makes the shell outlast its program, which so gets its time to end after SIGTERM.
std::vector<std::string> shell_command(const std::string& command) {
  return {"/bin/sh", "-c", "trap 'exit 143' TERM; " + command};
}

/// Notes a request to stop, for a run that has no server to do so.
class StopSignals {
 public:
  StopSignals() {
    stop_requested = 0;
    for (const int number : heeded_stop_signals()) {
      before_[number] = std::signal(number, [](int) { stop_requested = 1; });
    }
  }
  ~StopSignals() {
    for (const auto& [number, handler] : before_) std::signal(number, handler);
  }

  static inline volatile std::sig_atomic_t stop_requested = 0;

 private:
  std::map<int, void (*)(int)> before_;
};

class Run {
 public:
  Run(const LoadedWorld& loaded, const RunPlan& plan)
      : loaded_(loaded),
        plan_(plan),
        session_(loaded.spec, session_options(loaded.spec, plan)),
        tally_(loaded.spec.name, plan.seed, loaded.spec.outcomes),
        model_(model_options(loaded, plan)) {}

  RunResult play(const RunWatchers& watchers) {
    // A fork has made its own minds.
    if (model_ && !plan_.resumes && starts_a_model_mind(loaded_, plan_)) model_->check();
    // The ports come first, so that one in use leaves no empty recording.
    if (needs_server()) server_.emplace(session_, server_options(), viewer_options());
    if (!plan_.record.empty()) start_recording();
    session_.watch(tally_);
    for (FrameSink* sink : watchers.sinks) session_.watch(*sink);
    if (plan_.prologue) plan_.prologue(session_);
    const Ending ending = server_ ? play_served(watchers) : play_alone();
    return early_result_ ? *early_result_ : conclude(ending);
  }

 private:
  bool needs_server() const {
    return plan_.watched || plan_.is_public() || plan_.transport != Transport::kInproc ||
           !std::ranges::all_of(plan_.castings, asl::names_a_script, &Casting::command) ||
           plan_.server.wait_for || session_.options().ticks == 0 ||
           plan_.server.clock.speed != ClockOptions::kMaxSpeed;
  }

  void start_recording() {
    RecordingHeader header = describe_session(loaded_.source, loaded_.spec, plan_.seed, plan_.loss);
    header.ticks = session_.options().ticks;
    header.past = plan_.past;
    header.players = players_of(session_.absent_names(), plan_);
    try {
      recorder_.emplace(plan_.record, plan_.if_present, header);
    } catch (const RecordingExists& error) {
      throw InputError(fmt::format("{}, or add --overwrite", error.what()));
    } catch (const std::runtime_error& error) {
      if (!plan_.record_is_optional) throw;
      return log::warning(
          "this session is not recorded: {}; choose a place with --record FILE, or add --no-record",
          error.what());
    }
    session_.watch(*recorder_);
    if (plan_.branches) plan_.branches->grow_from(recorder_->path());
    if (plan_.is_public() && !plan_.server.hosted) log::info("recording in {}", recorder_->path());
  }

  std::optional<web::LiveOptions> viewer_options() const {
    if (!plan_.watched && !plan_.is_public()) return std::nullopt;
    web::LiveArchive::Budget history = plan_.history;
    if (plan_.watched) history.unwatched = history.watched;
    return web::LiveOptions{
        {.header = describe_session(loaded_.source, loaded_.spec, plan_.seed, plan_.loss),
         .history = history,
         // Only a host's recording is sure to be a file, and to have that name.
         .recording = plan_.server.hosted ? plan_.record : "",
         .trunk = plan_.trunk,
         .minds = known_minds(),
         .branches = plan_.branches},
        [this] { return tally_.summary(true, "").ending.outcome; }};
  }

  const Casting* casting_of(const std::string& name) const {
    const auto found = std::ranges::find_if(
        plan_.castings, [&](const Casting& each) { return equals_any_case(each.name, name); });
    return found == plan_.castings.end() ? nullptr : &*found;
  }

  std::vector<web::KnownMind> known_minds() const {
    std::vector<web::KnownMind> minds;
    for (const std::string& name : loaded_.spec.cast_names()) {
      if (casting_of(name) != nullptr || is_listed(plan_.without, name)) continue;
      const std::optional<Tick> answer_time = loaded_.cast.answer_time(name);
      // Of the built-in minds, all but the AgentSpeak ones have manners and obey cues.
      minds.push_back({name,
                       plan_.starts_cast ? std::optional(answer_time.has_value()) : std::nullopt,
                       answer_time});
    }
    return minds;
  }

  ServerOptions server_options() {
    ServerOptions options = plan_.server;
    const bool has_end = session_.options().ticks != 0;
    if (!options.hosted) options.runs_deserted = has_end && plan_.starts_cast;
    options.rests_unused = options.hosted && !has_end;
    if (!options.clock.deadline) options.may_tick = [this] { return programs_.may_tick(*server_); };
    // A mind that waits for its model has not stalled.
    if (model_ && model_->waits) {
      options.time_to_think = std::chrono::seconds(std::lround(model_->longest_question()) + 1);
    }
    return options;
  }

  /// Stopping is how an open-ended server is meant to end; it cuts a story short.
  Ending stopped() const {
    return {!plan_.starts_cast, plan_.starts_cast ? kInterrupted : "the server was stopped"};
  }

  Ending play_alone() {
    std::optional<StopSignals> signals;
    if (plan_.handles_signals) signals.emplace();
    const auto interrupted = [&] { return signals && StopSignals::stop_requested != 0; };
    if (model_ && signals) model_->interrupted = [] { return StopSignals::stop_requested != 0; };
    fill_seats();
    while (!session_.at_last_tick() && !interrupted()) session_.advance();
    Ending ending = session_.at_last_tick() ? session_.ending() : stopped();
    session_.finish(ending.reason);
    return ending;
  }

  Ending play_served(const RunWatchers& watchers) {
    if (plan_.handles_signals) {
      for (const int number : heeded_stop_signals()) {
        server_->on_signal(number, [this] {
          was_told_to_stop_ = true;
          early_result_ ? server_->runner().loop().stop() : server_->stop(stopped());
        });
      }
    }
    if (!plan_.server.hosted) {
      server_->on_signal(SIGCHLD, [this] { programs_.note_an_end(*server_); });
    }
    fill_seats();
    if (watchers.on_listening) watchers.on_listening(*server_, tally_);
    if (!plan_.watched) return server_->runner().run();
    if (plan_.page_timeout != 0ms) viewer().wait_for_page(plan_.page_timeout);
    return server_->runner().run([&] { stay_up_or_stop(watchers); });
  }

  web::LiveViewer& viewer() { return *server_->runner().find<web::LiveViewer>(); }

  void stay_up_or_stop(const RunWatchers& watchers) {
    SessionRunner& runner = server_->runner();
    if (!watchers.on_staying_up || was_told_to_stop_ || !viewer().has_had_page() ||
        !session_.has_begun()) {
      return runner.loop().stop();
    }
    early_result_ = conclude(*runner.ending());
    programs_.clear();
    watchers.on_staying_up(*early_result_);
  }

  void fill_seats() {
    std::vector<std::string> built_in;
    for (const std::string& name : session_.absent_names()) {
      const Casting* const casting = casting_of(name);
      if (casting != nullptr && plan_.start_program) {
        programs_.add({name}, plan_.start_program(*casting));
      } else if (casting != nullptr && asl::names_a_script(casting->command)) {
        if (plan_.transport == Transport::kInproc) {
          locals_.emplace_back(session_, name, asl::make_bot(asl::open_script(casting->command)));
        } else {
          start({name}, {own_program(), "asl", "--", casting->command});
        }
      } else if (casting != nullptr) {
        if (!casting->is_remote()) start({name}, shell_command(casting->command));
      } else if (plan_.starts_cast && plan_.transport == Transport::kInproc) {
        locals_.emplace_back(session_, name,
                             loaded_.cast.make_bot(name, model_ ? &*model_ : nullptr));
      } else if (plan_.starts_cast) {
        built_in.push_back(name);
      }
    }
    start_built_in(built_in);
  }

  void start_built_in(const std::vector<std::string>& names) {
    std::vector<std::vector<std::string>> shares(
        names.size() <= kMostSeparateMinds ? names.size() : kSharedProcesses);
    for (std::size_t i = 0; i < names.size(); ++i) shares[i % shares.size()].push_back(names[i]);
    for (const std::vector<std::string>& share : shares) start(share, cast_command(share));
  }

  std::string url() const {
    return server_->url(plan_.transport == Transport::kGrpc ? "grpc" : "bot");
  }

  std::vector<std::string> cast_command(const std::vector<std::string>& names) const {
    std::vector<std::string> command{plan_.program.empty() ? own_program() : plan_.program, "agent",
                                     "--world=" + plan_.world, "--connect=" + url()};
    for (const std::string& setting : loaded_.source.overrides())
      command.push_back("--set=" + setting);
    if (model_) command.emplace_back("--no-model-check");
    command.emplace_back("--");
    command.insert(command.end(), names.begin(), names.end());
    return command;
  }

  void start(const std::vector<std::string>& names, const std::vector<std::string>& command) {
    const ChildOptions options{
        {"HAMLET_URL=" + url(), "HAMLET_NAME=" + names[0],
         "HAMLET_TOKEN=" + plan_.server.access.token,
         "HAMLET_CONTROL_TOKEN=", "HAMLET_WATCH_TOKEN=",
         waits_for_models(plan_) ? "HAMLET_MODEL_WAITS=yes" : "HAMLET_MODEL_WAITS=no"}};
    programs_.add(names, std::make_unique<Child>(command, options));
  }

  RunResult conclude(Ending ending) {
    programs_.stop(ending);
    RunResult result{tally_.summary(ending.complete, ending.reason)};
    programs_.add_pids(result.summary);
    // A program may also fail because the run has ended.
    const std::optional<FailedProgram>& failure = programs_.failure();
    if (failure && failure->reason == ending.reason) result.failed_program = failure;
    if (server_) result.given_up_on = server_->runner().given_up_on();
    if (!recorder_) return result;
    try {
      recorder_->finish(result.summary.ending);
    } catch (const std::runtime_error& error) {
      result.recording_failure = error.what();
    }
    if (recorder_->is_kept()) result.recording = recorder_->path();
    return result;
  }

  const LoadedWorld& loaded_;
  const RunPlan& plan_;
  Session session_;
  Tally tally_;
  std::optional<ModelOptions> model_;
  std::optional<Recorder> recorder_;
  std::list<BotSeat> locals_;
  std::optional<Server> server_;
  SeatPrograms programs_{session_};
  bool was_told_to_stop_ = false;
  std::optional<RunResult> early_result_;  ///< Once the run is over and its viewer stays up.
};

}  // namespace

std::string without_process_id(std::string reason) {
  const std::size_t start = reason.find(" (process ");
  if (start != std::string::npos) reason.erase(start, reason.find(')', start) + 1 - start);
  return reason;
}

RunResult play(const LoadedWorld& loaded, const RunPlan& plan, const RunWatchers& watchers) {
  return Run(loaded, plan).play(watchers);
}

}  // namespace hamlet::lab
