#include "engine/questions/trail.h"

#include <functional>
#include <ranges>

#include <fmt/core.h>

#include "engine/questions/feeling_moves.h"
#include "engine/questions/wording.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

constexpr std::size_t kMostSteps = 200;
constexpr std::size_t kMostLesserCauses = 3;
/// Of the largest change in a feeling. A smaller one is only counted.
constexpr double kLeastShareShown = 0.3;
/// How far back a silence, or a proposal that got no answer, is looked into.
constexpr Tick kLongestSilence = 60 * kTicksPerSecond;

struct Causes;

struct Cause {
  TrailStep step;
  std::function<Causes()> causes;
};

struct Causes {
  std::vector<Cause> list;  ///< The main one first.
  std::string end;          ///< If there are none.

  void add(Causes more) {
    std::ranges::move(more.list, std::back_inserter(list));
    if (end.empty()) end = std::move(more.end);
  }
};

Causes none(std::string end) { return {{}, std::move(end)}; }
Causes only(Cause cause) { return {{std::move(cause)}}; }

Causes unstated(Causes causes) {
  for (Cause& cause : causes.list) cause.step.is_stated = false;
  return causes;
}

using Line = CauseIndex::At<CauseIndex::Line>;
using Happening = CauseIndex::At<CauseIndex::Happening>;

bool reached(const Line& line, const std::string& name) {
  return is_listed(line.value.hearers, name) && !is_listed(line.value.losers, name);
}

bool passes(const Line& line, const std::string& from, const std::string& to) {
  return equals_any_case(line.value.speech.from, from) && line.value.chat.is_for(to);
}

std::string detail_of(const Command& command) {
  if (const auto* speech = std::get_if<Say>(&command)) return speech->text;
  const auto* act = std::get_if<Act>(&command);
  return act != nullptr ? act->name : "";
}

/// For grounds that lead nowhere, perhaps because of a slip in a name.
std::string end_of_grounds(const std::string& who, const Attributes& grounds) {
  using namespace ground;
  const std::vector<std::string> known{kMessage,   kEvent,      kFeeling, kLow,    kEmotion,
                                       kAppraisal, kUnanswered, kSubject, kAbsent, kSeen,
                                       kDid,       kBy,         kTick,    kLevel};
  for (const auto& [name, value] : grounds) {
    if (std::ranges::count(known, name) > 0) continue;
    const std::string guess = did_you_mean(name, known);
    return fmt::format("{} named the ground {}, which no trail follows{}", who, quote(name),
                       guess.empty() ? "." : guess);
  }
  return who + " named nothing that this rests on.";
}

/// Each method gives one kind of step, or the causes of one.
class Inquiry {
 public:
  explicit Inquiry(const CauseIndex& past) : past_(past) {}

  Causes of_moment(const Moment& moment) const {
    const Tick tick = moment.tick;
    const CauseIndex::Life& life = past_.life_of(moment.by);
    const auto pick = [&](const auto& list, auto make) {
      const auto now = between(list, tick, tick);
      return moment.index < now.size() ? only(make(now[moment.index])) : too_old();
    };
    switch (moment.source) {
      case Moment::Source::kEvent:
        return pick(past_.events(), [&](const Happening& one) { return event(one); });
      case Moment::Source::kSpeech:
        return pick(past_.lines(), [&](const Line& one) { return speech(one); });
      case Moment::Source::kLoss:
        return pick(past_.lines(), [&](const Line& one) { return undelivered(one, moment.to); });
      case Moment::Source::kState:
        return pick(life.states, [&](const auto& one) { return state(moment.by, one); });
      case Moment::Source::kAppraisal:
        return pick(life.appraisals, [&](const auto& one) { return appraisal(moment.by, one); });
      case Moment::Source::kCommand:
        return latest_command(moment.by, tick, {moment.text});
      case Moment::Source::kPose:
        return only({{tick, moment.by, "event", moment_text(moment, {}, {})},
                     [=, this] { return movement(moment.by, tick); }});
      case Moment::Source::kFeeling:
        break;
    }
    const bool falls = moment.amount < moment.amount_before.value_or(0);
    // All of its own tick's appraisals came before the report.
    return only({{tick, moment.by, "feeling", moment_text(moment, {}, {})},
                 [=, this] { return feeling(moment.by, moment.to, tick + 1, falls); }});
  }

 private:
  Causes too_old() const {
    if (past_.start() == 0) return none("The recording does not hold what that refers to.");
    return none(
        fmt::format("The rest lies before tick {}, which is as far back as one question reads.",
                    past_.start() + 1));
  }

  // Deeds.

  Cause speech(const Line& line) const {
    const CauseIndex::Line& said = line.value;
    std::vector<std::string> losers = said.losers;
    std::erase_if(losers, [&](const std::string& name) { return !said.chat.is_for(name); });
    const std::string loss = losers.empty() ? "" : " [never reaches " + listed(losers) + ']';
    const bool has_addressee = said.chat.to && !said.chat.to->empty();
    return {{line.tick, said.speech.from, "speech", said.text + loss}, [=, this, &line, &said] {
              return deed(said.speech.from, line.tick, "say", said.speech.text,
                          has_addressee ? said.chat.to->front() : "");
            }};
  }

  Cause event(const Happening& happening) const {
    return {{happening.tick, happening.value.event.actor, "event", happening.value.text},
            [this, &happening] { return of_event(happening); }};
  }

  Causes of_event(const Happening& happening) const {
    namespace kind = event_kind;
    const Event& what = happening.value.event;
    const Tick tick = happening.tick;
    const std::string_view name = what.kind == kind::kFailed ? failed_command(what) : what.kind;
    for (const auto& [given, command] : between(past_.life_of(what.actor).commands, tick, tick)) {
      if (kCommandNames.at(command.index()) != name ||
          (what.kind == kind::kAct && !equals_any_case(detail_of(command), what.detail))) {
        continue;
      }
      return deed(what.actor, tick, name, detail_of(command), what.target);
    }
    if (what.kind == kind::kArrived || what.kind == kind::kBump) return movement(what.actor, tick);
    if (what.kind == kind::kJoin) return none(what.actor + " took a seat, which is a first cause.");
    if (what.kind == kind::kLeave)
      return none(what.actor + "'s agent left, and the world is not told why.");
    if (happening.value.with_interventions &&
        (what.kind == kind::kCue || what.kind == kind::kAnnounce || what.kind == kind::kRespawn)) {
      return none("That came from the director or a controller, outside the world: a first cause.");
    }
    Causes causes;
    for (const Happening& other : between(past_.events(), tick, tick)) {
      const Event& act = other.value.event;
      if (&other < &happening && act.kind == kind::kAct && !what.actor.empty() &&
          (act.actor == what.actor || act.target == what.actor)) {
        causes.list.push_back(event(other));
      }
    }
    causes.add(movement(what.actor, tick));
    causes.end = "The world's rules brought that about, and rules give no reasons.";
    return unstated(std::move(causes));
  }

  Causes movement(const std::string& who, Tick tick) const {
    return latest_command(who, tick, {"move", "go_to", "follow"});
  }

  Causes latest_command(const std::string& who, Tick tick,
                        const std::vector<std::string>& names) const {
    for (const auto& given : between(past_.life_of(who).commands, 0, tick) | std::views::reverse) {
      const std::string_view name = kCommandNames.at(given.value.index());
      if (!is_listed(names, name)) continue;
      return only({{given.tick, who, "command", command_text(who, given.value)}, [=, this, &given] {
                     return deed(who, given.tick, name, detail_of(given.value), "");
                   }});
    }
    return past_.start() > 0 ? too_old() : none(who + " had given no command for it.");
  }

  /// A command that took effect in that tick was decided in the one before.
  Causes deed(const std::string& who, Tick tick, std::string_view name, const std::string& detail,
              const std::string& whom) const {
    if (tick - 1 <= past_.start() && past_.start() > 0) return too_old();
    Causes causes = reasons(who, tick - 1, name, detail);
    if (!causes.list.empty()) return causes;
    return only({{tick - 1, who, "no_reason", who + " reported no reason for it"},
                 [=, this] { return circumstances(who, tick - 1, whom); }});
  }

  Causes reasons(const std::string& who, Tick tick, std::string_view name,
                 const std::string& detail) const {
    Causes causes;
    for (const auto& [given, reason] : between(past_.life_of(who).reasons, tick, tick)) {
      const bool is_for_it = reason.deed.empty() ? name != Reason::kState : reason.deed == name;
      if (!is_for_it || (!reason.detail.empty() && reason.detail != detail)) continue;
      causes.list.push_back(
          {{tick, who, "reason", who + "'s reason: " + reason.text},
           [=, this, &grounds = reason.grounds] { return of_grounds(who, tick, grounds); }});
    }
    return causes;
  }

  /// What the recording holds of the moment of a decision that has no reason.
  Causes circumstances(const std::string& who, Tick tick, const std::string& whom) const {
    Causes causes;
    if (!whom.empty()) causes.add(feeling(who, whom, tick, {}));
    for (const Line& line : between(past_.lines(), tick, tick)) {
      if (line.value.chat.is_for(who) && reached(line, who)) causes.list.push_back(speech(line));
    }
    causes.add(present_state(who, tick));
    causes.end =
        fmt::format("{} reported nothing else. A bot gives its reasons with because().", who);
    return unstated(std::move(causes));
  }

  // Minds.

  Causes present_state(const std::string& who, Tick tick) const {
    const auto states = between(past_.life_of(who).states, 0, tick);
    return states.empty() ? none(who + " had reported no state.") : only(state(who, states.back()));
  }

  Cause state(const std::string& who, const CauseIndex::At<Transition>& move) const {
    return {{move.tick, who, "state", state_text(who, move.value)}, [=, this, &move] {
              Causes causes = reasons(who, move.tick, Reason::kState, move.value.to);
              causes.end = who + " reported nothing more of why.";
              return causes;
            }};
  }

  Cause appraisal(const std::string& who, const CauseIndex::At<Appraisal>& felt) const {
    return {{felt.tick, who, "appraisal", appraisal_text(who, felt.value)}, [=, this, &felt] {
              if (!felt.value.grounds.empty())
                return of_grounds(who, felt.tick, felt.value.grounds);
              Causes causes = none(who + " did not report how that came to mind.");
              for (const Line& line : between(past_.lines(), felt.tick, felt.tick)) {
                if (line.value.speech.from == felt.value.cause && reached(line, who)) {
                  causes.list.push_back(speech(line));
                }
              }
              return unstated(std::move(causes));
            }};
  }

  Causes feeling(const std::string& who, const std::string& other, Tick tick,
                 std::optional<bool> low, std::optional<double> level = {}) const {
    const auto [falls, moves] = lasting_moves(past_.life_of(who), other, tick, low, level);
    const std::string subject = fmt::format("{}'s feeling for {}", who, other);
    const auto appraised =
        std::ranges::count_if(moves, [](const auto& one) { return one.appraisal != nullptr; });
    Causes causes = none(fmt::format("No appraisal that {} reported {} the feeling for {}.", who,
                                     falls ? "lowered" : "raised", other));
    double largest = 0;
    for (const FeelingMove& move : moves) {
      if (move.appraisal == nullptr || move.lasting < kLeastShareShown * largest) continue;
      std::string text = move.is_first_report
                             ? fmt::format("{} is first reported, at {:.2f}", subject, move.to)
                             : fmt::format("{} {} from {:.2f} to {:.2f}", subject,
                                           falls ? "falls" : "rises", move.from, move.to);
      if (causes.list.empty() && appraised > 1) {
        text += fmt::format(", the largest of {} such changes that lasted", appraised);
      }
      largest = std::max(largest, move.lasting);
      causes.list.push_back(
          {{move.appraisal->tick, who, "feeling", std::move(text)},
           [=, this, &felt = *move.appraisal] { return only(appraisal(who, felt)); }});
    }
    const auto first = std::ranges::find(moves, true, &FeelingMove::is_first_report);
    if (first != moves.end() && first->appraisal == nullptr &&
        first->lasting >= kLeastShareShown * largest) {
      const bool is_older = first->tick <= past_.start();
      Cause start{{first->tick, who, "feeling",
                   fmt::format("{} is {:.2f} to begin with", subject, first->to)},
                  [=, this] {
                    return is_older ? too_old()
                                    : none("That is how they stood at the start: a first cause.");
                  }};
      causes.list.insert(causes.list.begin() + (largest > 0 ? 1 : 0), std::move(start));
    }
    return causes;
  }

  // Grounds.

  Causes of_grounds(const std::string& who, Tick tick, const Attributes& grounds) const {
    const auto text = [&](const char* name) { return std::string(text_attribute(grounds, name)); };
    const auto* given_tick = find_attribute<std::int64_t>(grounds, ground::kTick);
    const Tick when = given_tick != nullptr ? std::min(*given_tick, tick) : tick;
    Causes causes;
    if (const std::string other = text(ground::kUnanswered); !other.empty()) {
      causes.add(unanswered(who, other, text(ground::kSubject), tick));
    }
    if (const std::string other = text(ground::kAbsent); !other.empty()) {
      causes.list.push_back(
          {{tick, other, "silence", fmt::format("{} has not come to {}", other, who)},
           [=, this] { return unstated(present_state(other, tick)); }});
    }
    if (!text(ground::kEmotion).empty() || !text(ground::kAppraisal).empty()) {
      causes.add(latest_appraisal(who, when, grounds));
    }
    if (const std::string other = text(ground::kFeeling); !other.empty()) {
      const bool* low = find_attribute<bool>(grounds, ground::kLow);
      const double* level = find_attribute<double>(grounds, ground::kLevel);
      causes.add(feeling(who, other, tick, low != nullptr ? std::optional(*low) : std::nullopt,
                         level != nullptr ? std::optional(*level) : std::nullopt));
    }
    if (const auto* id = find_attribute<std::int64_t>(grounds, ground::kMessage)) {
      causes.add(message(who, tick, *id));
    }
    if (const std::string kind = text(ground::kEvent); !kind.empty()) {
      causes.add(perceived_event(when, kind, text(ground::kBy)));
    }
    if (const std::string action = text(ground::kDid); !action.empty()) {
      causes.add(own_action(who, tick, action));
    }
    if (const std::string sight = text(ground::kSeen); !sight.empty()) {
      causes.list.push_back(seen(who, when, sight, text(ground::kBy)));
    }
    if (causes.end.empty()) causes.end = end_of_grounds(who, grounds);
    return causes;
  }

  /// `doer`, if given, is the one whose behaviour the mind read from it.
  Cause seen(const std::string& who, Tick tick, const std::string& sight,
             const std::string& doer) const {
    return {{tick, who, "sight", fmt::format("{} sees {}", who, sight)}, [=, this] {
              Causes causes = doer.empty() ? Causes()
                                           : latest_command(doer, tick,
                                                            {"move", "go_to", "follow", "act",
                                                             "pick_up", "drop", "give"});
              causes.end = fmt::format("What {} saw is the first cause that any mind names.", who);
              return unstated(std::move(causes));
            }};
  }

  Causes latest_appraisal(const std::string& who, Tick tick, const Attributes& grounds) const {
    const std::string_view emotion = text_attribute(grounds, ground::kEmotion);
    const std::string_view name = text_attribute(grounds, ground::kAppraisal);
    const std::string_view by = text_attribute(grounds, ground::kBy);
    for (const auto& felt : between(past_.life_of(who).appraisals, 0, tick) | std::views::reverse) {
      if (&felt.value.grounds != &grounds && (name.empty() || felt.value.event == name) &&
          (by.empty() || equals_any_case(felt.value.cause, by)) &&
          (emotion.empty() || find_named(felt.value.emotions, emotion) != nullptr)) {
        return only(appraisal(who, felt));
      }
    }
    return past_.start() > 0 ? too_old() : none(who + " reported no appraisal that it came from.");
  }

  Causes message(const std::string& who, Tick tick, MessageId id) const {
    const Line* line = past_.find_line(id);
    if (line == nullptr) return too_old();
    if (line->tick <= tick && (reached(*line, who) || line->value.speech.from == who))
      return only(speech(*line));
    return none(fmt::format("{0} names message {1}, which had not reached {0}.", who, id));
  }

  Causes perceived_event(Tick tick, const std::string& kind, const std::string& by) const {
    Causes causes;
    for (const Happening& happening : between(past_.events(), tick, tick)) {
      const Event& what = happening.value.event;
      if (what.kind == kind && (by.empty() || equals_any_case(what.actor, by))) {
        causes.list.push_back(event(happening));
      }
    }
    if (causes.list.size() > 1) return unstated(std::move(causes));  // It may be any of them.
    return causes.list.empty() ? too_old() : causes;
  }

  Causes own_action(const std::string& who, Tick tick, const std::string& action) const {
    for (const Line& line : between(past_.lines(), tick + 1, tick + 1)) {
      if (line.value.speech.from == who && equals_any_case(line.value.chat.subject, action)) {
        return only(speech(line));
      }
    }
    return too_old();
  }

  // What was not delivered.

  static Cause undelivered(const Line& line, const std::string& receiver) {
    const bool is_lost = is_listed(line.value.losers, receiver);
    const MessageId id = line.value.speech.id;
    const std::string how = is_lost ? "never reaches " + receiver : receiver + " is out of earshot";
    return {
        {line.tick, line.value.speech.from, "loss", fmt::format("{} [{}]", line.value.text, how)},
        [=] {
          return none(is_lost ? fmt::format("Message {} was lost by chance: a first cause.", id)
                              : fmt::format("The world did not carry message {} that far.", id));
        }};
  }

  /// With a subject, the silence began with the latest such proposal.
  Causes unanswered(const std::string& who, const std::string& other, const std::string& subject,
                    Tick tick) const {
    Causes causes;
    std::vector<Cause> own;
    for (const Line& line :
         between(past_.lines(), tick - kLongestSilence, tick) | std::views::reverse) {
      const Chat& chat = line.value.chat;
      const bool is_on_topic =
          subject.empty() || (chat.kind != ChatKind::kTalk && chat.kind != ChatKind::kAction &&
                              equals_any_case(chat.subject, subject));
      if (!is_on_topic) continue;
      if (passes(line, other, who)) {
        if (!reached(line, who)) {
          causes.list.push_back(undelivered(line, who));
        } else if (subject.empty()) {
          break;
        }
      } else if (passes(line, who, other)) {
        if (!reached(line, other)) own.push_back(undelivered(line, other));
        if (chat.kind == ChatKind::kProposal && !subject.empty()) break;
      }
    }
    causes.add({std::move(own)});
    if (!causes.list.empty()) return causes;
    return only(
        {{tick, other, "silence",
          fmt::format("{} has not answered {}, though no line between them was lost", other, who)},
         [=, this] { return unstated(present_state(other, tick)); }});
  }

  const CauseIndex& past_;
};

/// A lesser cause is followed only as far as something that happened in the world.
void add_lesser(Cause cause, int depth, Trail& trail) {
  constexpr int kDeepest = 3;
  for (;; ++depth) {
    cause.step.depth = depth;
    trail.steps.push_back(cause.step);
    if (depth == kDeepest || (cause.step.kind != "feeling" && cause.step.kind != "appraisal"))
      return;
    Causes further = cause.causes();
    if (further.list.empty()) return;
    cause = std::move(further.list.front());
  }
}

}  // namespace

Trail trail_of(const CauseIndex& past, const Moment& moment) {
  const Inquiry inquiry(past);
  Trail trail;
  Causes causes = inquiry.of_moment(moment);
  while (!causes.list.empty()) {
    if (trail.steps.size() >= kMostSteps) {
      trail.end = fmt::format(
          "It goes on, but one answer has about {} steps. Ask about the last one.", kMostSteps);
      return trail;
    }
    for (std::size_t i = 1; i < causes.list.size() && i <= kMostLesserCauses; ++i) {
      add_lesser(causes.list[i], 1, trail);
    }
    const Cause main = std::move(causes.list.front());
    trail.steps.push_back(main.step);
    causes = main.causes();
  }
  trail.end = std::move(causes.end);
  return trail;
}

}  // namespace hamlet
