#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "hamlet/agents/bdi/interpreter.h"
#include "hamlet/proto/text.h"

namespace hamlet::bdi {
namespace {

constexpr std::array<std::string_view, 7> kPerformatives{"tell",   "untell", "achieve", "unachieve",
                                                         "askOne", "askAll", "register"};

Performative performative_at(const Call& call, std::size_t index) {
  const std::string name = call.text(index);
  const std::optional<Performative> found = parse_performative(name);
  if (found && *found != Performative::kRegister) return *found;
  throw Failure(fmt::format("the performative {} is not supported", quote(name)));
}

/// `p[source(bob)]` from ann becomes `p[source(ann)[source(bob)]]`.
Term heard_from(const Term& content, const std::string& sender) {
  if (content.is_list()) {
    std::vector<Term> items = content.items();
    for (Term& item : items) item = heard_from(item, sender);
    return Term::list(items);
  }
  if (!content.is_literal()) return content;
  std::vector<Term> sources;
  std::vector<Term> others;
  for (const Term& one : content.annotations().items()) {
    (one.is("source", 1) ? sources : others).push_back(one);
  }
  others.push_back(Term::make("source", {Term::atom(sender)}).annotated(sources));
  return content.with_annotations({}).annotated(others);
}

Term without(const Term& literal, const Term& annotation) {
  std::vector<Term> kept = literal.annotations().items();
  std::erase(kept, annotation);
  return literal.with_annotations(Term::list(kept));
}

/// A service is its name, and its type if it has one.
Term service_of(const Call& call, std::size_t count) {
  return Term::make("service",
                    {Term::atom(call.text(0)), Term::atom(count > 1 ? call.text(1) : "")});
}

}  // namespace

std::string_view name_of(Performative performative) {
  return kPerformatives[static_cast<std::size_t>(performative)];
}

std::optional<Performative> parse_performative(std::string_view name) {
  const auto* found = std::ranges::find(kPerformatives, name);
  if (found == kPerformatives.end()) return std::nullopt;
  return static_cast<Performative>(found - kPerformatives.begin());
}

void Interpreter::define_message_actions() {
  Registry<Action>& actions = vocabulary_.actions;
  actions.define(".send", {3, 5}, [this](Call& call) { return send(call); });
  actions.define(".broadcast", 2, [this](Call& call) {
    post({name_, "", performative_at(call, 0), Renamer()(call[1])});
    return true;
  });
  actions.define(".df_register", {1, 2}, [this](Call& call) {
    const Term service = service_of(call, call.size());
    enrol(name_, service);
    post({name_, "", Performative::kRegister, service});
    return true;
  });
  actions.define(".df_search", {2, 3}, [this](Call& call) {
    const Term service = service_of(call, call.size() - 1);
    std::vector<Term> found;
    for (const auto& [provider, offered] : providers_) {
      if (offered == service) found.push_back(Term::atom(provider));
    }
    return call.unify(call.size() - 1, Term::list(found));
  });
  actions.define(".df_subscribe", {1, 2}, [this](Call& call) {
    subscriptions_.push_back(service_of(call, call.size()));
    sort_unique(subscriptions_);
    for (const auto& [provider, offered] : std::exchange(providers_, {})) enrol(provider, offered);
    return true;
  });
}

void Interpreter::enrol(const std::string& provider, const Term& service) {
  if (!service.is("service", 2) || providers_.size() >= kMostPending) return;
  const std::pair entry(provider, service);
  if (std::ranges::count(providers_, entry) == 0) providers_.push_back(entry);
  if (std::ranges::count(subscriptions_, service) == 0) return;
  receive({"df", name_, Performative::kTell,
           Term::make("provider", {Term::atom(provider), Term::string(service[0].text())})});
}

void Interpreter::post(const Message& message) const {
  if (hooks_.send) return hooks_.send(message);
  if (!message.to.empty()) throw Failure("there is no agent called " + quote(message.to));
}

bool Interpreter::send(Call& call) {
  Message message{name_, "", performative_at(call, 1), Renamer()(call[2])};
  const bool to_many = call[0].is_list();
  const std::vector<Term> receivers = to_many ? call.list(0) : std::vector{call[0]};
  const bool asks = message.performative >= Performative::kAskOne;
  if (call.size() > 3 && !asks) throw Failure("only askOne and askAll take an answer");
  if (call.size() > 3) {
    if (receivers.empty()) return call.unify(3, Term::list());
    Wait& wait = begin_wait(Wait::For::kAnswer, call.size() > 4 ? duration_at(call, 4) : kNever);
    wait.answers_due = to_many ? receivers.size() : 0;
    message.question = wait.ticket;
  }
  for (const Term& receiver : receivers) {
    if ((!receiver.is_literal() && !receiver.is_string()) || receiver.text().empty()) {
      call.expected(0, "an agent's name or a list of them");
    }
    message.to = receiver.text();
    if (message.to == name_ || message.to == "self") {
      receive(message);
    } else {
      post(message);
    }
  }
  return true;
}

void Interpreter::receive(Message message) {
  if (message.performative == Performative::kRegister) return enrol(message.from, message.content);
  if (mailbox_.size() >= kMostPending) exceeded(kMostPending, "unread messages");
  message.content = Renamer()(message.content);
  mailbox_.push_back(std::move(message));
}

void Interpreter::answer(const Message& question, Performative performative, Term content) {
  Message reply{name_, question.from, performative, std::move(content), question.question};
  try {
    question.from == name_ ? receive(std::move(reply)) : post(reply);
  } catch (const Failure& failure) {
    if (hooks_.warn) hooks_.warn(fmt::format("no answer to {}: {}", question.from, failure.what()));
  }
}

void Interpreter::take_answer(const Message& answer) {
  Intention* asker = awaiting(answer.question);
  if (asker == nullptr || asker->wait.what != Wait::For::kAnswer) return;
  const Term content = answer.performative == Performative::kUntell
                           ? Term::atom("false")
                           : heard_from(answer.content, answer.from);
  Wait& wait = asker->wait;
  if (wait.answers_due == 0) return end_wait(*asker, 3, content);
  wait.answers.push_back(content);
  if (wait.answers.size() == wait.answers_due) end_wait(*asker, 3, Term::list(wait.answers));
}

void Interpreter::take_question(const Message& question) {
  if (!question.content.is_literal())
    return answer(question, Performative::kUntell, question.content);
  std::vector<Term> found;
  const Term asked = Renamer()(question.content);
  const Solver::Accept collect = [&] {
    // A belief goes with its annotations, but for the news that its holder believes it.
    const Term instance = Renamer()(asked);
    const std::vector<Term> facts = facts_matching(instance);
    found.push_back(facts.empty() ? instance : without(facts[0], from_self_[0]));
    return question.performative == Performative::kAskOne;
  };
  try {
    const Trial trial(solver_);
    solver_.solve(asked, nullptr, &collect);
  } catch (const Failure& failure) {
    if (hooks_.warn) hooks_.warn(fmt::format("asked by {}: {}", question.from, failure.what()));
  }
  if (question.performative == Performative::kAskAll) {
    return answer(question, Performative::kTell, Term::list(found));
  }
  if (!found.empty()) return answer(question, Performative::kTell, found[0]);
  Intention& thinker = spawn(Trigger::kTest, heard_from(asked, question.from));
  thinker.event.reply = asked;
  thinker.question = question;
}

void Interpreter::read(const Message& message) {
  const Performative performative = message.performative;
  if (performative >= Performative::kAskOne) return take_question(message);
  if (message.question != 0) return take_answer(message);
  const Term content = heard_from(message.content, message.from == name_ ? "self" : message.from);
  for (const Term& item : content.is_list() ? content.items() : std::vector{content}) {
    if (!item.is_literal()) continue;
    if (performative == Performative::kTell) {
      add_belief(item);
    } else if (performative == Performative::kAchieve) {
      spawn(Trigger::kAchieve, item);
    } else if (performative == Performative::kUnachieve) {
      with_goal(without(item, item.annotation("source")), true,
                [this](Intention& one, auto) { drop(one); });
    } else {
      const Trial trial(solver_);
      if (const Term old = remove_matching(item)) announce(Trigger::kRemoved, old);
    }
  }
}

}  // namespace hamlet::bdi
