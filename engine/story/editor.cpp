#include "engine/story/editor.h"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "hamlet/proto/random.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

/// What happens within so long may be told in one sentence.
constexpr Tick kOneMoment = 4 * kTicksPerSecond;
// These keep a crowd's sentences short, and the search for a joint quick.
constexpr std::size_t kMostListed = 20;
constexpr std::size_t kMostSearched = 64;

std::string number_in_words(int number) {
  constexpr std::array kSmall{"two", "three", "four", "five", "six", "seven", "eight", "nine"};
  const auto index = static_cast<std::size_t>(number - 2);
  return index < kSmall.size() ? kSmall[index] : std::to_string(number);
}

std::string reason_for(const Sentence& sentence) {
  return sentence.reason ? sentence.reason->plain() : "";
}

bool can_add(const std::vector<std::string>& names, const std::vector<std::string>& more) {
  return !names.empty() && !more.empty() && names.size() + more.size() <= kMostListed &&
         std::ranges::none_of(more, [&](const auto& name) { return is_listed(names, name); });
}

}  // namespace

Editor::Joint Editor::joint_between(const Draft& draft, const Sentence& next) const {
  using enum Sentence::Role;
  const Sentence& last = draft.sentence;
  const Phrase& was = last.phrase;
  const Phrase& now = next.phrase;
  if (next.tick - last.tick > kOneMoment) return Joint::kNone;
  const auto open_to = [&](Joint joint) {
    return draft.joint == Joint::kNone || draft.joint == joint;
  };
  const bool turned = draft.joint == Joint::kNone && was.who == now.whom && was.whom == now.who &&
                      was.who != was.whom;
  if (last.role == kProposal && turned && last.subject == next.subject) {
    if (next.role == kYes) return Joint::kAccepted;
    if (next.role == kNo) return Joint::kRefused;
  }
  if (last.role != next.role || (last.role != kDeed && last.role != kState) || !was.is_like(now)) {
    return Joint::kNone;
  }
  const bool same_reason = reason_for(last) == reason_for(next);
  if (turned) {
    // "Does the same" fits only a deed.
    const bool has_words = same_reason && find_ways(style_.mutual, last.topic) != nullptr;
    return last.role == kDeed || has_words ? Joint::kReturned : Joint::kNone;
  }
  if (was.who == now.who && was.whom == now.whom) {
    const bool repeats = open_to(Joint::kRepeated) && (same_reason || !next.reason);
    return repeats ? Joint::kRepeated : Joint::kNone;
  }
  if (!same_reason) return Joint::kNone;
  if (was.who == now.who && open_to(Joint::kToOthers) && can_add(was.whom, now.whom) &&
      (was.uses("whom") || was.uses("cause"))) {
    return Joint::kToOthers;
  }
  const bool by_others = was.whom == now.whom && open_to(Joint::kByOthers) &&
                         can_add(was.who, now.who) && was.takes_several();
  return by_others ? Joint::kByOthers : Joint::kNone;
}

void Editor::add(Sentence sentence, std::string note) {
  if (!note.empty() || style_.small_talk) sentence.role = Sentence::Role::kAlone;
  // The closest joint wins, and among equals the latest draft.
  Draft* best = nullptr;
  Joint joint = Joint::kNone;
  bool was_prompted = false;
  for (std::size_t back = 1; back <= std::min(drafts_.size(), kMostSearched); ++back) {
    Draft& draft = drafts_[drafts_.size() - back];
    const Joint found = joint_between(draft, sentence);
    // A deed is no mere repeat if something was done to its doer in between.
    if (found == Joint::kRepeated && was_prompted && sentence.role == Sentence::Role::kDeed)
      continue;
    was_prompted = was_prompted || is_listed(draft.sentence.phrase.whom, sentence.who);
    if (found == Joint::kNone || (best != nullptr && found >= joint)) continue;
    best = &draft;
    joint = found;
  }
  if (best == nullptr) {
    drafts_.push_back({std::move(sentence), std::move(note)});
    return;
  }
  best->joint = joint;
  best->reason_is_shared = reason_for(best->sentence) == reason_for(sentence);
  if (joint == Joint::kRepeated && sentence.role == Sentence::Role::kDeed) ++best->times;
  Phrase& phrase = best->sentence.phrase;
  const Phrase& more = sentence.phrase;
  if (joint == Joint::kToOthers) {
    phrase.whom.insert(phrase.whom.end(), more.whom.begin(), more.whom.end());
  }
  if (joint == Joint::kByOthers) {
    phrase.who.insert(phrase.who.end(), more.who.begin(), more.who.end());
  }
}

std::string Editor::put(const Phrase& phrase) {
  if (phrase.ways == nullptr) return phrase.plain();
  const std::string& way = *std::ranges::min_element(*phrase.ways, {}, [&](const std::string& one) {
    return std::pair(times_used_[&one], mix(seed_, one));
  });
  ++times_used_[&way];
  return phrase.put_as(way);
}

std::string Editor::text_of(Draft draft) {
  const Sentence& sentence = draft.sentence;
  Phrase& phrase = draft.sentence.phrase;
  const char* closing = nullptr;
  if (draft.joint == Joint::kAccepted) closing = "accepted";
  if (draft.joint == Joint::kRefused) closing = "refused";
  if (draft.joint == Joint::kReturned) {
    // One side's reason must not be told as that of both.
    const Ways* mutual = find_ways(style_.mutual, sentence.topic);
    if (mutual != nullptr && (draft.reason_is_shared || !sentence.reason)) {
      phrase.ways = mutual;
      phrase.usual = "{who} and {whom} {words}";
    } else if (phrase.ways == nullptr || !phrase.ways->front().starts_with("{who} and {whom}")) {
      closing = "returned";
    }
  }
  const std::string* many = find_words(style_.many_items, sentence.subject);
  if (draft.times > 1 && many != nullptr && phrase.uses("item")) {
    phrase.blanks["item"] = number_in_words(std::exchange(draft.times, 1)) + ' ' + *many;
  }

  std::string text = put(phrase);
  if (text.empty()) return text;
  if (draft.times == 2) text += " twice";
  if (draft.times > 2) text += ' ' + number_in_words(draft.times) + " times";
  if (sentence.reason) text += ", " + put(*sentence.reason);
  if (closing == nullptr) return text + draft.note;
  phrase.ways = find_ways(style_.lines, closing);
  phrase.usual = "{it}, {words}";
  phrase.blanks["it"] = std::move(text);
  return put(phrase);
}

std::vector<StoryLine> Editor::take_due(Tick now) {
  std::vector<StoryLine> lines;
  for (; !drafts_.empty(); drafts_.pop_front()) {
    const Tick tick = drafts_.front().sentence.tick;
    if (now - tick < kOneMoment && drafts_.front().sentence.role != Sentence::Role::kAlone) break;
    std::string text = text_of(std::move(drafts_.front()));
    if (!text.empty()) lines.push_back({tick, std::move(text)});
  }
  return lines;
}

std::vector<StoryLine> Editor::take_all() { return take_due(std::numeric_limits<Tick>::max()); }

}  // namespace hamlet
