#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hamlet/proto/attributes.h"

namespace hamlet {

struct Transition {
  std::string from;  ///< Empty for the first state.
  std::string to;
  std::string reason;

  bool operator==(const Transition&) const = default;
};

/// An event as a mind judged it.
struct Appraisal {
  std::string event;
  std::string cause;     ///< Who or what brought it about.
  std::string target;    ///< Whom it befell, if someone else.
  Attributes variables;  ///< Such as `desirability`.
  Attributes emotions;   ///< Those newly elicited, in snake_case, with their intensities.
  Attributes grounds;    ///< How the mind learned of it.

  bool operator==(const Appraisal&) const = default;
};

/// Why an agent gives a command in this answer, or enters a state.
struct Reason {
  static constexpr std::string_view kState = "state";

  std::string deed;    ///< A command's name or kState. Empty is every command of the answer.
  std::string detail;  ///< Narrows it to a `say` with these words, or an act or state of this name.
  std::string text;
  Attributes grounds;

  bool operator==(const Reason&) const = default;
};

/// What a reason or an appraisal can rest on, so that `hamlet why` can follow it.
namespace ground {
inline constexpr const char* kMessage = "message";  ///< The id of a line that was heard.
inline constexpr const char* kEvent = "event";      ///< The kind of an event that was perceived.
inline constexpr const char* kFeeling = "feeling";  ///< For whom.
inline constexpr const char* kLow = "low";      ///< Whether its falls count. Else its sign decides.
inline constexpr const char* kLevel = "level";  ///< That feeling, as the decision found it.
inline constexpr const char* kEmotion = "emotion";      ///< The latest appraisal that elicited it.
inline constexpr const char* kAppraisal = "appraisal";  ///< The latest of that event.
inline constexpr const char* kUnanswered = "unanswered";  ///< Who gave no answer.
inline constexpr const char* kSubject = "subject";        ///< Of the proposal that got none.
inline constexpr const char* kAbsent = "absent";          ///< Who did not come.
inline constexpr const char* kSeen = "seen";              ///< What was in sight, in words.
inline constexpr const char* kDid = "did";                ///< One's own action in this answer.
// These narrow an event, an emotion or an appraisal.
inline constexpr const char* kBy = "by";
inline constexpr const char* kTick = "tick";
}  // namespace ground

namespace level_group {
inline constexpr std::string_view kEmotion = "emotion";
inline constexpr std::string_view kMood = "mood";        ///< pleasure, arousal, dominance
inline constexpr std::string_view kFeeling = "feeling";  ///< Named after the other agent.
inline constexpr std::string_view kPersonality = "personality";
}  // namespace level_group

/// A quantity that holds until it is reported again.
struct Level {
  std::string group;
  std::string name;
  double value = 0;

  bool operator==(const Level&) const = default;
};

/// What an agent tells of its mind. It is recorded and shown, and never changes the world.
struct Report {
  std::vector<Transition> transitions;
  std::vector<Appraisal> appraisals;
  std::vector<Level> levels;
  Attributes notes;  ///< Anything else, such as `companion`; each holds until reported again.
  std::vector<Reason> reasons;

  bool operator==(const Report&) const = default;

  bool empty() const {
    return transitions.empty() && appraisals.empty() && levels.empty() && notes.empty() &&
           reasons.empty();
  }
};

}  // namespace hamlet
