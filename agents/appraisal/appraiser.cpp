#include "hamlet/agents/appraisal/appraiser.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace hamlet::appraisal {
namespace {

using affect::Emotion;
using bdi::Term;

constexpr std::array<std::string_view, 3> kStatuses{"attempt", "success", "failure"};

constexpr double kForgotten = 0.1;
/// The utility of the goal, which is never posted, to uphold a standard.
constexpr double kUpholding = 0.6;
/// What is left of an intensity when a plan is already coping with the same thing.
constexpr double kInHand = 0.5;
constexpr double kOutdatedFading = 4;
constexpr double kObjectShare = 0.25;
constexpr bdi::Milliseconds kExpressionTime = 3000;
constexpr double kHabituation = 0.6;
constexpr double kHabitHalfLife = 60;

/// How far, and which way, an emotion moves the preference for whoever caused it.
double effect_on_preference(Emotion emotion) {
  switch (emotion) {
    case Emotion::kJoy:
    case Emotion::kAdmiration:
    case Emotion::kGratitude:
      return 1;
    case Emotion::kDistress:
    case Emotion::kReproach:
    case Emotion::kAnger:
      return -1;
    case Emotion::kHope:
      return 0.25;
    case Emotion::kFear:
      return -0.25;
    default:
      return 0;
  }
}

Term any() { return Term::variable(); }
Term atom_for(Emotion emotion) { return Term::atom(affect::name_of(emotion)); }
bool same_deed(const Deed& a, const Deed& b) {
  return a.actor == b.actor && a.behaviour == b.behaviour;
}

}  // namespace

std::string_view name_of(Status status) { return kStatuses[static_cast<std::size_t>(status)]; }

Appraiser::Appraiser(bdi::Agent& agent, const Settings& settings)
    : agent_(agent), settings_(settings) {
  agent.define(".interpret", {3, 4}, [this](bdi::Call& call) {
    const auto* status = std::ranges::find(kStatuses, call.text(2));
    if (status == kStatuses.end()) call.expected(2, "attempt, success or failure");
    if (!call.literal(1).is_ground()) call.expected(1, "a behaviour with no variables");
    const double strength = call.size() > 3 ? call.number(3) : 1;
    if (!(strength >= 0)) call.expected(3, "a strength from 0 to 1");
    appraise({Term::atom(call.text(0)), call[1], static_cast<Status>(status - kStatuses.begin())},
             std::min(strength, 1.0));
    return true;
  });
  agent.define_function(".conformance", 1, [this](bdi::Call& call) {
    return conformance_of(readings_of(Term::atom(agent_.name()), call.literal(0)));
  });
  if (settings.learning) learn_from_plans();
}

bool Appraiser::covers(const Term& pattern, const Term& term) {
  return agent_.believes(Term::structure(bdi::Op::kUnify, Term::atom("="), {{pattern, term}}));
}

std::vector<Term> Appraiser::readings_of(const Term& actor, const Term& behaviour) {
  std::vector<Term> readings{behaviour};
  for (const Term& group : agent_.answers(Term::make("counts_as", {actor, behaviour, any()}))) {
    readings.push_back(group[2]);
  }
  return readings;
}

double Appraiser::conformance_of(const std::vector<Term>& readings) {
  for (const Term& reading : readings) {
    for (const Term& standard : agent_.answers(Term::make("standard", {reading, any()}))) {
      if (standard[1].is_number()) return std::clamp(standard[1].value(), -1.0, 1.0);
    }
  }
  return 0;
}

double Appraiser::wish_for(const Deed& deed, const std::vector<Term>& readings) {
  const bool own = deed.actor.text() == agent_.name();
  double wish = 0;
  const auto weigh = [&](const Term& goal, double utility) {
    const bool hinders = goal.is("hinder", 2);
    if (own ? !goal.is("do", 1) : !hinders && !goal.is("help", 2)) return;
    utility = std::min(utility, 1.0);
    if (utility <= std::abs(wish) || (!own && !covers(goal[0], deed.actor))) return;
    const Term& wanted = goal[goal.arity() - 1];
    if (std::ranges::any_of(readings, [&](const Term& one) { return covers(wanted, one); })) {
      wish = hinders ? -utility : utility;
    }
  };
  for (const Term& concern : agent_.answers(Term::make("concern", {any(), any()}))) {
    if (concern[1].is_number()) weigh(concern[0], concern[1].value());
  }
  // Only a top-level goal has a utility, which all its subgoals share.
  for (const bdi::IntentionView& intention : agent_.intentions()) {
    for (const auto& goal : intention.goals) weigh(goal.literal, intention.utility.value_or(0));
  }
  return wish;
}

bool Appraiser::remember(const Deed& deed) {
  const Term fact =
      Term::make("deed", {deed.actor, deed.behaviour, Term::atom(name_of(deed.status))});
  if (deed.status == Status::kAttempt && agent_.believes(fact)) return false;
  agent_.forget(Term::make("deed", {deed.actor, deed.behaviour, any()}));
  agent_.believe(fact);
  return true;
}

void Appraiser::appraise(const Deed& deed, double strength) {
  if (!remember(deed)) return;
  const std::vector<Term> readings = readings_of(deed.actor, deed.behaviour);
  const double conformance = conformance_of(readings);
  double wish = wish_for(deed, readings);
  if (deed.status != Status::kAttempt) {
    for (Entry& entry : register_) {
      entry.outdated |= entry.deed.status == Status::kAttempt && same_deed(entry.deed, deed);
    }
  }
  if (deed.status == Status::kSuccess) {
    return appraise_success({.deed = deed, .relevance = wish, .conformance = conformance},
                            strength);
  }
  if (std::abs(conformance) * kUpholding > std::abs(wish)) wish = conformance * kUpholding;
  const bool prospect = deed.status == Status::kAttempt;
  const Entry entry{.deed = deed, .relevance = prospect ? wish : -wish};
  if (std::abs(wish) * strength <= settings_.relevance_threshold) return;
  const Emotion good = prospect ? Emotion::kHope : Emotion::kRelief;
  const Emotion bad = prospect ? Emotion::kFear : Emotion::kDisappointment;
  enter(entry, entry.relevance > 0 ? good : bad, std::abs(wish) * strength);
}

void Appraiser::appraise_success(const Entry& base, double strength) {
  const bool own = base.deed.actor.text() == agent_.name();
  const double relevance = base.relevance * strength;
  const double conformance = base.conformance * strength;
  const auto by_standard = [&](Emotion self_good, Emotion self_bad, Emotion good, Emotion bad) {
    if (conformance > 0) return own ? self_good : good;
    return own ? self_bad : bad;
  };
  const bool matters = std::abs(relevance) > settings_.relevance_threshold;
  const bool is_judged = std::abs(conformance) > settings_.conformance_threshold;
  // The compound comes first, so that it is the one shown when all are as strong.
  const double both = std::sqrt(std::max(relevance * conformance, 0.0));
  if (matters && is_judged && both > settings_.compound_threshold) {
    enter(base,
          by_standard(Emotion::kGratification, Emotion::kRemorse, Emotion::kGratitude,
                      Emotion::kAnger),
          std::max(std::abs(relevance), std::abs(conformance)));
  }
  if (matters) enter(base, relevance > 0 ? Emotion::kJoy : Emotion::kDistress, std::abs(relevance));
  if (is_judged) {
    enter(base,
          by_standard(Emotion::kPride, Emotion::kShame, Emotion::kAdmiration, Emotion::kReproach),
          std::abs(conformance));
  }
}

void Appraiser::enter(Entry entry, Emotion emotion, double intensity) {
  entry.emotion = emotion;
  entry.intensity = intensity;
  if (settings_.habituation) {
    const std::string kind =
        to_string(Term::make(atom_for(emotion), {entry.deed.actor, entry.deed.behaviour}));
    entry.intensity *= std::pow(kHabituation, exposure_[kind]++);
  }
  const auto earlier = std::ranges::find_if(register_, [&](const Entry& old) {
    return old.emotion == emotion && same_deed(old.deed, entry.deed);
  });
  if (earlier != register_.end() && agent_.pursues(earlier->coping)) {
    entry.intensity *= kInHand;
    entry.coping = earlier->coping;
  }
  if (entry.intensity < kForgotten) return;
  const Entry felt = entry;
  if (earlier != register_.end()) {
    entry.intensity = std::max(entry.intensity, earlier->intensity);
    register_.erase(earlier);
  } else if (register_.size() >= kMostEntries) {
    const auto weakest = std::ranges::min_element(register_, {}, &Entry::intensity);
    agent_.drop(weakest->coping);
    register_.erase(weakest);
  }
  register_.push_back(std::move(entry));
  news_.emplace_back(felt).interpretation = agent_.running_step();
  express(felt);
  cope(register_.back());
  change_preferences(felt);
}

void Appraiser::express(const Entry& entry) {
  if (entry.intensity <= settings_.expression_threshold) return;
  if (agent_.time() < showing_until_ && entry.intensity <= showing_) return;
  const Term goal = Term::make(
      "express", {atom_for(entry.emotion), Term::number(entry.intensity), entry.deed.actor});
  if (!agent_.has_plans_for(goal)) return;
  showing_ = entry.intensity;
  showing_until_ = agent_.time() + kExpressionTime;
  agent_.drop(expression_);
  expression_ = agent_.achieve(goal);
}

void Appraiser::change_preferences(const Entry& entry) {
  const double change =
      effect_on_preference(entry.emotion) * entry.intensity * settings_.preference_rate;
  if (change == 0) return;
  if (entry.deed.actor.text() != agent_.name())
    change_preference(entry.deed.actor, change, entry.deed);
  for (const Term& part : entry.deed.behaviour.arguments()) {
    if (agent_.believes(Term::make("thing", {part}))) {
      change_preference(part, change * kObjectShare, entry.deed);
    }
  }
}

void Appraiser::change_preference(const Term& subject, double change, const Deed& cause) {
  const Term query = Term::make("preference", {subject, any()});
  const std::vector<Term> known = agent_.answers(query);
  const double before =
      !known.empty() && known[0][1].is_number() ? std::clamp(known[0][1].value(), -1.0, 1.0) : 0;
  // The nearer to either end, the harder it is to move further.
  const double room = change * before > 0 ? 1 - std::abs(before) : 1;
  const double after = std::clamp(before + change * room, -1.0, 1.0);
  agent_.forget(query);
  agent_.believe(Term::make("preference", {subject, Term::number(after)}));
  const double threshold = settings_.preference_threshold;
  if (std::abs(after) <= threshold || (std::abs(before) > threshold && before * after > 0)) return;
  const Emotion liked = subject == cause.actor ? Emotion::kLove : Emotion::kLiking;
  const Emotion disliked = subject == cause.actor ? Emotion::kHate : Emotion::kDisliking;
  enter({.deed = {subject, Term::atom("appeal"), Status::kSuccess}}, after > 0 ? liked : disliked,
        std::abs(after));
}

double Appraiser::urgency_of(const Entry& entry) const {
  double total = entry.intensity;
  if (settings_.combined_coping) {
    // Other emotions about the same person lend their weight, if they pull the same way.
    for (const Entry& other : register_) {
      const double agreement =
          effect_on_preference(other.emotion) * effect_on_preference(entry.emotion);
      if (&other != &entry && other.deed.actor == entry.deed.actor && agreement > 0) {
        total += (1 - total) * other.intensity * kInHand;
      }
    }
  }
  return total * settings_.coping_weight;
}

void Appraiser::cope(Entry& entry) {
  if (entry.coping != 0) return agent_.set_utility(entry.coping, urgency_of(entry));
  const Deed& deed = entry.deed;
  const Term goal = Term::make("cope", {atom_for(entry.emotion), deed.actor, deed.behaviour});
  if (!agent_.has_plans_for(goal)) return;
  std::vector<Term> annotations{Term::make("utility", {Term::number(urgency_of(entry))}),
                                Term::make("boredom", {Term::number(kForgotten)})};
  if (settings_.combined_coping) {
    for (const Entry& other : register_) {
      if (other.emotion == entry.emotion || other.deed.actor != deed.actor) continue;
      annotations.push_back(Term::make("also", {atom_for(other.emotion)}));
    }
  }
  entry.coping = agent_.achieve(goal.annotated(annotations));
}

void Appraiser::update() {
  const double seconds = static_cast<double>(agent_.time() - updated_) / 1000;
  updated_ = agent_.time();
  const double recency = std::exp2(-seconds / settings_.half_life);
  for (Entry& entry : register_) {
    entry.intensity *= entry.outdated ? std::pow(recency, kOutdatedFading) : recency;
    if (entry.intensity < kForgotten) agent_.drop(entry.coping);
  }
  std::erase_if(register_, [](const Entry& entry) { return entry.intensity < kForgotten; });
  for (Entry& entry : register_) {
    if (!agent_.pursues(entry.coping)) entry.coping = 0;
    if (entry.coping != 0) agent_.set_utility(entry.coping, urgency_of(entry));
  }
  for (auto& [kind, times] : exposure_) times *= std::exp2(-seconds / kHabitHalfLife);
  std::erase_if(exposure_, [](const auto& habit) { return habit.second < 0.01; });
}

void Appraiser::learn_from_plans() {
  agent_.hooks().plan_ended = [this](const Term& label, const Term& /*goal*/, bool succeeded) {
    Record& record = records_[to_string(label.with_annotations({}))];
    ++record.tries;
    record.successes += succeeded ? 1 : 0;
  };
  agent_.hooks().choose_plan = [this](const Term&, std::span<const bdi::PlanOption> options) {
    // Laplace's rule gives an untried plan even odds, which leave its utility as it is.
    const auto promise = [this](const bdi::PlanOption& option) {
      const auto found = option.label ? records_.find(to_string(option.label.with_annotations({})))
                                      : records_.end();
      const Record record = found != records_.end() ? found->second : Record();
      return option.utility * 2 * (record.successes + 1) / (record.tries + 2);
    };
    return std::optional(
        static_cast<std::size_t>(std::ranges::max_element(options, {}, promise) - options.begin()));
  };
}

}  // namespace hamlet::appraisal
