#include "agents/asl/senses.h"

#include <algorithm>
#include <optional>

#include <fmt/core.h>

#include "agents/asl/reasons.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/terrain.h"
#include "hamlet/proto/text.h"

namespace hamlet::asl {
namespace {

using bdi::Term;

constexpr std::string_view kMessageMark = "KQML ";

/// One word is an atom, and more are a string.
Term word_or_text(std::string_view text) {
  const bool is_word = !text.empty() && std::ranges::all_of(text, [](char c) {
    return (lower(c) >= 'a' && lower(c) <= 'z') || (c >= '0' && c <= '9') || c == '_';
  });
  return is_word ? name_term(text) : Term::string(text);
}

Term value_term(const Value& value) {
  return std::visit(Overloaded{[](bool flag) { return Term::atom(flag ? "true" : "false"); },
                               [](const std::string& text) { return word_or_text(text); },
                               [](const Field& field) {
                                 std::vector<Term> numbers;
                                 numbers.reserve(field.size());
                                 for (const std::int32_t n : field)
                                   numbers.push_back(Term::number(n));
                                 return Term::list(numbers);
                               },
                               [](auto number) { return Term::number(number); }},
                    value);
}

/// `a.b.3 = v` is `a(b,3,v)`. A flag has no value: it is there or it is not.
void add_attribute(const Attribute& attribute, std::vector<Term>& terms) {
  const bool* flag = std::get_if<bool>(&attribute.value);
  if (flag != nullptr && !*flag) return;
  const std::vector<std::string_view> parts = split(attribute.name, '.');
  std::vector<Term> arguments;
  for (std::size_t i = 1; i < parts.size(); ++i) {
    const std::optional<std::int64_t> number = parse_integer(parts[i]);
    arguments.push_back(number ? Term::number(*number) : name_term(parts[i]));
  }
  if (flag == nullptr) arguments.push_back(value_term(attribute.value));
  terms.push_back(Term::make(name_term(parts[0]), arguments));
}

Term located(std::string_view name, const Term& subject, Vec3 location) {
  const Cell cell = cell_of(location);
  return Term::make(name,
                    {subject, Term::number(cell.x), Term::number(cell.y), Term::number(cell.z)});
}

void add_looks(const Term& who, const Body& body, std::vector<Term>& percepts) {
  for (const auto& [name, value] : body.shown) {
    percepts.push_back(Term::make("shows", {who, word_or_text(name), value_term(value)}));
  }
}

Term event_term(const Event& event) {
  std::vector<Term> annotations;
  for (const Attribute& attribute : event.attributes) add_attribute(attribute, annotations);
  const Term actor = name_term(event.actor);
  const Term target = name_term(event.target);
  if (event.kind == event_kind::kAct) {
    return Term::make("did", {actor, name_term(event.detail), target}).annotated(annotations);
  }
  if (event.item) annotations.push_back(Term::make("item", {Term::number(event.item->id)}));
  const Term detail = event.item ? name_term(event.item->kind) : word_or_text(event.detail);
  return Term::make("event", {name_term(event.kind), actor, target, detail}).annotated(annotations);
}

std::optional<bdi::Message> message_in(const Heard& heard) {
  std::string_view text = trim(heard.chat.body);
  if (!text.starts_with(kMessageMark)) return std::nullopt;
  text.remove_prefix(kMessageMark.size());
  const std::string_view heading = text.substr(0, text.find(' '));
  const std::vector<std::string_view> parts = split(heading, '#');
  const auto performative = bdi::parse_performative(parts[0]);
  const auto question = parts.size() > 1 ? parse_integer(parts[1]) : 0;
  if (!performative || !question) return std::nullopt;
  try {
    return bdi::Message{lower(heard.from),
                        "",
                        *performative,
                        bdi::parse_term(text.substr(heading.size())),
                        static_cast<std::uint64_t>(*question),
                        performative == bdi::Performative::kOther ? std::string(parts[0]) : ""};
  } catch (const InputError&) {
    return std::nullopt;  // It is heard as talk.
  }
}

void hear(const Heard& heard, bdi::Agent& agent) {
  if (std::optional<bdi::Message> message = message_in(heard)) {
    if (!heard.for_me) return;
    message->news = news_name(heard);
    return agent.receive(std::move(*message));
  }
  const auto notice = [&](const Term& literal) { agent.notice(literal, news_name(heard)); };
  const Chat& chat = heard.chat;
  const Term from = name_term(heard.from);
  const Term text = Term::string(chat.body);
  if (chat.kind != ChatKind::kAction && heard.for_me) {
    if (chat.kind == ChatKind::kTalk) notice(Term::make("heard", {from, text}));
    if (chat.kind == ChatKind::kProposal) {
      notice(Term::make("proposed", {from, name_term(chat.subject)}));
    }
    return;
  }
  for (const std::string& to : chat.to.value_or(std::vector<std::string>{"everyone"})) {
    notice(chat.kind == ChatKind::kAction
               ? Term::make("did", {from, name_term(chat.subject), name_term(to)})
               : Term::make("overheard", {from, name_term(to), text}));
  }
}

}  // namespace

Term name_term(std::string_view name) { return Term::atom(name.empty() ? "nobody" : lower(name)); }

Term cell_kind_term(char kind) {
  if (is_stairs(kind)) return Term::atom("stairs");
  if (kind == kLadder) return Term::atom("ladder");
  if (kind == kAir) return Term::atom("air");
  return Term::atom(kind == kWall ? "wall" : "floor");
}

const Sighting* sighting_of(const Turn& turn, std::string_view name) {
  for (const Sighting& known : turn.memory().everyone()) {
    if (equals_any_case(known.body.name, name)) return &known;
  }
  return nullptr;
}

std::string person_named(const Turn& turn, std::string_view name) {
  if (equals_any_case(turn.self().name, name)) return turn.self().name;
  const Sighting* known = sighting_of(turn, name);
  return known != nullptr ? known->body.name : std::string();
}

void add_percepts(const Turn& turn, std::vector<Term>& percepts) {
  const Term place_name = Term::atom("place");
  for (const Place& place : turn.world().places) {
    percepts.push_back(Term::make(place_name, {name_term(place.name)}));
  }
  const Cell cell = cell_of(turn.self().location);
  percepts.push_back(
      Term::make("at", {Term::number(cell.x), Term::number(cell.y), Term::number(cell.z)}));
  if (!turn.place().empty()) percepts.push_back(Term::make("in", {name_term(turn.place())}));
  if (turn.moving()) percepts.push_back(Term::atom("moving"));
  add_looks(name_term(turn.self().name), turn.self(), percepts);
  for (const Body& body : turn.agents()) {
    const Term who = name_term(body.name);
    percepts.push_back(Term::make("sees", {who}));
    percepts.push_back(located("at", who, body.location));
    add_looks(who, body, percepts);
  }
  for (const Item& item : turn.items()) {
    percepts.push_back(Term::make("item", {Term::number(item.id), name_term(item.kind)}));
    percepts.push_back(located("at", Term::number(item.id), item.location));
  }
  for (const Item& item : turn.carried()) {
    percepts.push_back(Term::make("carries", {Term::number(item.id), name_term(item.kind)}));
  }
  for (const Attribute& percept : turn.batch().percepts) add_attribute(percept, percepts);
}

void pass_on_news(const Turn& turn, bdi::Agent& agent) {
  const std::shared_ptr<const Grid>& map = turn.world().map;
  for (const Event& event : turn.events()) {
    if (const std::optional<CellNews> change = map ? cell_news_in(event, *map) : std::nullopt) {
      const Cell cell = change->cell;
      agent.notice(Term::make("cell", {Term::number(cell.x), Term::number(cell.y),
                                       Term::number(cell.z), cell_kind_term(change->kind)}));
      continue;
    }
    agent.notice(event_term(event), news_name(event));
  }
  for (const Heard& heard : turn.heard()) hear(heard, agent);
}

std::string chat_line(const bdi::Message& message) {
  const std::string body =
      fmt::format("{}{}{} {}", kMessageMark, message.performative_name(),
                  message.question != 0 ? fmt::format("#{}", message.question) : "",
                  to_source(message.content));
  return message.to.empty() ? body : addressed({message.to}, body);
}

}  // namespace hamlet::asl
