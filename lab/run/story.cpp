#include "hamlet/lab/run/story.h"

#include <algorithm>

#include <fmt/format.h>

#include "hamlet/proto/text.h"

namespace hamlet::lab {
namespace {

/// Talk between the same two after a shorter silence is the same conversation.
constexpr Tick kConversationGap = 30 * kTicksPerSecond;

std::string in_words(std::string name) {
  std::ranges::replace(name, '_', ' ');
  return name;
}

std::string listed(std::vector<std::string> names) {
  if (names.size() < 2) return names.empty() ? "nobody" : names.front();
  const std::string last = std::move(names.back());
  names.pop_back();
  return join(names, ", ") + " and " + last;
}

std::string value_text(const Value& value) {
  return std::visit(
      Overloaded{[](bool flag) { return std::string(flag ? "yes" : "no"); },
                 [](const Field& field) { return fmt::to_string(fmt::join(field, ",")); },
                 [](const auto& plain) { return fmt::to_string(plain); }},
      value);
}

std::vector<std::string> names_by_seat(const Summary& summary) {
  std::vector<std::string> names;
  names.reserve(summary.agents.size());
  for (const auto& [name, agent] : summary.agents) names.push_back(name);
  std::ranges::stable_sort(names, {},
                           [&](const auto& name) { return summary.agents.at(name).seat; });
  return names;
}

std::string feelings_text(const Summary& summary) {
  std::string text;
  for (const std::string& name : names_by_seat(summary)) {
    std::vector<std::string> feelings;
    for (const auto& [other, feeling] : summary.agents.at(name).feelings) {
      feelings.push_back(fmt::format("{} {:+.2f}", printable(other), feeling));
    }
    if (!feelings.empty())
      text += fmt::format("  {:<12}{}\n", printable(name) + ' ', join(feelings, "   "));
  }
  return text.empty() ? text : "\nFinal feelings\n" + text;
}

}  // namespace

std::string clock_time(Tick tick) {
  const Tick seconds = tick / kTicksPerSecond;
  if (seconds < 3600) return fmt::format("{}:{:02}", seconds / 60, seconds % 60);
  return fmt::format("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

void Storyteller::tell(Tick tick, const std::string& sentence) const {
  if (sentence.empty()) return;
  std::fputs(fmt::format("{:>6}  {}\n", clock_time(tick), printable(sentence)).c_str(), out_);
}

std::string Storyteller::where(const std::string& name) const {
  const auto known = locations_.find(name);
  if (known == locations_.end()) return {};
  const auto place =
      std::ranges::find_if(places_, [&](const Place& p) { return p.contains(known->second); });
  return place == places_.end() ? "" : " (" + in_words(place->name) + ')';
}

std::string Storyteller::sentence_for(const Event& event) const {
  namespace kind = event_kind;
  const std::string& who = event.actor;
  const std::string item = event.item ? "the " + in_words(event.item->kind) : "";
  if (event.kind == kind::kJoin) return who + " enters" + where(who);
  if (event.kind == kind::kLeave) return who + " leaves the world";
  if (event.kind == kind::kPickUp) return who + " picks up " + item;
  if (event.kind == kind::kDrop) return who + " drops " + item;
  if (event.kind == kind::kGive) return fmt::format("{} gives {} to {}", who, item, event.target);
  if (event.kind == kind::kAppear) return item + " appears";
  if (event.kind == kind::kVanish || event.kind == kind::kEnding) return {};
  if (event.kind == kind::kScored) return who + " scores for the " + in_words(event.detail);
  if (event.kind == kind::kArrived) {
    return event.detail.empty() ? "" : who + " reaches " + in_words(event.detail);
  }
  if (event.kind == kind::kShow || event.kind == kind::kBump || event.kind == kind::kFailed)
    return {};
  const bool is_act = event.kind == kind::kAct;
  const auto verb = style_.actions.find(upper(is_act ? event.detail : event.kind));
  std::vector<std::string> words{who,
                                 verb != style_.actions.end() ? verb->second
                                 : is_act                     ? "does " + event.detail
                                                              : in_words(event.kind),
                                 is_act ? "" : event.detail, event.target, item};
  std::erase(words, "");
  return join(words, " ");
}

std::string Storyteller::sentence_for(const Speech& speech, const Chat& chat, Tick tick) {
  const std::string& who = speech.from;
  const std::string whom = chat.to ? listed(*chat.to) : "everyone";
  switch (chat.kind) {
    case ChatKind::kAction: {
      const auto verb = style_.actions.find(chat.subject);
      if (verb != style_.actions.end()) return fmt::format("{} {} {}", who, verb->second, whom);
      return fmt::format("{} does {} to {}", who, chat.subject, whom);
    }
    case ChatKind::kProposal: {
      const auto what = style_.proposals.find(chat.subject);
      if (what == style_.proposals.end()) {
        return fmt::format("{} proposes {} to {}", who, in_words(chat.subject), whom);
      }
      return fmt::format("{} asks {} to {}{}", who, whom, what->second, where(who));
    }
    case ChatKind::kAccepted:
      return fmt::format("{} says yes to {}", who, whom);
    case ChatKind::kRejected:
      return fmt::format("{} says no to {}", who, whom);
    case ChatKind::kTalk:
      break;
  }
  if (style_.small_talk) {
    return fmt::format("{}{}: \"{}\"", who, chat.to ? " to " + whom : "", chat.body);
  }
  std::erase_if(last_talk_,
                [&](const auto& talk) { return talk.second < tick - kConversationGap; });
  const bool begins = last_talk_.insert_or_assign(std::minmax(who, whom), tick).second;
  return begins ? fmt::format("{} talks with {}{}", who, whom, where(who)) : "";
}

std::string Storyteller::lost_note(const Frame& frame, MessageId message) const {
  std::vector<std::string> losers;
  for (const Loss& loss : frame.losses) {
    if (loss.message == message && loss.addressed) losers.push_back(roll_.name(loss.receiver));
  }
  return losers.empty() ? "" : "  [never reaches " + listed(std::move(losers)) + ']';
}

void Storyteller::take(const Frame& frame) {
  roll_.update(frame);
  for (const Pose& pose : frame.results.poses) locations_[roll_.name(pose.agent)] = pose.location;
  for (const Event& event : frame.results.events) tell(frame.tick, sentence_for(event));
  for (const Utterance& said : frame.results.speech) {
    const std::string sentence =
        sentence_for(said.speech, parse_chat(said.speech.text), frame.tick);
    if (!sentence.empty()) tell(frame.tick, sentence + lost_note(frame, said.speech.id));
  }
  for (const AgentId agent : frame.inputs.departures) locations_.erase(roll_.name(agent));
}

std::string summary_text(const Summary& summary) {
  std::string text = feelings_text(summary);
  if (!summary.ending.outcome.empty()) text += "\nOutcome\n";
  for (const auto& [name, value] : summary.ending.outcome) {
    text += "  " + printable(in_words(name) + ": " + value_text(value)) + '\n';
  }
  std::vector<std::string> counts;
  for (const MessageKind kind : kMessageKinds) {
    const auto [sent, lost] = summary.messages[static_cast<std::size_t>(kind)];
    counts.push_back(fmt::format("{} {} ({} lost)", name_of(kind), sent, lost));
  }
  text += "\nMessages: " + join(counts, ", ") + '\n';
  for (const auto& [name, agent] : summary.agents) {
    if (agent.missed_ticks == 0) continue;
    text += fmt::format("{} missed {} of the deadlines.\n", printable(name), agent.missed_ticks);
  }
  return text + fmt::format("{}, seed {}: {} at {} ({} ticks): {}. Hash {:016x}.\n",
                            printable(summary.world), summary.seed,
                            summary.ending.complete ? "ended" : "cut short",
                            clock_time(summary.ticks), summary.ticks,
                            printable(summary.ending.reason), summary.hash);
}

}  // namespace hamlet::lab
