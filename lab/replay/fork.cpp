#include "lab/replay/fork.h"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>

#include "base/log.h"
#include "engine/embed/bot_seat.h"
#include "engine/record/recording.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "lab/replay/model_answers.h"
#include "lab/replay/recorded_players.h"
#include "lab/replay/replay.h"
#include "lab/replay/resimulator.h"
#include "lab/run/models.h"

namespace hamlet::lab {
namespace {

/// A built-in mind that first lives a recorded past, where nothing that it does counts, and then
/// takes the seat.
struct ReplayedMind {
  explicit ReplayedMind(std::unique_ptr<Bot> bot) : seat(std::move(bot)) {}

  const Report& relive(Batch& batch) {
    const Reply& reply = seat.relive(batch);
    last_commands = reply.commands;
    return reply.report;
  }

  /// Its answer to the last tick of the past is the first that counts.
  void take_seat(Session& session, const std::string& name, Report report) {
    Reply first{.commands = std::move(last_commands), .report = std::move(report)};
    session.submit(seat.join(session, name), first);
  }

  BotSeat seat;
  std::vector<Command> last_commands;
};

/// What brings readers who know the recorded mind up to date with the rebuilt one. They differ
/// if a setting has changed, or if another program had the seat.
Report corrections(const MindState& recorded, const MindState& rebuilt) {
  Report report;
  if (rebuilt.state.to != recorded.state.to) {
    report.transitions.push_back({recorded.state.to, rebuilt.state.to, "rebuilt at the fork"});
  }
  for (const Level& level : rebuilt.levels) {
    if (std::ranges::count(recorded.levels, level) == 0) report.levels.push_back(level);
  }
  for (const Attribute& note : rebuilt.notes) {
    if (std::ranges::count(recorded.notes, note) == 0) report.notes.push_back(note);
  }
  for (const Attribute& note : recorded.notes) {
    if (std::ranges::count(rebuilt.notes, note.name, &Attribute::name) == 0) {
      report.notes.push_back({note.name, std::string()});
    }
  }
  return report;
}

Era terms_of(const RecordingHeader& header, const ForkPoint& point) {
  Era era = header.era_at(point.tick + 1);
  era.last_tick = 0;
  era.seed = point.seed.value_or(era.seed);
  era.loss = point.loss.value_or(era.loss);
  era.overrides.insert(era.overrides.end(), point.settings.begin(), point.settings.end());
  return era;
}

std::vector<Era> eras_up_to(const RecordingHeader& header, Tick tick) {
  std::vector<Era> eras;
  for (Tick done = 0; done < tick; done = eras.back().last_tick) {
    Era& era = eras.emplace_back(header.era_at(done + 1));
    if (era.last_tick == 0 || era.last_tick > tick) era.last_tick = tick;
  }
  return eras;
}

}  // namespace

class Fork::Branch {
 public:
  Branch(const std::string& path, const ForkPoint& point, RunPlan plan)
      : recording_(path),
        tick_(point.tick),
        terms_(terms_of(recording_.header(), point)),
        loaded_(load_world(recording_.header().source(terms_))),
        plan_(std::move(plan)),
        recorded_(recording_.header()),
        rebuilt_(recording_.header()) {
    loaded_.spec.rules_version = recording_.header().rules_version;
    if (const Tick last = recording_.extent().last_tick; tick_ > last) {
      throw InputError(fmt::format("--fork: {} ends at tick {}", printable(path), last));
    }
    const bool goes_further = plan_.ticks > recording_.extent().last_tick;
    read_answers(path);
    Resimulator past(recording_.header());
    if (const std::string fault = relive(past); !fault.empty()) {
      throw std::runtime_error(printable(fmt::format("{} cannot be forked: {}", path, fault)));
    }
    complete_plan(past);
    note_players(path);
    prepare_for_new_questions(goes_further);
  }

  const LoadedWorld& loaded() const { return loaded_; }
  const RunPlan& plan() const { return plan_; }
  const std::vector<Handover>& handovers() const { return handovers_; }
  void mark_story(std::FILE* story) { story_ = story; }

 private:
  bool is_left_out(const std::string& name) const { return is_listed(plan_.without, name); }

  bool is_recast(const std::string& name) const {
    return std::ranges::any_of(
        plan_.castings, [&](const Casting& other) { return equals_any_case(other.name, name); });
  }

  bool has_built_in_mind(const std::string& name) const {
    return loaded_.spec.find_member(name) != nullptr && !is_left_out(name) && !is_recast(name);
  }

  void read_answers(const std::string& path) {
    model_ = model_options(loaded_, plan_);
    if (!model_ && plan_.castings.empty()) return;
    calls_ = recorded_calls(path);
    calls_->past_ends = tick_;
    if (!model_) return;
    model_->recorded = calls_;
    model_->checked = true;
  }

  /// Only a branch that can differ from its recording needs a language model.
  void prepare_for_new_questions(bool goes_further) {
    if (!calls_) return;
    const Era recorded = recording_.header().era_at(tick_ + 1);
    const bool differs = terms_.seed != recorded.seed || terms_.loss != recorded.loss ||
                         terms_.overrides != recorded.overrides || !handovers_.empty() ||
                         !plan_.resumes->leaving.empty() || !plan_.without.empty();
    if (differs) calls_->last_tick = tick_;
    if (model_ && (differs || goes_further) && starts_a_model_mind(loaded_, plan_)) {
      ModelOptions::from_environment().check();
    }
    if (!plan_.castings.empty() && !calls_->empty()) offered_.emplace(*calls_);
  }

  std::unique_ptr<Bot> make_mind(const std::string& name) const {
    return loaded_.cast.make_bot(name, model_ ? &*model_ : nullptr);
  }

  void welcome(const Resimulator& past, AgentId agent, const std::string& name) {
    minds_.at(agent).seat.welcome_to_past(past.welcome(agent, name));
  }

  /// Returns what stood in the way, if anything.
  std::string relive(Resimulator& past) {
    for (Frame frame; frame.tick < tick_;) {
      if (!recording_.next(frame)) {
        return recording_.damage().empty() ? "it stops too soon" : recording_.damage();
      }
      if (past.follow_fork()) {
        for (const auto& [agent, mind] : minds_) welcome(past, agent, recorded_.name(agent));
      }
      if (std::string difference = past.step(frame); !difference.empty()) return difference;
      for (const Arrival& arrival : frame.inputs.arrivals) {
        if (!has_built_in_mind(arrival.name)) continue;
        minds_.try_emplace(arrival.agent, make_mind(arrival.name));
        welcome(past, arrival.agent, arrival.name);
      }
      for (const AgentId agent : frame.inputs.departures) minds_.erase(agent);
      recorded_.take(frame);
      frame.reports.clear();
      past.hand_out(frame, [&](Batch& batch) {
        const auto mind = minds_.find(batch.self.id);
        if (mind != minds_.end())
          frame.reports.push_back({mind->first, mind->second.relive(batch)});
      });
      rebuilt_.take(frame);
    }
    return {};
  }

  /// Before the first tick nobody is present, so those who came with it stand for them.
  std::vector<std::string> names_at_fork() {
    Scene scene = recording_.seek(std::max<Tick>(tick_, 1));
    std::vector<std::string> names;
    for (const Figure& figure : scene.state().figures) {
      if (figure.present) names.push_back(figure.name);
    }
    return names;
  }

  void keep_seats(Resumption& start) {
    const std::vector<std::string> present = names_at_fork();
    std::vector<std::string>& names = start.names;
    for (const std::string& name : loaded_.spec.cast_names()) {
      const bool plays = std::ranges::count(present, name) != 0 && has_built_in_mind(name);
      names.push_back(plays || is_recast(name) ? name : "");
      if (plays) {
        minds_.try_emplace(static_cast<AgentId>(names.size()), make_mind(name));
      }
    }
    const auto cast = std::ssize(names);
    for (const Actor& actor : start.world.actors) {
      if (!actor.present()) continue;
      const auto seat = static_cast<std::size_t>(actor.body.id);
      names.resize(std::max(names.size(), seat));
      names[seat - 1] = actor.body.name;
      if (minds_.contains(actor.body.id) || is_recast(actor.body.name)) continue;
      start.leaving.push_back(actor.body.id);
    }
    for (const Casting& casting : plan_.castings) {
      const auto is_named = [&](const auto& name) { return equals_any_case(name, casting.name); };
      if (std::ranges::any_of(names, is_named)) continue;
      const auto vacant = std::find(names.begin() + cast, names.end(), "");
      (vacant == names.end() ? names.emplace_back() : *vacant) = casting.name;
    }
    if (std::ssize(names) > loaded_.spec.seats) throw InputError("--cast: no seat is free");
    const auto guests = std::ranges::count_if(present, [&](const std::string& name) {
      return loaded_.spec.find_member(name) == nullptr && !is_recast(name);
    });
    if (guests > 0) {
      log::warning("guests with no program leave at the fork ({}); --cast NAME=COMMAND keeps one",
                   guests);
    }
  }

  void complete_plan(Resimulator& past) {
    const RecordingHeader& header = recording_.header();
    past.follow_fork();
    if (!past.state().display.ending.empty()) {
      throw InputError(fmt::format("--fork: the world ended at tick {}", tick_));
    }
    if (!plan_.ticks) {
      const bool limit_is_set = loaded_.spec.ticks != past.spec().ticks;
      plan_.ticks = limit_is_set ? loaded_.spec.ticks : header.ticks;
    }
    if (*plan_.ticks != 0 && *plan_.ticks <= tick_) {
      throw InputError(fmt::format(
          "--fork: the run ends at tick {}; fork sooner, or add a later --ticks", *plan_.ticks));
    }
    past.enter(terms_);
    auto start = std::make_shared<Resumption>(past.resumption());
    keep_seats(*start);
    plan_.seed = terms_.seed;
    plan_.loss = terms_.loss;
    plan_.past = eras_up_to(header, tick_);
    plan_.resumes = std::move(start);
    plan_.prologue = [this](Session& session) { begin(session); };
  }

  void note_players(const std::string& path) {
    std::vector<std::string> names = plan_.resumes->names;
    for (const AgentId agent : plan_.resumes->leaving) {
      names[static_cast<std::size_t>(agent - 1)].clear();
    }
    std::erase(names, "");
    terms_.players = players_of(names, plan_);
    // What is not changed stays as it would have been in the next tick, so that era is compared.
    const std::vector<Player> replaced = recorded_players(path, tick_ + 1);
    handovers_ = lab::handovers(replaced, *terms_.players);
    if (tick_ > 0 && recording_.header().era_at(tick_).last_tick != tick_) {
      plan_.past.back().players = replaced;
    }
  }

  void begin(Session& session) {
    recording_.seek(0);
    for (Frame frame; frame.tick < tick_;) {
      if (!recording_.next(frame)) throw std::runtime_error("the recording changed while in use");
      if (story_ != nullptr) mark_fork(recording_.header(), frame.tick, story_);
      session.retell(frame);
    }
    if (story_ != nullptr && tick_ > 0) mark_fork(plan_.past.back(), terms_, story_);
    for (auto& [agent, mind] : minds_) {
      const auto seat = static_cast<std::size_t>(agent - 1);
      mind.take_seat(session, plan_.resumes->names[seat],
                     tick_ == 0 ? Report()
                                : corrections(recorded_.state().figures[seat].mind,
                                              rebuilt_.state().figures[seat].mind));
    }
  }

  Recording recording_;
  Tick tick_;
  Era terms_;
  LoadedWorld loaded_;
  RunPlan plan_;
  Scene recorded_;
  Scene rebuilt_;  ///< With the understudies' reports in place of the recorded ones.
  std::shared_ptr<cast::RecordedCalls> calls_;
  std::optional<ModelOptions> model_;
  std::optional<OfferedAnswers> offered_;
  std::map<AgentId, ReplayedMind> minds_;
  std::vector<Handover> handovers_;
  std::FILE* story_ = nullptr;
};

Fork::Fork(const std::string& path, const ForkPoint& point, RunPlan plan)
    : branch_(std::make_unique<Branch>(path, point, std::move(plan))) {}

Fork::~Fork() = default;

void Fork::mark_story(std::FILE* story) { branch_->mark_story(story); }

const LoadedWorld& Fork::loaded() const { return branch_->loaded(); }

const std::vector<Handover>& Fork::handovers() const { return branch_->handovers(); }

const RunPlan& Fork::plan() const { return branch_->plan(); }

}  // namespace hamlet::lab
