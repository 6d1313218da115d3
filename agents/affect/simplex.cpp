#include "hamlet/agents/affect/simplex.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "agents/affect/compounds.h"
#include "agents/affect/values.h"

namespace hamlet::affect {
namespace {

using enum Emotion;

double gap_between(const Pad& a, const Pad& b) {
  return length({a.pleasure - b.pleasure, a.arousal - b.arousal, a.dominance - b.dominance});
}

void draw_towards(Pad& point, const Pad& goal, double share) {
  point.pleasure += (goal.pleasure - point.pleasure) * share;
  point.arousal += (goal.arousal - point.arousal) * share;
  point.dominance += (goal.dominance - point.dominance) * share;
}

/// Mehrabian's fifth trait is emotional stability. ALMA puts neuroticism in its place, which
/// would leave a neurotic character relaxed.
Pad resting_mood(Personality traits) {
  traits.neuroticism = -traits.neuroticism;
  return default_mood(traits);
}

/// How much of a goal there is to gain, or to lose.
double room_for(double change, double realization) {
  return change > 0 ? 1 - realization : realization;
}

void require_short(std::string_view name) {
  require_between("a name's length in bytes", static_cast<double>(name.size()), 0,
                  kMaxElicitorBytes);
}

}  // namespace

Simplex::Simplex(SimplexSettings settings)
    : settings_(std::move(settings)),
      goals_(settings_.goals),
      mood_(resting_mood(settings_.personality)) {
  settings_.check();
}

void Simplex::set(std::string_view key, std::string_view value) {
  settings_.set(key, value);
  for (std::size_t i = 0; i < settings_.goals.size(); ++i) {
    if (i == goals_.size()) goals_.push_back(settings_.goals[i]);
    goals_[i].relevance = settings_.goals[i].relevance;
  }
}

void Simplex::check(const Happening& happening) const {
  require_short(happening.name);
  require_between("likelihood", happening.likelihood, 0, 1);
  require_between("responsibility", happening.responsibility, 0, 1);
  require_between("unexpectedness", happening.unexpectedness, 0, 1);
  require_between("publicness", happening.publicness, 0, 1);
  for (const Consequence& consequence : happening.consequences) {
    settings_.index_of_goal(consequence.goal);
    require_between("change", consequence.change, -1, 1);
    require_short(consequence.whose);
  }
}

double Simplex::coloured(double desirability) const {
  const double gloom = settings_.pessimism * settings_.personality.neuroticism;
  return std::clamp(desirability - gloom * std::abs(desirability), -1.0, 1.0);
}

double Simplex::desirability_of(const Consequence& consequence) const {
  const Goal& goal = goals_[settings_.index_of_goal(consequence.goal)];
  // Nobody can look into another's mind, so their goal is taken to be half achieved.
  const double room =
      consequence.whose.empty() ? room_for(consequence.change, goal.realization) : 0.5;
  return coloured(goal.relevance * consequence.change * 2 * room);
}

double Simplex::standard_for(Agency agency) const {
  const Personality& traits = settings_.personality;
  return settings_.strictness * traits.conscientiousness -
         (agency == Agency::kOther ? settings_.leniency * traits.agreeableness : 0);
}

double Simplex::praiseworthiness_of(const Happening& deed) const {
  double sum = 0;
  double cost = 0;
  std::vector<std::string_view> affected;
  for (const Consequence& consequence : deed.consequences) {
    const double value = desirability_of(consequence);
    if (value == 0) continue;
    const std::string_view whose = consequence.whose;
    if (std::ranges::count(affected, whose) == 0) affected.push_back(whose);
    if (whose.empty()) {
      sum += value;
      cost += settings_.cost_weight * std::max(0.0, -value);
    } else {
      const double sympathy = settings_.partiality * relationship(whose).pleasure;
      sum += settings_.others_weight * (value > 0 ? value + sympathy : value - sympathy);
    }
  }
  if (affected.empty()) return 0;
  const double scale = (deed.responsibility + deed.unexpectedness + deed.publicness) / 3;
  return ((sum - standard_for(deed.agency.value_or(Agency::kOther))) * scale - cost) /
         static_cast<double>(affected.size());
}

std::span<const Felt> Simplex::experience(const Happening& happening, std::string_view elicitor) {
  check(happening);
  require_short(elicitor);
  elicited_.clear();
  double net = 0;
  for (const Consequence& consequence : happening.consequences) {
    if (consequence.whose.empty()) net += desirability_of(consequence);
  }
  if (happening.likelihood > 0) {
    expect({.name = happening.name,
            .elicitor = std::string(elicitor),
            .expected = net,
            .one_shot = happening.one_shot},
           happening.likelihood);
    gather();
    return elicited_;
  }

  if (happening.agency) feel_deed(praiseworthiness_of(happening), *happening.agency, elicitor);
  settle(happening.name, [net](const Prospect& prospect) {
    return std::clamp(2 * net / prospect.expected - 1, -1.0, 1.0);
  });
  std::erase_if(prospects_, [](const Prospect& prospect) { return prospect.one_shot; });
  for (const Consequence& consequence : happening.consequences) {
    const double value = desirability_of(consequence);
    if (!consequence.whose.empty()) {
      feel_fortune(value, relationship(consequence.whose).pleasure, consequence.whose);
      continue;
    }
    feel_caused(value > 0 ? kJoy : kDistress, std::abs(value), elicitor);
    double& realization = goals_[settings_.index_of_goal(consequence.goal)].realization;
    realization += consequence.change * room_for(consequence.change, realization);
  }
  // Liking or disliking is felt when the other acts in line with it.
  if (const double sympathy = relationship(elicitor).pleasure; sympathy * net > 0) {
    feel(sympathy > 0 ? kLiking : kDisliking, std::abs(sympathy), elicitor);
  }
  feel_compounds(elicitor);
  gather();
  return elicited_;
}

std::span<const Felt> Simplex::appraise(const Eec& input, std::string_view elicitor) {
  input.check();
  require_short(elicitor);
  elicited_.clear();
  const double value = coloured(input.desirability);
  if (input.realization != 0) {
    settle(elicitor, [&](const Prospect&) { return input.realization; });
  } else if (input.likelihood != 0) {
    expect({std::string(elicitor), std::string(elicitor), value}, std::abs(input.likelihood));
  } else if (input.liking != 0) {
    feel_fortune(value, input.liking, elicitor);
  } else {
    feel_caused(value > 0 ? kJoy : kDistress, std::abs(value), elicitor);
    if (input.praiseworthiness != 0) {
      feel_deed(input.praiseworthiness - standard_for(input.agency), input.agency, elicitor);
    }
    feel_caused(input.appealingness > 0 ? kLiking : kDisliking, std::abs(input.appealingness),
                elicitor);
    feel_compounds(elicitor);
  }
  gather();
  return elicited_;
}

void Simplex::expect(Prospect prospect, double likelihood) {
  std::erase_if(prospects_, [&](const Prospect& old) { return old.name == prospect.name; });
  prospect.intensity = prospect.felt =
      activate(prospect.emotion(), std::abs(prospect.expected) * likelihood, prospect.elicitor);
  if (prospect.intensity == 0) return;
  if (prospects_.size() == kMostProspects) prospects_.erase(prospects_.begin());
  prospects_.push_back(std::move(prospect));
}

void Simplex::settle(std::string_view name, const std::function<double(const Prospect&)>& quality) {
  const auto open = std::ranges::find_if(
      prospects_, [&](const Prospect& prospect) { return prospect.name == name; });
  if (open == prospects_.end()) return;
  const double truth = quality(*open);
  const Emotion of_hope = truth > 0 ? kSatisfaction : kDisappointment;
  const Emotion of_fear = truth > 0 ? kFearsConfirmed : kRelief;
  feel_caused(open->expected > 0 ? of_hope : of_fear, std::abs(truth) * open->intensity,
              open->elicitor);
  prospects_.erase(open);
}

void Simplex::feel_fortune(double desirability, double sympathy, std::string_view whose) {
  const Emotion for_friend = desirability > 0 ? kHappyFor : kPity;
  const Emotion for_foe = desirability > 0 ? kResentment : kGloating;
  feel(sympathy > 0 ? for_friend : for_foe, std::abs(desirability * sympathy), whose);
}

void Simplex::feel_deed(double praiseworthiness, Agency agency, std::string_view elicitor) {
  if (agency == Agency::kSelf) {
    feel(praiseworthiness > 0 ? kPride : kShame, std::abs(praiseworthiness), "");
  } else {
    feel_caused(praiseworthiness > 0 ? kAdmiration : kReproach, std::abs(praiseworthiness),
                elicitor);
  }
}

void Simplex::feel_compounds(std::string_view elicitor) {
  ByEmotion<double> parts;
  for (const Felt& felt : elicited_) parts[felt.emotion] = felt.intensity;
  for (const auto& [whole, first, second] : kCompounds) {
    feel(whole, std::sqrt(parts[first] * parts[second]), elicitor);
  }
}

double Simplex::activate(Emotion emotion, double strength, std::string_view elicitor) {
  if (strength == 0) return 0;
  const Personality& traits = settings_.personality;
  const Pad point = attractor_of(emotion);
  if (point.pleasure > 0) strength *= 1 + settings_.enthusiasm * traits.extraversion;
  strength = std::min(strength, 1.0);
  double threshold = settings_.mood_threshold * gap_between(mood_, point);
  if (!elicitor.empty()) {
    threshold += settings_.relationship_threshold * gap_between(relationship(elicitor), point);
  }
  if (strength <= threshold * (1 - settings_.volatility * traits.neuroticism)) return 0;
  const auto same = std::ranges::find(elicited_, emotion, &Felt::emotion);
  if (same == elicited_.end()) {
    elicited_.push_back({emotion, strength});
  } else {
    same->intensity = std::max(same->intensity, strength);
  }
  return strength;
}

double Simplex::feel(Emotion emotion, double strength, std::string_view elicitor) {
  const double level = activate(emotion, strength, elicitor);
  if (level > 0) {
    double& felt = other_to_change(elicitor).felt[emotion];
    felt = std::max(felt, level);
  }
  return level;
}

void Simplex::feel_caused(Emotion emotion, double strength, std::string_view elicitor) {
  const double level = feel(emotion, strength, elicitor);
  if (level == 0 || elicitor.empty()) return;
  draw_towards(other_to_change(elicitor).relationship, attractor_of(emotion),
               settings_.relationship_pull * level);
}

Pad Simplex::attractor_of(Emotion emotion) const {
  const auto [p, a, d] = settings_.pad[emotion];
  const double longest = std::max({std::abs(p), std::abs(a), std::abs(d)});
  return longest == 0 ? Pad{} : Pad{p / longest, a / longest, d / longest};
}

double Simplex::fading_of(Emotion emotion) const {
  const double bias = settings_.brooding * settings_.personality.neuroticism;
  return (settings_.pad[emotion].pleasure > 0 ? 1 + bias : 1 - bias) * kStepMs /
         settings_.emotion_decay_ms;
}

void Simplex::step() {
  move_mood();
  for (const Emotion emotion : kEmotions) {
    if (felt_[emotion] == 0) continue;
    const double fading = fading_of(emotion);
    for (auto& entry : others_) {
      double& felt = entry.second.felt[emotion];
      felt = std::max(0.0, felt - fading);
    }
  }
  for (Prospect& prospect : prospects_) {
    prospect.felt = std::max(0.0, prospect.felt - fading_of(prospect.emotion()));
  }
  for (std::size_t i = 0; i < goals_.size(); ++i) {
    goals_[i].realization += (settings_.goals[i].realization - goals_[i].realization) * kStepMs /
                             settings_.goal_return_ms;
  }
  gather();
}

void Simplex::move_mood() {
  Pad centre;
  double total = 0;
  double strongest = 0;
  for (const Emotion emotion : kEmotions) {
    if (felt_[emotion] == 0) continue;
    total += felt_[emotion];
    strongest = std::max(strongest, felt_[emotion]);
    draw_towards(centre, attractor_of(emotion), felt_[emotion] / total);
  }
  const double pace = kStepMs * (1 + settings_.volatility * settings_.personality.neuroticism);
  if (total > 0) {
    draw_towards(mood_, centre, pace * strongest / settings_.mood_pull_ms);
  } else {
    draw_towards(mood_, resting_mood(settings_.personality), pace / settings_.mood_return_ms);
  }
}

void Simplex::gather() {
  felt_ = {};
  for (const auto& entry : others_) {
    for (const Emotion e : kEmotions) felt_[e] = std::max(felt_[e], entry.second.felt[e]);
  }
  for (const Prospect& prospect : prospects_) {
    felt_[prospect.emotion()] = std::max(felt_[prospect.emotion()], prospect.felt);
  }
}

ByEmotion<double> Simplex::intensities_towards(std::string_view elicitor) const {
  const auto found = others_.find(elicitor);
  ByEmotion<double> felt = found == others_.end() ? ByEmotion<double>{} : found->second.felt;
  for (const Prospect& prospect : prospects_) {
    if (prospect.elicitor != elicitor) continue;
    felt[prospect.emotion()] = std::max(felt[prospect.emotion()], prospect.felt);
  }
  return felt;
}

std::optional<Felt> Simplex::dominant() const {
  const Emotion strongest =
      *std::ranges::max_element(kEmotions, {}, [this](Emotion e) { return felt_[e]; });
  if (felt_[strongest] == 0) return std::nullopt;
  return Felt{strongest, felt_[strongest]};
}

std::map<std::string, double> Simplex::prospects() const {
  std::map<std::string, double> open;
  for (const Prospect& each : prospects_)
    open[each.name] = std::copysign(each.intensity, each.expected);
  return open;
}

Pad Simplex::relationship(std::string_view other) const {
  const auto found = others_.find(other);
  return found == others_.end() ? Pad{} : found->second.relationship;
}

void Simplex::set_relationship(std::string_view other, const Pad& relationship) {
  require_short(other);
  require_unit_axes("an axis of a relationship", relationship);
  other_to_change(other).relationship = relationship;
}

Simplex::Other& Simplex::other_to_change(std::string_view name) {
  if (const auto found = others_.find(name); found != others_.end()) return found->second;
  if (others_.size() == kMostOthers) {
    others_.erase(std::ranges::min_element(
        others_, {}, [](const auto& entry) { return length(entry.second.relationship); }));
  }
  return others_[std::string(name)];
}

}  // namespace hamlet::affect
