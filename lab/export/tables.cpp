#include "lab/export/tables.h"

#include <algorithm>
#include <deque>
#include <map>
#include <tuple>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "engine/match/moment.h"
#include "engine/record/scene.h"
#include "engine/session/seat_names.h"
#include "hamlet/proto/chat.h"
#include "hamlet/proto/text.h"
#include "lab/replay/events.h"

namespace hamlet::lab {
namespace {

using Datum = std::optional<Value>;

constexpr std::nullopt_t kNothing = std::nullopt;
/// How long a row is held back, for a loss that is reported late or for an answer.
constexpr Tick kHeldTicks = 60 * kTicksPerSecond;

Datum text_or_nothing(const std::string& text) { return text.empty() ? kNothing : Datum(text); }

/// For the `value` column. True is 1.
Datum number_in(const Value& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return std::int64_t{*flag ? 1 : 0};
  if (std::holds_alternative<std::string>(value) || std::holds_alternative<Field>(value)) {
    return kNothing;
  }
  return value;
}

/// For the `text` column.
Datum text_in(const Value& value) {
  if (const auto* field = std::get_if<Field>(&value)) {
    return fmt::format("[{}]", fmt::join(*field, ","));
  }
  return std::holds_alternative<std::string>(value) ? Datum(value) : kNothing;
}

struct Addressee {
  std::string name;  ///< As its owner spells it, if in earshot.
  bool in_earshot = false;

  /// Until a loss is reported.
  const char* delivery() const { return in_earshot ? "heard" : "out_of_earshot"; }
};

/// Each once, however often the line names them.
std::vector<Addressee> addressees(const Utterance& said, const std::vector<std::string>& names,
                                  const SeatNames& seat_names) {
  std::vector<Addressee> found;
  for (const std::string& name : names) {
    if (find_named(found, name) != nullptr) continue;
    const auto hearer = std::ranges::find_if(
        said.heard_by, [&](AgentId seat) { return equals_any_case(seat_names.name(seat), name); });
    const bool heard = hearer != said.heard_by.end();
    found.push_back({heard ? seat_names.name(*hearer) : name, heard});
  }
  return found;
}

/// An action, a proposal or an answer, as one of those whom it names gets it.
struct SpokenAction {
  Moment moment;
  MessageId message = 0;
  std::string delivery;  ///< Empty if it names nobody.
};

std::vector<SpokenAction> spoken_actions(const Frame& frame, const SeatNames& seat_names) {
  std::vector<SpokenAction> actions;
  for (const Utterance& said : frame.results.speech) {
    const Chat chat = parse_chat(said.speech.text);
    if (chat.kind == ChatKind::kTalk) continue;
    Moment moment = moment_of(frame.tick, said.speech, chat);
    if (!chat.to || chat.to->empty()) {
      actions.push_back({std::move(moment), said.speech.id});
      continue;
    }
    for (const Addressee& to : addressees(said, *chat.to, seat_names)) {
      moment.to = to.name;
      actions.push_back({moment, said.speech.id, to.delivery()});
    }
  }
  return actions;
}

class EventObjects : public TableBuilder {
 public:
  explicit EventObjects(std::function<void(Json&)> take) : take_(std::move(take)) {}

  void take(const Frame& frame) override {
    seat_names_.update(frame);
    for_each_event(frame, seat_names_, take_);
    for (const auto& [moment, message, delivery] : spoken_actions(frame, seat_names_)) {
      Json row{{"tick", moment.tick}, {"type", moment.kind}, {"from", moment.by}};
      if (!moment.to.empty()) row["to"] = moment.to;
      row["text"] = moment.text;
      row["message"] = message;
      take_(row);
    }
  }

 private:
  std::function<void(Json&)> take_;
  SeatNames seat_names_;
};

Datum datum_of(const Json& member) {
  if (member.is_number_integer()) return member.get<std::int64_t>();
  if (member.is_number()) return member.get<double>();
  return member.is_string() ? member.get<std::string>() : line_of(member);
}

/// The members that have no column go to the last, as JSON.
std::unique_ptr<TableBuilder> make_events(const RecordingHeader&, RowSink sink) {
  return make_event_objects([sink = std::move(sink), row = Row()](const Json& object) mutable {
    const Columns& columns = table_kinds().front().columns;
    row.assign(columns.size(), kNothing);
    Json rest;
    for (const auto& [name, member] : object.get_ref<const Json::object_t&>()) {
      const auto column =
          std::ranges::find(columns.begin(), columns.end() - 1, name, &Column::name);
      if (column == columns.end() - 1) {
        rest[name] = member;
      } else {
        row[static_cast<std::size_t>(column - columns.begin())] = datum_of(member);
      }
    }
    if (!rest.is_null()) row.back() = line_of(rest);
    sink(row);
  });
}

class Actions : public TableBuilder {
 public:
  Actions(const RecordingHeader&, RowSink sink) : sink_(std::move(sink)) {}

  void take(const Frame& frame) override {
    seat_names_.update(frame);
    while (!held_.empty() && held_.front().moment.tick + kHeldTicks < frame.tick) write_oldest();
    for (const Event& event : frame.results.events) {
      if (event.kind != event_kind::kAct) continue;
      held_.push_back({{frame.tick, event.kind, event.actor, event.target, event.detail}});
    }
    for (SpokenAction& spoken : spoken_actions(frame, seat_names_)) {
      SpokenAction& action = held_.emplace_back(std::move(spoken));
      if (!action.delivery.empty()) by_message_[{action.message, action.moment.to}] = &action;
    }
    for (const Loss& loss : frame.losses) {
      const auto found = by_message_.find({loss.message, seat_names_.name(loss.receiver)});
      if (found != by_message_.end()) found->second->delivery = "lost";
    }
  }

  void finish() override {
    while (!held_.empty()) write_oldest();
  }

 private:
  void write_oldest() {
    const auto& [moment, message, delivery] = held_.front();
    sink_({moment.tick, seconds_of(moment.tick), moment.kind, moment.by, text_or_nothing(moment.to),
           moment.text, moment.kind == event_kind::kAct ? kNothing : Datum(message),
           text_or_nothing(delivery)});
    by_message_.erase({message, moment.to});
    held_.pop_front();
  }

  RowSink sink_;
  SeatNames seat_names_;
  std::deque<SpokenAction> held_;
  std::map<std::pair<MessageId, std::string>, SpokenAction*> by_message_;  ///< Into held_.
};

class Minds : public TableBuilder {
 public:
  Minds(const RecordingHeader&, RowSink sink) : sink_(std::move(sink)) {}

  void take(const Frame& frame) override {
    seat_names_.update(frame);
    for (const Arrival& arrival : frame.inputs.arrivals) states_.erase(arrival.agent);
    for (const MindReport& mind : frame.reports) {
      std::string& state = states_[mind.agent];
      const auto row = [&](const char* kind, const std::string& group, const std::string& name,
                           const Datum& value, const Datum& text) {
        sink_({frame.tick, seconds_of(frame.tick), seat_names_.name(mind.agent),
               text_or_nothing(state), kind, text_or_nothing(group), name, value, text});
      };
      for (const Transition& transition : mind.report.transitions) {
        state = transition.to;
        row("state", "", state, kNothing, transition.reason);
      }
      for (const auto& [group, name, value] : mind.report.levels) {
        row("level", group, name, value, kNothing);
      }
      for (const auto& [name, value] : mind.report.notes) {
        row("note", "", name, number_in(value), text_in(value));
      }
    }
  }

 private:
  RowSink sink_;
  SeatNames seat_names_;
  std::map<AgentId, std::string> states_;
};

class Positions : public TableBuilder {
 public:
  Positions(const RecordingHeader& header, RowSink sink)
      : sink_(std::move(sink)), places_(header.places), scene_(header) {}

  void take(const Frame& frame) override {
    scene_.take(frame);
    for (const Figure& figure : scene_.state().figures) {
      if (!figure.present) continue;
      const Vec3 at = figure.location;
      const auto place =
          std::ranges::find_if(places_, [at](const Place& area) { return area.contains(at); });
      sink_({frame.tick, seconds_of(frame.tick), figure.name, at.x, at.y, at.z, figure.yaw,
             place == places_.end() ? kNothing : Datum(place->name)});
    }
  }

 private:
  RowSink sink_;
  std::vector<Place> places_;
  Scene scene_;
};

class Appraisals : public TableBuilder {
 public:
  Appraisals(const RecordingHeader&, RowSink sink) : sink_(std::move(sink)) {}

  void take(const Frame& frame) override {
    seat_names_.update(frame);
    for (const auto& [agent, report] : frame.reports) {
      for (const Appraisal& appraisal : report.appraisals) add(frame.tick, agent, appraisal);
    }
  }

 private:
  void add(Tick tick, AgentId agent, const Appraisal& appraisal) {
    ++count_;
    const auto row = [&](const Datum& kind, const Datum& name, const Datum& value,
                         const Datum& text) {
      sink_({tick, seconds_of(tick), count_, seat_names_.name(agent), appraisal.event,
             text_or_nothing(appraisal.cause), text_or_nothing(appraisal.target), kind, name, value,
             text});
    };
    for (const auto& [name, value] : appraisal.variables) {
      row("variable", name, number_in(value), text_in(value));
    }
    for (const auto& [name, value] : appraisal.emotions) {
      row("emotion", name, number_in(value), text_in(value));
    }
    if (appraisal.variables.empty() && appraisal.emotions.empty()) row({}, {}, {}, {});
  }

  RowSink sink_;
  SeatNames seat_names_;
  std::int64_t count_ = 0;
};

/// Holds each proposal back for a minute, to learn what became of it.
class ProposalAnswers : public TableBuilder {
 public:
  ProposalAnswers(const RecordingHeader&, RowSink sink) : sink_(std::move(sink)) {}

  void take(const Frame& frame) override {
    seat_names_.update(frame);
    while (!open_.empty() && open_.front().tick + kHeldTicks < frame.tick) close_oldest();
    for (const Utterance& said : frame.results.speech) {
      const Chat chat = parse_chat(said.speech.text);
      if (message_kind(chat.kind) != MessageKind::kProposal) continue;
      for (const Addressee& to :
           addressees(said, chat.to ? *chat.to : hearers(said), seat_names_)) {
        if (chat.kind == ChatKind::kProposal) {
          ask(frame.tick, said, chat, to);
        } else {
          answer(frame.tick, said, chat, to);
        }
      }
    }
    for (const Loss& loss : frame.losses) {
      const auto found = deliveries_.find({loss.message, lower(seat_names_.name(loss.receiver))});
      if (found != deliveries_.end()) *found->second = "lost";
    }
  }

  void finish() override {
    while (!open_.empty()) close_oldest();
  }

 private:
  struct OpenProposal {
    Tick tick = 0;
    MessageId message = 0;
    std::string from;
    std::string to;
    std::string subject;
    std::string delivery;
    std::string answer = "none";
    Datum answer_tick;
    MessageId answer_message = 0;
    std::string answer_delivery;
  };
  /// Who asks whom what, in lower case.
  using Question = std::tuple<std::string, std::string, std::string>;

  std::vector<std::string> hearers(const Utterance& said) const {
    std::vector<std::string> names;
    names.reserve(said.heard_by.size());
    for (const AgentId agent : said.heard_by) names.push_back(seat_names_.name(agent));
    return names;
  }

  void track(const Utterance& said, const Addressee& to, std::string& delivery) {
    delivery = to.delivery();
    deliveries_[{said.speech.id, lower(to.name)}] = &delivery;
  }

  void ask(Tick tick, const Utterance& said, const Chat& chat, const Addressee& to) {
    if (deliveries_.contains({said.speech.id, lower(to.name)})) return;
    OpenProposal& proposal = open_.emplace_back(
        OpenProposal{tick, said.speech.id, said.speech.from, to.name, chat.subject});
    track(said, to, proposal.delivery);
    unanswered_[{lower(proposal.from), lower(to.name), chat.subject}] = &proposal;
  }

  void answer(Tick tick, const Utterance& said, const Chat& chat, const Addressee& asker) {
    const auto question =
        unanswered_.extract({lower(asker.name), lower(said.speech.from), chat.subject});
    if (question.empty()) return;
    OpenProposal& proposal = *question.mapped();
    proposal.answer = chat.kind == ChatKind::kAccepted ? "accepted" : "rejected";
    proposal.answer_tick = tick;
    proposal.answer_message = said.speech.id;
    track(said, asker, proposal.answer_delivery);
  }

  void close_oldest() {
    const OpenProposal& proposal = open_.front();
    sink_({proposal.tick, seconds_of(proposal.tick), proposal.message, proposal.from, proposal.to,
           proposal.subject, proposal.delivery, proposal.answer, proposal.answer_tick,
           text_or_nothing(proposal.answer_delivery)});
    deliveries_.erase({proposal.message, lower(proposal.to)});
    deliveries_.erase({proposal.answer_message, lower(proposal.from)});
    const auto question =
        unanswered_.find({lower(proposal.from), lower(proposal.to), proposal.subject});
    if (question != unanswered_.end() && question->second == &proposal) unanswered_.erase(question);
    open_.pop_front();
  }

  RowSink sink_;
  SeatNames seat_names_;
  std::deque<OpenProposal> open_;
  // These point into open_.
  std::map<Question, OpenProposal*> unanswered_;
  std::map<std::pair<MessageId, std::string>, std::string*> deliveries_;
};

template <class Kind>
std::unique_ptr<TableBuilder> make(const RecordingHeader& header, RowSink sink) {
  return std::make_unique<Kind>(header, std::move(sink));
}

Column required(const char* name, Column::Type type = Column::kText) { return {name, type, true}; }

Columns after_time(Columns columns) {
  columns.insert(columns.begin(),
                 {required("tick", Column::kInteger), required("seconds", Column::kNumber)});
  return columns;
}

}  // namespace

const std::vector<TableKind>& table_kinds() {
  using enum Column::Type;
  // clang-format off
  static const std::vector<TableKind> kinds{
      {"events",
       {required("tick", kInteger), required("type"), {"from"}, {"to"}, {"text"}, {"name"},
        {"value", kNumber}, {"x", kInteger}, {"y", kInteger}, {"z", kInteger}, {"data", kJson}},
       make_events},
      {"actions",
       after_time({required("type"), required("from"), {"to"}, required("text"),
                   {"message", kInteger}, {"delivery"}}),
       make<Actions>},
      {"proposals",
       after_time({required("message", kInteger), required("from"), required("to"),
                   required("subject"), required("delivery"), required("answer"),
                   {"answer_tick", kInteger}, {"answer_delivery"}}),
       make<ProposalAnswers>},
      {"minds",
       after_time({required("agent"), {"state"}, required("kind"), {"group"}, required("name"),
                   {"value", kNumber}, {"text"}}),
       make<Minds>},
      {"appraisals",
       after_time({required("appraisal", kInteger), required("agent"), required("event"),
                   {"cause"}, {"target"}, {"kind"}, {"name"}, {"value", kNumber}, {"text"}}),
       make<Appraisals>},
      {"positions",
       after_time({required("agent"), required("x", kInteger), required("y", kInteger),
                   required("z", kInteger), required("yaw", kInteger), {"place"}}),
       make<Positions>}};
  // clang-format on
  return kinds;
}

std::unique_ptr<TableBuilder> make_event_objects(std::function<void(Json&)> take) {
  return std::make_unique<EventObjects>(std::move(take));
}

}  // namespace hamlet::lab
