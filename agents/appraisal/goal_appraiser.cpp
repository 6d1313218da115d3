#include "hamlet/agents/appraisal/goal_appraiser.h"

#include <array>
#include <map>

#include "agents/affect/values.h"
#include "agents/bdi/bad_input.h"
#include "hamlet/proto/text.h"

namespace hamlet::appraisal {
namespace {

using bdi::failing_on_bad_input;

bool is_a_name(const bdi::Term& term) { return term.is_atom() || term.is_string(); }

double axis_of(const affect::Pad& pad, const std::string& axis) {
  const std::array values{pad.pleasure, pad.arousal, pad.dominance};
  return values[affect::index_of_choice(axis, {"pleasure", "arousal", "dominance"}, "axis")];
}

}  // namespace

GoalAppraiser::GoalAppraiser(bdi::Agent& agent, affect::Simplex& model)
    : agent_(agent), model_(model) {
  agent.define("simplex.experience", {2, 3}, failing_on_bad_input([this](bdi::Call& call) {
                 experience(call);
                 return true;
               }));
  const auto define = [&agent](std::string_view name, bdi::Arity arity, auto function) {
    agent.define_function(name, arity, failing_on_bad_input(function));
  };
  define("simplex.emotion", {1, 2}, [this](bdi::Call& call) {
    const affect::Emotion emotion = affect::parse_emotion(call.text(0));
    return call.size() == 1 ? model_.intensity(emotion)
                            : model_.intensity_towards(emotion, lower(call.text(1)));
  });
  define("simplex.mood", 1,
         [this](bdi::Call& call) { return axis_of(model_.mood(), call.text(0)); });
  define("simplex.relationship", 2, [this](bdi::Call& call) {
    return axis_of(model_.relationship(lower(call.text(0))), call.text(1));
  });
  define("simplex.realization", 1,
         [this](bdi::Call& call) { return model_.goal(call.text(0)).realization; });
}

void GoalAppraiser::update() {
  if (stepped_to_ < 0) stepped_to_ = agent_.time();
  for (; stepped_to_ + model_.step_ms() <= agent_.time(); stepped_to_ += model_.step_ms()) {
    model_.step();
  }
}

std::string GoalAppraiser::other_named(const bdi::Term& name) const {
  const bool is_own = name.text() == "self" || equals_any_case(name.text(), agent_.name());
  return is_own ? "" : lower(name.text());
}

void GoalAppraiser::read_consequences(const bdi::Call& call, affect::Happening& happening) const {
  for (const bdi::Term& each : call.list(1)) {
    const bool has_owner = each.is_literal() && each.arity() == 2 && is_a_name(each[1]);
    if (!each.is_literal() || (each.arity() != 1 && !has_owner) || !each[0].is_number()) {
      call.expected(1, "a list of goal(Change) and goal(Change, Whose)");
    }
    happening.consequences.push_back(
        {std::string(each.text()), each[0].value(), has_owner ? other_named(each[1]) : ""});
  }
}

std::string GoalAppraiser::read_circumstances(const bdi::Call& call,
                                              affect::Happening& happening) const {
  const std::map<std::string_view, double*> numbers{{"likelihood", &happening.likelihood},
                                                    {"responsibility", &happening.responsibility},
                                                    {"unexpectedness", &happening.unexpectedness},
                                                    {"publicness", &happening.publicness}};
  std::string elicitor;
  for (const bdi::Term& each : call.list(2)) {
    if (each.is("one_shot", 0)) {
      happening.one_shot = true;
    } else if ((each.is("by", 1) || each.is("about", 1)) && is_a_name(each[0])) {
      elicitor = other_named(each[0]);
      if (!each.is("by", 1)) continue;
      happening.agency = elicitor.empty() ? affect::Agency::kSelf : affect::Agency::kOther;
    } else if (each.is_literal() && each.arity() == 1 && each[0].is_number() &&
               numbers.contains(each.text())) {
      *numbers.at(each.text()) = each[0].value();
    } else {
      call.expected(2,
                    "a list of by(Who), about(Who), likelihood(N), one_shot, responsibility(N), "
                    "unexpectedness(N) and publicness(N)");
    }
  }
  return elicitor;
}

void GoalAppraiser::experience(const bdi::Call& call) {
  affect::Happening happening{.name = call.text(0)};
  read_consequences(call, happening);
  const std::string elicitor = call.size() == 3 ? read_circumstances(call, happening) : "";
  const std::span<const affect::Felt> elicited = model_.experience(happening, elicitor);
  for (const affect::Felt& felt : elicited) {
    agent_.notice(bdi::Term::make(
        "felt", {bdi::Term::atom(affect::name_of(felt.emotion)), bdi::Term::number(felt.intensity),
                 bdi::Term::atom(elicitor.empty() ? "nobody" : elicitor)}));
  }
  if (on_experience) on_experience(happening, elicitor, elicited);
}

}  // namespace hamlet::appraisal
