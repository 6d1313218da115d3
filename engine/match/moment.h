#pragma once

#include <array>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "engine/match/text_pattern.h"
#include "hamlet/proto/batch.h"
#include "hamlet/proto/chat.h"

namespace hamlet {

/// One thing that happened in the world. Speech, events, commands and positions all take this
/// form, so that one kind of pattern matches them all.
struct Moment {
  enum class Source { kEvent, kSpeech, kLoss, kCommand, kPose, kState, kAppraisal, kFeeling };

  Tick tick = 0;
  std::string kind;
  std::string by;
  std::string to;
  std::string text;
  std::string place;                    ///< Where `by` stands.
  double amount = 0;                    ///< The cells between `by` and `to`, or a feeling.
  std::optional<double> amount_before;  ///< Of a feeling that was reported earlier.
  Source source = Source::kEvent;
  /// Among the frame's events, speech or commands, or among a report's states or appraisals.
  std::size_t index = 0;
  std::size_t report = 0;  ///< Among the frame's.
};

/// The kinds of the moments of speech, in the order of ChatKind.
inline constexpr std::array kSpeechKinds{"say", "action", "proposal", "accepted", "rejected"};

/// The kinds that any world may have, and those of the built-in rule modules. Mind reports aside.
std::vector<std::string> world_moment_kinds();
/// Those that come from mind reports.
std::vector<std::string> mind_moment_kinds();

inline Moment moment_of(Tick tick, const Event& event) {
  return {tick, event.kind, event.actor, event.target,
          event.item ? event.item->kind : event.detail};
}

/// With no `to`, since a line may be for many.
inline Moment moment_of(Tick tick, const Speech& speech, const Chat& chat) {
  return {.tick = tick,
          .kind = kSpeechKinds.at(static_cast<std::size_t>(chat.kind)),
          .by = speech.from,
          .text = chat.kind == ChatKind::kTalk ? chat.body : chat.subject,
          .source = Moment::Source::kSpeech};
}

struct MomentPattern {
  TextPattern kind = TextPattern::anything();
  TextPattern by = TextPattern::anything();
  TextPattern to = TextPattern::anything();
  TextPattern text = TextPattern::anything();
  TextPattern in = TextPattern::anything();
  Tick from = 0;
  double least = -std::numeric_limits<double>::infinity();
  double most = std::numeric_limits<double>::infinity();

  /// A feeling matches only as it comes within the bounds.
  bool matches(const Moment& moment) const {
    const auto is_within = [this](double amount) { return amount >= least && amount <= most; };
    return moment.tick >= from && is_within(moment.amount) &&
           !(moment.amount_before && is_within(*moment.amount_before)) &&
           kind.matches(moment.kind) && by.matches(moment.by) && to.matches(moment.to) &&
           text.matches(moment.text) && in.matches(moment.place);
  }
};

}  // namespace hamlet
