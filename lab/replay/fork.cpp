#include "lab/replay/fork.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "base/log.h"
#include "engine/record/recording.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "lab/replay/model_answers.h"
#include "lab/replay/recorded_messages.h"
#include "lab/replay/recorded_players.h"
#include "lab/replay/relived_past.h"
#include "lab/replay/replay.h"
#include "lab/run/models.h"

namespace hamlet::lab {
namespace {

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

RecordedMessage find_message(Recording& recording, const char* option, MessageId id) {
  std::optional<RecordedMessage> found;
  for_each_message(recording, 1, WorldSpec::kMostTicks, [&](const RecordedMessage& message) {
    if (message.speech.id == id) found = message;
    return !found;
  });
  if (found) return *found;
  if (!recording.damage().empty()) throw std::runtime_error(recording.damage());
  throw InputError(fmt::format(
      "{}: the recording has no message {}; `hamlet export` gives each line's `message`", option,
      id));
}

/// Why that fate would change nothing, if it would not.
std::string why_idle(const RecordedMessage& message, bool is_lost) {
  if (message.heard_by.empty()) return "was out of everyone's hearing";
  if (is_lost) return message.reached_someone() ? "" : "reached nobody as it is";
  return message.lost_by.empty() ? "reached everyone who could hear it as it is" : "";
}

/// Warns of a message that does not fare in the branch as it was asked to.
class FateCheck final : public FrameSink {
 public:
  explicit FateCheck(std::vector<FatedMessage> messages) : messages_(std::move(messages)) {}

  void take(const Frame& frame) override {
    for (const auto& [tick, speech, is_lost] : messages_) {
      if (tick != frame.tick) continue;
      if (std::ranges::count(frame.results.speech, speech, &Utterance::speech) == 0) {
        log::warning("message {} is not said in this branch, which has gone another way by tick {}",
                     speech.id, tick);
      } else if (!is_lost && std::ranges::count(frame.losses, speech.id, &Loss::message) != 0) {
        log::warning("message {} is lost all the same, by a program's own --loss", speech.id);
      }
    }
  }

 private:
  std::vector<FatedMessage> messages_;
};

}  // namespace

std::string fate_setting(MessageId message, bool is_lost) {
  return fmt::format("{}{}={}", kFateSetting, message, is_lost ? "lost" : "delivered");
}

void fix_fates(const std::string& path, const std::vector<MessageId>& delivered,
               const std::vector<MessageId>& lost, ForkPoint& point) {
  const Tick asked = point.tick;
  const auto fix = [&](const char* option, MessageId id, bool is_lost) {
    Recording recording(path);
    const RecordedMessage message = find_message(recording, option, id);
    if (message.tick < asked) {
      throw InputError(fmt::format("{}: message {} was said in tick {}; fork at {} or sooner",
                                   option, id, message.tick, message.tick - 1));
    }
    // Under other chances, even the recorded fate is worth fixing.
    const std::string idle = point.seed || point.loss ? "" : why_idle(message, is_lost);
    if (!idle.empty()) throw InputError(fmt::format("{}: message {} {}", option, id, idle));
    point.tick = std::min(point.tick, message.tick - 1);
    point.settings.push_back(fate_setting(id, is_lost));
    point.fated.push_back({message.tick, message.speech, is_lost});
  };
  for (const MessageId id : delivered) {
    if (std::ranges::count(lost, id) != 0) {
      throw InputError(fmt::format("message {} cannot be both delivered and lost", id));
    }
    fix("--deliver", id, false);
  }
  for (const MessageId id : lost) fix("--lose", id, true);
}

class Fork::Branch {
 public:
  Branch(const std::string& path, const ForkPoint& point, RunPlan plan)
      : recording_(path),
        tick_(point.tick),
        terms_(terms_of(recording_.header(), point)),
        loaded_(load_world(recording_.header().source(terms_))),
        plan_(std::move(plan)),
        fate_check_(point.fated) {
    loaded_.spec.rules_version = recording_.header().rules_version;
    if (const Tick last = recording_.extent().last_tick; tick_ > last) {
      throw InputError(fmt::format("--fork: {} ends at tick {}", printable(path), last));
    }
    const bool goes_further = plan_.ticks > recording_.extent().last_tick;
    read_answers(path);
    std::vector<std::string> mindless = plan_.without;
    for (const Casting& casting : plan_.castings) mindless.push_back(casting.name);
    past_.emplace(path, loaded_, model_ ? &*model_ : nullptr, std::move(mindless));
    past_->live_to(tick_);
    complete_plan(past_->world());
    note_players(path);
    prepare_for_new_questions(goes_further);
  }

  const LoadedWorld& loaded() const { return loaded_; }
  const RunPlan& plan() const { return plan_; }
  const std::vector<Handover>& handovers() const { return handovers_; }
  void mark_story(std::FILE* story) { story_ = story; }

 private:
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
    const auto has_other_terms = [&](const Era& era) {
      return terms_.seed != era.seed || terms_.loss != era.loss ||
             terms_.overrides != era.overrides;
    };
    const bool differs = has_other_terms(recorded) || !handovers_.empty() ||
                         !plan_.resumes->leaving.empty() || !plan_.without.empty();
    // A recording that is itself a branch may go on under other terms from its own fork.
    const bool parts_later =
        has_other_terms(recording_.header().era_at(recording_.extent().last_tick));
    if (differs) calls_->last_tick = tick_;
    if (model_ && (differs || parts_later || goes_further) && starts_a_model_mind(loaded_, plan_)) {
      ModelOptions::from_environment().check();
    }
    if (!plan_.castings.empty() && !calls_->empty()) offered_.emplace(*calls_);
  }

  void warn_of_leaving_guests() {
    const auto guests = std::ranges::count_if(past_->present_names(), [&](const std::string& name) {
      return loaded_.spec.find_member(name) == nullptr &&
             find_named(plan_.castings, name) == nullptr;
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
    past_->keep_seats(*start, plan_);
    warn_of_leaving_guests();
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
    session.watch(fate_check_);
    past_->take_seats(session, *plan_.resumes);
  }

  Recording recording_;
  Tick tick_;
  Era terms_;
  LoadedWorld loaded_;
  RunPlan plan_;
  FateCheck fate_check_;
  std::shared_ptr<cast::RecordedCalls> calls_;
  std::optional<ModelOptions> model_;
  std::optional<OfferedAnswers> offered_;
  std::optional<RelivedPast> past_;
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
