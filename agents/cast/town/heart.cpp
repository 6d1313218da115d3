#include "agents/cast/town/heart.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace hamlet::cast {
namespace {

using affect::Emotion;

constexpr double kDeepestLastingFeeling = 2.5;

Facts facts_about(const Occurrence& occurrence) {
  Facts facts = occurrence.facts;
  if (const Acquaintance* cause = occurrence.cause) {
    if (cause->feeling > 0) facts |= fact::kFond;
    if (cause->feeling < 0) facts |= fact::kAverse;
    if (cause->attractive) facts |= fact::kAttractive;
    if (cause->rival) facts |= fact::kRival;
    if (cause->kin) facts |= fact::kKin;
    if (cause->animal) facts |= fact::kAnimal;
  }
  if (const Acquaintance* target = occurrence.target) {
    if (target->feeling > 0) facts |= fact::kFondOfTarget;
    if (target->feeling < 0) facts |= fact::kAverseToTarget;
  }
  return facts;
}

Attributes values_in(const affect::Eec& eec) {
  Attributes variables;
  const std::array values{eec.desirability, eec.praiseworthiness, eec.appealingness,
                          eec.likelihood,   eec.liking,           eec.realization};
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] != 0) variables.push_back({affect::Eec::keys()[i], to_thousandths(values[i])});
  }
  return variables;
}

/// All but its emotions.
Appraisal appraisal_of(const Rules& rules, const Occurrence& occurrence, const Acquaintance* about,
                       Attributes variables) {
  Appraisal appraisal{.event = rules.events[occurrence.event].name,
                      .variables = std::move(variables)};
  if (occurrence.cause != nullptr) appraisal.cause = occurrence.cause->name;
  if (occurrence.target != nullptr) appraisal.target = occurrence.target->name;
  if (about != nullptr && about != occurrence.cause)
    appraisal.variables.push_back({"towards", about->name});
  return appraisal;
}

int smilies_of(double balance) {
  return static_cast<int>(std::lround(std::clamp(balance, -1.0, 1.0) * kMostSmilies));
}

}  // namespace

Heart::Heart(const Rules& rules, const Role& character, Acquaintances& people,
             std::shared_ptr<affect::AffectModel> model)
    : rules_(rules),
      character_(character),
      people_(people),
      model_(model ? std::move(model) : rules.make_model(character)),
      simplex_(dynamic_cast<affect::Simplex*>(model_.get())),
      feelings_(rules.feelings) {
  people.on_recall = [this](Acquaintance& other, Tick since) { catch_up(other, since); };
  for (const Relation& relation : character.relations) {
    Acquaintance* other = people.meet(relation.name);
    if (other == nullptr) continue;
    other->kin = relation.kin;
    set_feeling(*other, relation.feeling);
  }
}

void Heart::advance(Tick now) {
  const Tick passed = now_ == kNever ? 1 : now - now_;
  now_ = now;
  bool stepped = false;
  for (unspent_ms_ += passed * kTickMilliseconds; unspent_ms_ >= model_->step_ms();
       unspent_ms_ -= model_->step_ms()) {
    model_->step();
    stepped = true;
  }
  for (Acquaintance* other : people_.in_mind()) {
    other->ceiling += rules_.forgiveness.recovery * static_cast<double>(passed);
    other->grudge -= std::min(other->grudge, fading_of(*other) * static_cast<double>(passed));
    if (stepped) refresh(*other);
  }
  if (!stepped) return;
  stepped_at_ = now;
  // Under SIMPLEX, an event also moves feelings for those who take no part in it.
  if (simplex_ != nullptr) return;
  people_.set_aside_if(now, [this](const Acquaintance& other) {
    return other.missed && !other.in_sight && !other.in_company && is_settled(other);
  });
}

double Heart::fading_of(const Acquaintance& other) const {
  return other.grudge > 0 && other.bond > 0 ? rules_.forgiveness.fading * other.bond : 0;
}

bool Heart::is_settled(const Acquaintance& other) const {
  if (other.reported_feeling != other.feeling || fading_of(other) > 0) return false;
  const auto felt = model_->intensities_towards(other.name);
  return std::ranges::all_of(affect::kEmotions, [&](Emotion each) { return felt[each] == 0; }) &&
         other.feeling == feelings_.lasting(other.name) - other.grudge;
}

void Heart::catch_up(Acquaintance& other, Tick since) const {
  if (std::isinf(other.ceiling)) return;
  // While a feeling is hurt, each step puts the ceiling back to it.
  if (other.feeling < rules_.forgiveness.hurt_below) since = stepped_at_;
  // A product would round otherwise than the sums in advance().
  for (Tick tick = since; tick < now_; ++tick) other.ceiling += rules_.forgiveness.recovery;
}

void Heart::set_feeling(Acquaintance& other, double feeling) {
  feelings_.preset(other.name, feeling);
  if (simplex_ != nullptr) {
    simplex_->set_relationship(
        other.name, {.pleasure = std::clamp(feeling / kDeepestLastingFeeling, -1.0, 1.0)});
  }
  other.tied = true;
  other.bond = feeling;
  other.grudge = 0;
  other.ceiling = Acquaintance().ceiling;
  refresh(other);
}

void Heart::refresh(Acquaintance& other) const {
  other.feeling = std::min(feelings_.towards(other.name, *model_) - other.grudge, other.ceiling);
  if (rules_.forgiveness.slow && other.feeling < rules_.forgiveness.hurt_below) {
    other.ceiling = other.feeling;
  }
}

Heart::Triangle Heart::triangle_of(const Occurrence& occurrence) const {
  if (occurrence.cause == nullptr || occurrence.target == nullptr) return {};
  for (const Triangle triangle : {Triangle{occurrence.cause, occurrence.target},
                                  Triangle{occurrence.target, occurrence.cause}}) {
    // By the lasting feeling, since a fit of anger does not end jealousy.
    if (triangle.beloved->attractive && triangle.rival->rival &&
        triangle.beloved->bond > character_.manners.jealous_above) {
      return triangle;
    }
  }
  return {};
}

void Heart::feel(Turn& turn, const Occurrence& occurrence) {
  const auto [beloved, rival] = triangle_of(occurrence);
  const Facts facts = facts_about(occurrence) | (beloved != nullptr ? fact::kJealous : 0);
  const Acquaintance* dearest = beloved != nullptr ? beloved : occurrence.target;
  if (dearest == nullptr) dearest = occurrence.cause;
  const double feeling = dearest != nullptr ? dearest->feeling : 0;
  const std::array<Acquaintance*, 5> by_role{occurrence.cause, occurrence.target, beloved, rival};
  const auto holds = [&](const auto& line) {
    return (facts & line.when) == line.when && (facts & line.unless) == 0;
  };
  if (simplex_ != nullptr) {
    for (const Impact& impact : rules_.events[occurrence.event].impacts) {
      if (!holds(impact)) continue;
      undergo(turn, occurrence, impact, by_role[static_cast<std::size_t>(impact.towards)]);
    }
    return;
  }
  for (const Reaction& reaction : rules_.events[occurrence.event].reactions) {
    if (!holds(reaction)) continue;
    react(turn, occurrence, reaction, by_role[static_cast<std::size_t>(reaction.towards)], feeling);
  }
}

void Heart::learn(Turn& turn, const Occurrence& news) {
  const EventRule& rule = rules_.events[news.event];
  if (simplex_ != nullptr ? !rule.impacts.empty() : !rule.reactions.empty())
    return feel(turn, news);
  report_appraisal(turn, appraisal_of(rules_, news, news.cause, {}));
}

void Heart::appraise(Turn& turn, const std::string& event, const std::string& cause,
                     const affect::Eec& eec) {
  Acquaintance* about = people_.find(cause);
  Appraisal appraisal{
      .event = event, .cause = about != nullptr ? about->name : cause, .variables = values_in(eec)};
  remember(model_->appraise(eec, appraisal.cause), about, appraisal.emotions);
  if (about != nullptr) refresh(*about);
  report_appraisal(turn, std::move(appraisal));
}

void Heart::react(Turn& turn, const Occurrence& occurrence, const Reaction& reaction,
                  Acquaintance* about, double feeling) {
  const double scale = occurrence.strength * std::max(0.0, 1 + reaction.per_feeling * feeling);
  affect::Eec eec = reaction.eec.scaled(scale);
  Appraisal appraisal = appraisal_of(rules_, occurrence, about, values_in(eec));

  // A model judges either the event or the person in one input, and a row may speak of both.
  if (eec.desirability != 0 && eec.appealingness != 0) {
    elicit({.praiseworthiness = eec.praiseworthiness,
            .appealingness = std::exchange(eec.appealingness, 0),
            .agency = eec.agency},
           about, appraisal.emotions);
  }
  elicit(eec, about, appraisal.emotions);

  if (about != nullptr) {
    leave_mark(*about, reaction.trace * occurrence.strength, reaction.provokes, turn.tick());
  }
  report_appraisal(turn, std::move(appraisal));
}

void Heart::undergo(Turn& turn, const Occurrence& occurrence, const Impact& impact,
                    Acquaintance* about) {
  affect::Happening happening = impact.happening;
  const auto add = [&](const std::vector<affect::Consequence>& changes, const Acquaintance* whose) {
    if (whose == nullptr) return;
    for (const affect::Consequence& each : changes) {
      happening.consequences.push_back({each.goal, each.change, whose->name});
    }
  };
  add(impact.theirs, about);
  add(impact.targets, occurrence.target);
  for (affect::Consequence& each : happening.consequences) {
    each.change = std::clamp(each.change * occurrence.strength, -1.0, 1.0);
  }
  Appraisal appraisal = appraisal_of(rules_, occurrence, about, variables_of(happening));

  const auto elicited =
      simplex_->experience(happening, about != nullptr ? about->name : std::string_view());
  remember(elicited, about, appraisal.emotions);
  if (about != nullptr) {
    affect::ByEmotion<double> felt;
    for (const affect::Felt& each : elicited) felt[each.emotion] = each.intensity;
    leave_mark(*about,
               rules_.forgiveness.trace_of_anger * felt[Emotion::kAnger] +
                   rules_.forgiveness.trace_of_gratitude * felt[Emotion::kGratitude],
               /*provokes=*/felt[Emotion::kAnger] > 0, turn.tick());
  }
  report_appraisal(turn, std::move(appraisal));
}

void Heart::report_appraisal(Turn& turn, Appraisal appraisal) const {
  appraisal.grounds = grounds;
  turn.report().appraisal(std::move(appraisal));
}

void Heart::leave_mark(Acquaintance& other, double trace, bool provokes, Tick now) const {
  if (rules_.forgiveness.slow) {
    other.grudge = std::clamp(other.grudge + trace, 0.0, rules_.forgiveness.deepest_trace);
  }
  if (provokes) {
    other.provoked_at = now;
    other.unanswered_since = std::min(other.unanswered_since, now);
  }
  refresh(other);
}

void Heart::elicit(const affect::Eec& eec, Acquaintance* about, Attributes& emotions) {
  remember(model_->appraise(eec, about != nullptr ? about->name : std::string_view()), about,
           emotions);
}

void Heart::remember(std::span<const affect::Felt> elicited, Acquaintance* about,
                     Attributes& emotions) {
  if (about != nullptr) {
    feelings_.remember(about->name, elicited);
    about->bond = feelings_.lasting(about->name);
  }
  add_emotions(emotions, elicited);
}

Smilies Heart::smilies_for(const Acquaintance& other) const {
  const auto felt = model_->intensities_towards(other.name);
  return {.joy = smilies_of(felt[Emotion::kJoy] - felt[Emotion::kDistress]),
          .liking = smilies_of(other.feeling / kDeepestLastingFeeling),
          .anger = smilies_of(felt[Emotion::kAnger] - felt[Emotion::kFear])};
}

void Heart::report(Turn& turn) {
  Reporter& report = turn.report();
  if (!report.levels_due()) return;
  report_affect(report, *model_);
  for (Acquaintance* other : people_.in_mind()) {
    report.level(level_group::kFeeling, other->name, other->feeling);
    other->reported_feeling = other->feeling;
  }
  if (simplex_ == nullptr) return;
  goal_reporter_.report(report, *simplex_);
  for (const Acquaintance* other : people_.in_mind()) {
    report_relationship(report, other->name, simplex_->relationship(other->name));
  }
}

}  // namespace hamlet::cast
