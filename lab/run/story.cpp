#include "lab/run/story.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hamlet/proto/text.h"

namespace hamlet::lab {
namespace {

constexpr Tick kParagraphGap = 15 * kTicksPerSecond;

std::string value_text(const Value& value) {
  if (const bool* flag = std::get_if<bool>(&value)) return *flag ? "yes" : "no";
  return plain_text(value);
}

std::vector<std::string> names_by_seat(const Summary& summary) {
  std::vector<std::string> names;
  names.reserve(summary.agents.size());
  for (const auto& [name, agent] : summary.agents) names.push_back(name);
  std::ranges::sort(
      names, {}, [&](const auto& name) { return std::pair(summary.agents.at(name).seat, name); });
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

std::string model_text(const std::string& name, const AgentSummary& agent) {
  if (!agent.model.contains("calls")) return {};
  const auto count = [&](const char* what) {
    const auto found = agent.model.find(what);
    return found == agent.model.end() ? 0 : found->second;
  };
  return printable(fmt::format(
             "{}'s model: calls {}, usable answers {}, fallbacks {}{}, tokens {} in and {} out",
             name, count("calls"), count("answers"), count("fallbacks"),
             agent.model_failure.empty() ? "" : " (the last: " + agent.model_failure + ')',
             count("prompt_tokens"), count("answer_tokens"))) +
         '\n';
}

}  // namespace

std::string clock_time(Tick tick) {
  const Tick seconds = tick / kTicksPerSecond;
  if (seconds < 3600) return fmt::format("{}:{:02}", seconds / 60, seconds % 60);
  return fmt::format("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

std::string Storyteller::lost_note(const Frame& frame, const Sentence& sentence) const {
  if (sentence.source != Sentence::Source::kSpeech) return {};
  std::vector<std::string> losers;
  for (const Loss& loss : frame.losses) {
    if (loss.message == frame.results.speech[sentence.index].speech.id && loss.addressed) {
      losers.push_back(seat_names_.name(loss.receiver));
    }
  }
  return losers.empty() ? "" : "  [never reaches " + listed(std::move(losers)) + ']';
}

void Storyteller::take(const Frame& frame) {
  seat_names_.update(frame);
  if (frame.tick == 1 && !style_.opening.empty()) {
    for (const std::string_view line : split_lines(style_.opening)) {
      std::fputs((printable(line) + '\n').c_str(), out_);
    }
    std::fputc('\n', out_);
  }
  for (const Sentence& sentence : narrator_.tell(frame)) {
    if (!sentence.minor) editor_.add(sentence, lost_note(frame, sentence));
  }
  // No sentence reaches across the line that marks a fork.
  const bool forks = std::ranges::count(past_, frame.tick, &Era::last_tick) > 0;
  print(forks ? editor_.take_all() : editor_.take_due(frame.tick));
}

void Storyteller::print(const std::vector<StoryLine>& lines) {
  for (const auto& [tick, text] : lines) {
    if (!style_.small_talk && last_told_ > 0 && tick - last_told_ > kParagraphGap) {
      std::fputc('\n', out_);
    }
    last_told_ = tick;
    std::fputs(fmt::format("{:>6}  {}\n", clock_time(tick), printable(text)).c_str(), out_);
  }
}

std::string summary_text(const Summary& summary) {
  std::string text = feelings_text(summary);
  const Attributes outcome = summary.ticks == 0 ? Attributes() : summary.ending.outcome;
  if (!outcome.empty()) text += "\nOutcome\n";
  for (const auto& [name, value] : outcome) {
    text += "  " + printable(in_words(name) + ": " + value_text(value)) + '\n';
  }
  std::vector<std::string> counts;
  for (const MessageKind kind : kMessageKinds) {
    const auto [sent, lost] = summary.messages[static_cast<std::size_t>(kind)];
    counts.push_back(fmt::format("{} {} ({} lost)", name_of(kind), sent, lost));
  }
  text += "\nMessages: " + join(counts, ", ") + '\n';
  for (const auto& [name, agent] : summary.agents) {
    text += model_text(name, agent);
    if (agent.missed_ticks == 0) continue;
    text += fmt::format("{} missed {} of the deadlines.\n", printable(name), agent.missed_ticks);
  }
  const std::string& reason = summary.ending.reason;  // A script's error has a traceback.
  return text + fmt::format("{}, seed {}: {} at {} ({} ticks): {}. Hash {:016x}.\n",
                            printable(summary.world), summary.seed,
                            summary.ending.complete ? "ended" : "cut short",
                            clock_time(summary.ticks), summary.ticks,
                            printable(reason.substr(0, reason.find('\n'))), summary.hash);
}

}  // namespace hamlet::lab
