#include "engine/questions/wording.h"

#include <algorithm>

#include <fmt/core.h>

#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

std::string told_text(std::span<const Sentence> told, Sentence::Source source, std::size_t index) {
  const auto found = std::ranges::find_if(told, [&](const Sentence& sentence) {
    return sentence.source == source && sentence.index == index;
  });
  return found != told.end() ? found->text : "";
}

std::string plain_event_text(const Moment& moment) {
  std::string text = (moment.by.empty() ? "" : moment.by + ": ") + in_words(moment.kind);
  if (!moment.text.empty()) text += ' ' + moment.text;
  return moment.to.empty() ? text : text + " to " + moment.to;
}

}  // namespace

std::string moment_text(const Moment& moment, const Frame& frame, std::span<const Sentence> told) {
  using Source = Moment::Source;
  const auto line = [&] {
    const Speech& speech = frame.results.speech[moment.index].speech;
    const std::string text = told_text(told, Sentence::Source::kSpeech, moment.index);
    return text.empty() ? fmt::format("{}: \"{}\"", speech.from, speech.text) : text;
  };
  switch (moment.source) {
    case Source::kSpeech:
      return moment.kind == "heard" ? fmt::format("{} [{} hears it]", line(), moment.by) : line();
    case Source::kLoss:
      return fmt::format("{} [never reaches {}]", line(), moment.to);
    case Source::kCommand:
      return command_text(moment.by, frame.inputs.orders[moment.index].command);
    case Source::kPose:
      return fmt::format("{} enters {}", moment.by, in_words(moment.text));
    case Source::kState:
      return state_text(moment.by, frame.reports[moment.report].report.transitions[moment.index]);
    case Source::kAppraisal:
      return appraisal_text(moment.by,
                            frame.reports[moment.report].report.appraisals[moment.index]);
    case Source::kFeeling:
      return fmt::format("{}'s feeling for {} is {:.2f}", moment.by, moment.to, moment.amount);
    case Source::kEvent:
      break;
  }
  const std::string text = told_text(told, Sentence::Source::kEvent, moment.index);
  return text.empty() ? plain_event_text(moment) : text;
}

std::string appraisal_text(const std::string& who, const Appraisal& appraisal) {
  std::string text = fmt::format("{} appraises {}", who, in_words(appraisal.event));
  if (find_attribute<std::string>(appraisal.grounds, ground::kDid) != nullptr) {
    text += fmt::format(" (own deed, to {})", appraisal.cause);
  } else if (!appraisal.cause.empty()) {
    text +=
        " (" + appraisal.cause + (appraisal.target.empty() ? "" : " to " + appraisal.target) + ')';
  }
  std::vector<std::string> emotions;
  for (const auto& [name, value] : appraisal.emotions) {
    const double* intensity = std::get_if<double>(&value);
    emotions.push_back(
        in_words(name) + ' ' +
        (intensity != nullptr ? fmt::format("{:.2f}", *intensity) : plain_text(value)));
  }
  if (emotions.empty()) return text;
  text += ": " + join(emotions, ", ");
  // With two others in it, the reader cannot tell for whom they are felt.
  const std::string_view towards = text_attribute(appraisal.variables, "towards");
  if (!appraisal.target.empty())
    text += fmt::format(", towards {}", towards.empty() ? appraisal.cause : towards);
  return text;
}

std::string state_text(const std::string& who, const Transition& transition) {
  return fmt::format("{} enters the state {}{}{}", who, transition.to,
                     transition.reason.empty() ? "" : ": ", transition.reason);
}

std::string command_text(const std::string& who, const Command& command) {
  std::string text = fmt::format("{} gives the command {}", who, kCommandNames.at(command.index()));
  if (const auto* walk = std::get_if<GoTo>(&command)) {
    if (const auto* place = std::get_if<std::string>(&walk->goal)) text += ' ' + *place;
  }
  if (const auto* chase = std::get_if<Follow>(&command)) text += ' ' + chase->name;
  if (const auto* act = std::get_if<Act>(&command)) text += ' ' + act->name;
  return text;
}

}  // namespace hamlet
