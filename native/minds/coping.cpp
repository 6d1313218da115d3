#include <algorithm>

#include "agents/affect/values.h"
#include "hamlet/agents/coping/learner.h"
#include "hamlet/proto/text.h"
#include "native/minds/mind.h"

namespace hamlet::native {
namespace {

using Names = std::vector<std::string>;

/// With the ranges of a world's `[coping]`.
coping::Settings coping_settings_from(const Json& given) {
  const auto number = [&](const char* key, double least, double most) {
    affect::require_between(key, given.at(key), least, most);
    return given.at(key);
  };
  constexpr int kMost = coping::Personality::kMostTrials;
  const int first = number("first_preference", 0, coping::kMostPreferred);
  const int spread = number("preference_spread", 0, coping::kMostPreferred);
  coping::Settings settings{
      .variables = given.at("variables"),
      .adapts = given.at("adapts"),
      .least_first_preference = std::max(0, first - spread),
      .most_first_preference = std::min(coping::kMostPreferred, first + spread),
      .initial_period = number("initial_period", 0, kMost),
      .reactions_teach = given.at("reactions_teach"),
      .noise = number("noise", 0, 1),
      .first_stage = number("first_stage", 0, kMost),
      .patience = number("patience", 1, kMost),
      .impression = number("impression", 0, 2)};
  if (settings.variables.empty()) throw InputError("name what an outcome is measured by");
  for (std::string& variable : settings.variables) variable = lower(variable);
  return settings;
}

coping::Outcome outcome_from(const Json& given, const Names& variables) {
  coping::Outcome outcome;
  for (const auto& [name, value] : given.items()) {
    affect::require_between(name, value, -1, 1);
    outcome[variables[affect::index_of_choice(name, variables, "variable")]] = value;
  }
  return outcome;
}

}  // namespace

void add_learner(Mind& mind, const Json& settings) {
  coping::Personality personality;
  for (const auto& [key, line] : settings.at("learned").items()) {
    try {
      personality.load(key, line.get<std::string>());
    } catch (const InputError& error) {
      throw InputError(key + ": " + error.what());
    }
  }
  const auto learner = std::make_shared<coping::Learner>(
      coping_settings_from(settings), std::move(personality), settings.at("seed"));
  const Names variables = learner->settings().variables;
  auto& methods = mind.methods;
  methods["choose"] = [learner](const Json& in) {
    const Names plans = in.at(1);
    if (plans.empty()) throw InputError("there is no plan to choose from");
    return Json(learner->choose(in.at(0), plans));
  };
  methods["evaluate"] = [learner, variables](const Json& in) {
    return Json(learner->evaluate(outcome_from(in.at(0), variables), in.at(1).get<Names>()));
  };
  methods["react"] = [learner, variables](const Json& in) {
    return Json(learner->react(outcome_from(in.at(0), variables), in.at(1).get<Names>()));
  };
  methods["learn"] =
      procedure([learner](const Json& in) { learner->learn(in.at(0), in.at(1), in.at(2)); });
  methods["step"] = procedure([learner](const Json&) { learner->step(); });
  methods["reappraise"] =
      procedure([learner](const Json& in) { learner->reappraise(in.at(0), in.at(1)); });
  methods["emotions"] = [learner](const Json&) {
    return Json{learner->positive(), learner->negative(), learner->expressed()};
  };
  methods["opinion"] = [learner](const Json& in) { return Json(learner->opinion(in.at(0))); };
  methods["preferences"] = [learner](const Json& in) {
    const auto& habits = learner->personality().habits;
    const auto found = habits.find(in.at(0).get<std::string>());
    return found != habits.end() ? Json(found->second.preferences) : Json::object();
  };
  methods["save"] = [learner](const Json&) { return Json(learner->personality().save()); };
}

}  // namespace hamlet::native
