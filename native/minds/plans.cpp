#include <algorithm>
#include <cmath>

#include "agents/affect/values.h"
#include "hamlet/proto/text.h"
#include "native/minds/mind.h"

namespace hamlet::native {
namespace {

using bdi::Term;

/// An atom or a literal is `{"name", "arguments"}`, and a variable is null.
Json term_json(const Term& term) {
  if (term.is_number()) return term.value();
  if (term.is_string()) return term.text();
  if (term.is_variable()) return nullptr;
  if (!term.is_list() && !term.is_literal()) return to_string(term);
  Json parts = Json::array();
  if (term.is_list()) {
    for (const Term& item : term.items()) parts.push_back(term_json(item));
    return parts;
  }
  for (const Term& argument : term.arguments()) parts.push_back(term_json(argument));
  return {{"name", (term.negated() ? "~" : "") + std::string(term.text())},
          {"arguments", std::move(parts)}};
}

Term term_from(const Json& value) {
  if (value.is_number()) return Term::number(value.get<double>());
  if (value.is_string()) return Term::string(value.get<std::string>());
  if (value.is_boolean()) return Term::atom(value ? "true" : "false");
  if (value.is_null()) return Term::variable();
  std::vector<Term> parts;
  for (const Json& part : value.is_array() ? value : value.at("arguments")) {
    parts.push_back(term_from(part));
  }
  if (value.is_array()) return Term::list(parts);
  const std::string name = value.at("name");
  const bool negated = name.starts_with('~');
  const Term atom = Term::atom(name.substr(negated ? 1 : 0));
  return parts.empty() && !negated ? atom
                                   : Term::structure(bdi::Op::kLiteral, atom, parts, {}, negated);
}

/// A text that stands alone is AgentSpeak, and not a string.
Term query_from(const Json& value) {
  return value.is_string() ? bdi::parse_term(value.get<std::string>()) : term_from(value);
}

Term literal_of(const Json& value) {
  Term term = query_from(value);
  if (!term.is_literal()) throw InputError("expected a literal, not " + quote(to_string(term)));
  return term;
}

Term fact_of(const Json& value) {
  Term term = literal_of(value);
  if (!term.is_ground()) {
    throw InputError(quote(to_string(term)) + " must hold no variable and no arithmetic");
  }
  return term;
}

Json bindings_of(const Term& query, const Term& answer) {
  Json bindings = Json::object();
  std::vector<std::pair<Term, Term>> pending{{query, answer}};
  while (!pending.empty()) {
    const auto [asked, given] = std::move(pending.back());
    pending.pop_back();
    if (asked.is_variable() && !asked.text().empty() && !asked.text().starts_with('_')) {
      bindings[asked.text()] = term_json(given);
    }
    if (!asked.is_structure() || !given.is_structure()) continue;
    for (std::size_t i = 0; i < std::min(asked.arity(), given.arity()); ++i) {
      pending.emplace_back(asked[i], given[i]);
    }
    if (asked.annotations() && given.annotations()) {
      pending.emplace_back(asked.annotations(), given.annotations());
    }
  }
  return bindings;
}

/// What is under way in an agent, which limits what Python may do to it.
enum class Phase { kIdle, kAction, kQuery, kBroken };

class GuardedAgent {
 public:
  explicit GuardedAgent(std::function<bdi::Agent&()> agent) : agent_(std::move(agent)) {}

  void check() const {
    if (phase_ == Phase::kBroken) {
      throw std::logic_error("an exception has interrupted this agent's reasoning; make a new one");
    }
  }

  /// For a method that is allowed up to that phase.
  bdi::Agent& get(Phase latest) const {
    check();
    if (phase_ > latest) {
      throw std::logic_error(latest == Phase::kIdle
                                 ? "an action cannot do this to its own agent"
                                 : "an action with a dot in its name may only ask about beliefs");
    }
    return agent_();
  }

  /// Calls Python from within the agent's reasoning.
  Json ask(const Mind& mind, Phase phase, const std::string& name, Json arguments) {
    const Phase before = std::exchange(phase_, std::max(phase_, phase));
    try {
      Json reply = mind.ask_python(name, std::move(arguments));
      check();
      phase_ = before;
      return reply;
    } catch (...) {
      phase_ = Phase::kBroken;
      throw;
    }
  }

  bool call_action(const Mind& mind, const std::string& name, std::size_t inputs, bdi::Call& call) {
    Json arguments = Json::array();
    for (std::size_t i = 0; i < inputs; ++i) arguments.push_back(term_json(call[i]));
    const Phase phase = name.find('.') == std::string::npos ? Phase::kAction : Phase::kQuery;
    const Json reply = ask(mind, phase, "action " + name, std::move(arguments));
    if (reply.contains("failure")) throw bdi::Failure(reply["failure"].get<std::string>());
    const Json& value = reply.at("value");
    return call.size() > inputs ? call.unify(inputs, term_from(value)) : value != false;
  }

  Mind::Method method(Phase latest, std::function<Json(bdi::Agent&, const Json&)> body) {
    return [this, latest, run = std::move(body)](const Json& arguments) {
      try {
        return run(get(latest), arguments);
      } catch (const bdi::LimitError&) {
        phase_ = Phase::kBroken;
        throw;
      } catch (const bdi::Failure& failure) {
        throw InputError(failure.what());
      }
    };
  }

 private:
  std::function<bdi::Agent&()> agent_;
  Phase phase_ = Phase::kIdle;
};

void add_running(Mind& mind, GuardedAgent& guard) {
  bdi::Agent& own = guard.get(Phase::kIdle);
  for (const auto& [hook, name] :
       {std::pair(&own.hooks().print, "print"), std::pair(&own.hooks().warn, "warn")}) {
    *hook = [&mind, &guard, stream = name](std::string_view line) {
      guard.ask(mind, Phase::kQuery, stream, Json::array({line}));
    };
  }
  mind.methods["plans.run"] = guard.method(Phase::kIdle, [](bdi::Agent& agent, const Json& in) {
    affect::require_between("the number of cycles", in.at(0), 0, 1e12);
    return Json(agent.run(in.at(0)));
  });
  mind.methods["plans.pass"] = guard.method(Phase::kIdle, [](bdi::Agent& agent, const Json& in) {
    affect::require_between("the time in seconds", in.at(0), 0, 1e9);
    agent.set_time(agent.time() + std::llround(in.at(0).get<double>() * 1000));
    return Json();
  });
  mind.methods["plans.perceive"] =
      guard.method(Phase::kIdle, [](bdi::Agent& agent, const Json& in) {
        std::vector<Term> percepts;
        for (const Json& each : in.at(0)) percepts.push_back(fact_of(each));
        agent.perceive(std::move(percepts));
        return Json();
      });
}

}  // namespace

void add_plans(Mind& mind, const std::function<bdi::Agent&()>& find_agent, bool runs_itself) {
  const auto guard = std::make_shared<GuardedAgent>(find_agent);
  const auto add = [&](const std::string& name, Phase latest, auto body) {
    mind.methods["plans." + name] = guard->method(latest, body);
  };
  const auto add_change = [&](const std::string& name, auto body) {
    add(name, Phase::kAction, [body](bdi::Agent& agent, const Json& in) {
      body(agent, in.at(0));
      return Json();
    });
  };
  // This one owns the guard for all.
  mind.methods["plans.check"] = procedure([guard](const Json&) { guard->check(); });
  if (runs_itself) add_running(mind, *guard);

  add("define", Phase::kIdle, [&mind, own = guard.get()](bdi::Agent& agent, const Json& in) {
    const std::string name = in.at(0);
    const std::size_t inputs = in.at(1);
    agent.define(name, {inputs, inputs + 1}, [&mind, own, name, inputs](bdi::Call& call) {
      return own->call_action(mind, name, inputs, call);
    });
    return Json();
  });
  add("load", Phase::kIdle, [](bdi::Agent& agent, const Json& in) {
    const std::string text = in.at(0);
    agent.load(in.at(1) ? bdi::Program::from_file(text) : bdi::Program::from_text(text));
    return Json();
  });
  add_change("believe", [](bdi::Agent& agent, const Json& in) { agent.believe(fact_of(in)); });
  add_change("forget", [](bdi::Agent& agent, const Json& in) { agent.forget(literal_of(in)); });
  add_change("notice", [](bdi::Agent& agent, const Json& in) { agent.notice(fact_of(in)); });
  add_change("achieve", [](bdi::Agent& agent, const Json& in) { agent.achieve(literal_of(in)); });
  add("believes", Phase::kQuery,
      [](bdi::Agent& agent, const Json& in) { return Json(agent.believes(query_from(in.at(0)))); });
  add("answers", Phase::kQuery, [](bdi::Agent& agent, const Json& in) {
    const Term query = query_from(in.at(0));
    Json all = Json::array();
    for (const Term& answer : agent.answers(query)) all.push_back(bindings_of(query, answer));
    return all;
  });
  add("beliefs", Phase::kQuery, [](bdi::Agent& agent, const Json&) {
    Json all = Json::array();
    for (const Term& belief : agent.beliefs()) all.push_back(term_json(belief));
    return all;
  });
  add("intentions", Phase::kQuery, [](bdi::Agent& agent, const Json&) {
    Json all = Json::array();
    for (const bdi::IntentionView& intention : agent.intentions()) {
      Json goals = Json::array();
      for (const auto& goal : intention.goals) {
        goals.push_back(std::string(goal.sign) + to_string(goal.literal.with_annotations({})));
      }
      all.push_back(Json::array({std::move(goals), intention.state}));
    }
    return all;
  });
}

}  // namespace hamlet::native
