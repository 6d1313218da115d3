#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "agents/bdi/interpreter.h"
#include "hamlet/proto/text.h"

namespace hamlet::bdi {
namespace {

constexpr std::array<std::string_view, 13> kPerformatives{
    "tell",       "untell",  "achieve",   "unachieve", "askOne", "askAll", "register",
    "deregister", "tellHow", "untellHow", "askHow",    "signal", ""};

/// Starts the name of a message whose sender waits. The question's number follows.
constexpr std::string_view kQuestionPrefix = "mid";

bool is_question(Performative performative) {
  return performative == Performative::kAskOne || performative == Performative::kAskAll ||
         performative == Performative::kAskHow;
}

bool is_for_directory(Performative performative) {
  return performative == Performative::kRegister || performative == Performative::kDeregister;
}

/// From the arguments at `index` and after it.
Message message_at(const Call& call, std::size_t index, const std::string& from) {
  const std::string name = call.text(index);
  const std::optional<Performative> found = parse_performative(name);
  if (!found || is_for_directory(*found)) call.expected(index, "a performative such as tell");
  return {
      from, "", *found, Renamer()(call[index + 1]), 0, found == Performative::kOther ? name : ""};
}

Term without(const Term& literal, const Term& annotation) {
  std::vector<Term> kept = literal.annotations().items();
  std::erase(kept, annotation);
  return literal.with_annotations(Term::list(kept));
}

}  // namespace

std::string_view name_of(Performative performative) {
  return kPerformatives[static_cast<std::size_t>(performative)];
}

std::optional<Performative> parse_performative(std::string_view name) {
  if (!is_plain_name(name)) return std::nullopt;
  const auto* found = std::ranges::find(kPerformatives, name);
  if (found == kPerformatives.end()) return Performative::kOther;
  return static_cast<Performative>(found - kPerformatives.begin());
}

bool Message::concerns_code() const {
  if (performative >= Performative::kTellHow && performative <= Performative::kAskHow) return true;
  const auto is_rule = [](const Term& term) { return term.is(Op::kRule); };
  return performative == Performative::kTell &&
         (is_rule(content) || std::ranges::any_of(content.items(), is_rule));
}

void Interpreter::define_message_actions() {
  Registry<Action>& actions = vocabulary_.actions;
  actions.define(".send", {3, 5}, [this](Call& call) { return send(call); });
  actions.define(".broadcast", 2, [this](Call& call) {
    post(message_at(call, 0, name_));
    return true;
  });
}

void Interpreter::post(const Message& message) const {
  if (hooks_.send) return hooks_.send(message);
  if (!message.to.empty()) throw Failure("there is no agent called " + quote(message.to));
}

bool Interpreter::send(Call& call) {
  Message message = message_at(call, 1, name_);
  const bool to_many = call[0].is_list();
  const std::vector<Term> receivers = to_many ? call.list(0) : std::vector{call[0]};
  if (call.size() > 3 && !is_question(message.performative)) {
    if (call.size() > 4) throw Failure("only askOne, askAll and askHow take a timeout");
    const std::string answered = call.text(3);
    if (answered.starts_with(kQuestionPrefix)) {
      message.question = static_cast<std::uint64_t>(
          parse_integer(answered.substr(kQuestionPrefix.size())).value_or(0));
    }
  } else if (call.size() > 3) {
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
  if (is_for_directory(message.performative)) {
    return update_directory(message.from, message.content,
                            message.performative == Performative::kRegister);
  }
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
                           : with_nested_source(answer.content, Term::atom(answer.from));
  take_if_newer(asker->frames.back().event.origin, packed({answer.news, now_}));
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
    // A belief goes with its annotations, except `source(self)`.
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
  Intention& intention = spawn(Trigger::kTest, with_nested_source(asked, Term::atom(question.from)),
                               packed({question.news, now_}));
  intention.event.reply = asked;
  intention.question = question;
}

Term Interpreter::sender_of(const Message& message) const {
  return Term::atom(message.from == name_ ? "self" : message.from);
}

void Interpreter::read(const Message& message) {
  if (message.question != 0 && !is_question(message.performative)) return take_answer(message);
  if (hooks_.accept && !hooks_.accept(message)) return;
  // A question waits its turn, since the events before it may change the answer.
  const bool queues = is_question(message.performative) && !events_.empty() && atomic_ == nullptr;
  if (!queues && library_.plans_for(Trigger::kAchieve, kqml_received_).named == 0)
    return obey(message);
  const std::string id = message.question != 0
                             ? fmt::format("{}{}", kQuestionPrefix, message.question)
                             : fmt::format("msg{}", ++messages_named_);
  const Term goal = Term::make(kqml_received_.name(),
                               {sender_of(message), Term::atom(message.performative_name()),
                                message.content, Term::atom(id)});
  spawn(Trigger::kAchieve, goal, packed({message.news, now_})).mail =
      std::make_unique<Message>(message);
}

void Interpreter::obey(const Message& message) {
  try {
    switch (message.performative) {
      case Performative::kAskOne:
      case Performative::kAskAll:
        return take_question(message);
      case Performative::kAskHow: {
        const std::optional<TriggeringEvent> event = event_in(message.content);
        return answer(message, Performative::kTellHow,
                      Term::list(event ? relevant_plans(*event) : std::vector<Term>()));
      }
      case Performative::kTellHow:
        return add_plans(with_nested_source(message.content, sender_of(message)),
                         sender_of(message), false);
      case Performative::kUntellHow:
        return remove_plans(message.content, sender_of(message));
      case Performative::kOther:
        throw Failure("no +!kqml_received plan takes it" +
                      did_you_mean(message.other, {kPerformatives.begin(), kPerformatives.end()}));
      default:
        return apply_message(message);
    }
  } catch (const Failure& failure) {
    if (!hooks_.warn) return;
    hooks_.warn(
        fmt::format("{} from {}: {}", message.performative_name(), message.from, failure.what()));
  }
}

void Interpreter::apply_message(const Message& message) {
  const Performative performative = message.performative;
  const Term content = with_nested_source(message.content, sender_of(message));
  const Term origin = packed({message.news, now_});
  for (const Term& item : content.is_list() ? content.items() : std::vector{content}) {
    if (item.is(Op::kRule) && performative == Performative::kTell) add_rule(item);
    if (!item.is_literal()) continue;
    if (performative == Performative::kTell) {
      add_belief(item, origin);
    } else if (performative == Performative::kSignal) {
      announce(Trigger::kAdded, item.annotated(Term::atom("signal")), origin);
    } else if (performative == Performative::kAchieve) {
      spawn(Trigger::kAchieve, item, origin);
    } else if (performative == Performative::kUnachieve) {
      with_goal(without_sources(item), true, [this](Intention& one, auto) { drop(one); });
    } else {
      const Trial trial(solver_);
      if (const Term old = remove_matching(item)) announce(Trigger::kRemoved, old, origin);
    }
  }
}

}  // namespace hamlet::bdi
