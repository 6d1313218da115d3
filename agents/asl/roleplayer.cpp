#include "agents/asl/roleplayer.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "agents/asl/senses.h"
#include "hamlet/proto/text.h"

namespace hamlet::asl {
namespace {

using bdi::Term;

// A walk tells of its aim once it has led straight to someone near for a while.
constexpr std::int32_t kTellingDistance = 7 * kCellSize;
constexpr Tick kTellingTime = 4;
constexpr double kCosineOfHeading = 0.985;
constexpr std::size_t kMostReported = 32;

bool heads_for(const Body& walker, const Body& other) {
  if (&walker == &other || !within(walker.location, other.location, kTellingDistance)) return false;
  const Vec3 way = other.location - walker.location;
  const Vec3 pace = walker.velocity;
  const double along = 1.0 * way.x * pace.x + 1.0 * way.y * pace.y + 1.0 * way.z * pace.z;
  return along > kCosineOfHeading * distance(way, {}) * distance(pace, {});
}

std::string word_for(const Term& term) {
  const std::string word = printable(term.text().substr(0, 40));
  return word.empty() ? "something" : word;
}

}  // namespace

void Roleplayer::sense(std::vector<Term>& percepts) {
  AslBot::sense(percepts);
  has_concerns_ = has_concerns_ ||
                  agent().believes(Term::make("concern", {Term::variable(), Term::variable()}));
  if (!has_concerns_) return;
  const auto before = std::exchange(headings_, {});
  for (const Body& walker : turn().agents()) {
    if (walker.velocity == Vec3()) continue;
    const Body* nearest = heads_for(walker, turn().self()) ? &turn().self() : nullptr;
    for (const Body& other : turn().agents()) {
      if (!heads_for(walker, other)) continue;
      if (nearest == nullptr || distance_squared(walker.location, other.location) <
                                    distance_squared(walker.location, nearest->location)) {
        nearest = &other;
      }
    }
    if (nearest == nullptr) continue;
    const std::pair pair(walker.id, nearest->id);
    const auto known = before.find(pair);
    const Tick since = headings_[pair] = known != before.end() ? known->second : turn().tick();
    if (turn().tick() - since < kTellingTime) continue;
    percepts.push_back(Term::make("heads_for", {name_term(walker.name), name_term(nearest->name)}));
  }
}

void Roleplayer::reason() {
  appraiser_.update();
  AslBot::reason();
}

void Roleplayer::report() {
  AslBot::report();
  report_appraisals();
  if (!has_concerns_) return;
  report_behaviour();
  if (turn().report().levels_due()) report_levels();
}

std::string Roleplayer::cause_named(const Term& actor) {
  const std::string person = person_named(turn(), actor.text());
  return person.empty() ? word_for(actor) : person;
}

/// The appraiser posts the goals `cope` and `express` for an emotion.
Attributes Roleplayer::grounds_of(const bdi::StepView& step) {
  if (step.goals.empty()) return {};
  const Term& root = step.goals[0].literal;
  const bool copes = root.is("cope", 3);
  if (!copes && !root.is("express", 3)) return AslBot::grounds_of(step);
  return {{ground::kEmotion, word_for(root[0])},
          {ground::kBy, cause_named(root[copes ? 1 : 2])},
          {ground::kTick, step.since / kTickMilliseconds}};
}

void Roleplayer::report_appraisals() {
  std::vector<appraisal::Entry> news = appraiser_.take_news();
  news.resize(std::min(news.size(), kMostReported));
  for (const appraisal::Entry& entry : news) {
    const appraisal::Deed& deed = entry.deed;
    const auto parts = deed.behaviour.arguments();
    ever_felt_[entry.emotion] = true;
    Attributes grounds = grounds_of(entry.interpretation);
    if (!text_attribute(grounds, ground::kSeen).empty())
      grounds.push_back({ground::kBy, cause_named(deed.actor)});
    turn().report().appraisal(
        {.event = fmt::format("{}_{}", word_for(deed.behaviour), name_of(deed.status)),
         .cause = cause_named(deed.actor),
         .target = parts.empty() ? "" : person_named(turn(), parts.back().text()),
         .variables = {{"relevance", entry.relevance}, {"conformance", entry.conformance}},
         .emotions = {{std::string(affect::name_of(entry.emotion)), entry.intensity}},
         .grounds = std::move(grounds)});
  }
}

void Roleplayer::report_levels() {
  affect::ByEmotion<double> strongest;
  for (const appraisal::Entry& entry : appraiser_.entries()) {
    strongest[entry.emotion] = std::max(strongest[entry.emotion], entry.intensity);
  }
  for (const affect::Emotion emotion : affect::kEmotions) {
    if (!ever_felt_[emotion]) continue;
    turn().report().level(level_group::kEmotion, affect::name_of(emotion), strongest[emotion]);
  }
  std::vector<Term> preferences =
      agent().answers(Term::make("preference", {Term::variable(), Term::variable()}));
  bdi::sort_unique(preferences);
  for (const Term& preference : preferences) {
    const std::string person = person_named(turn(), preference[0].text());
    if (person.empty() || !preference[1].is_number() || !std::isfinite(preference[1].value()))
      continue;
    turn().report().level(level_group::kFeeling, person, preference[1].value());
  }
}

void Roleplayer::report_behaviour() {
  std::string behaviour = "idle";
  std::string emotion;
  std::string reason;
  for (const bdi::IntentionView& intention : agent().intentions()) {
    if (!intention.utility || intention.state == "set aside" || intention.goals.empty()) continue;
    for (const auto& goal : intention.goals) {
      if (goal.literal.is("do", 1)) behaviour = word_for(goal.literal[0]);
    }
    const Term& root = intention.goals[0].literal;
    if (root.is("cope", 3)) emotion = word_for(root[0]);
    reason = emotion.empty() ? "for the goal " + word_for(root.arity() > 0 ? root[0] : root)
                             : "out of " + emotion;
  }
  if (behaviour == behaviour_) return;
  if (!emotion.empty() && behaviour != "idle") {
    turn().report().note("moved_by." + emotion, ++times_moved_[emotion]);
  }
  turn().report().transition(std::exchange(behaviour_, behaviour), behaviour, reason);
}

}  // namespace hamlet::asl
