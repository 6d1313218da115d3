#include "lab/replay/changes.h"

#include <array>

#include <fmt/core.h>

#include "base/output/shell.h"
#include "hamlet/proto/chat.h"
#include "hamlet/proto/text.h"
#include "lab/run/story.h"

namespace hamlet::lab {
namespace {

std::string few_names(const std::vector<std::string>& names) {
  constexpr std::size_t kMostNamed = 3;
  if (names.size() > kMostNamed) return fmt::format("{} listeners", names.size());
  return printable(join(names, " and "));
}

/// Such as "Bruno's action 'KISS' to Anne".
std::string message_words(const Speech& speech) {
  constexpr std::array kKinds{"line", "action", "proposal", "yes to", "no to"};
  const Chat chat = parse_chat(speech.text);
  const bool is_addressed = chat.to && !chat.to->empty();
  return fmt::format("{}'s {} {}{}", printable(speech.from),
                     kKinds.at(static_cast<std::size_t>(chat.kind)),
                     quote(chat.kind == ChatKind::kTalk ? chat.body : chat.subject),
                     is_addressed ? " for " + few_names(*chat.to) : "");
}

const Setting* child_of(const Setting* table, std::string_view key) {
  return table == nullptr ? nullptr : table->find(key);
}

double trait_value(const Setting* trait) {
  if (trait == nullptr) return 0;
  if (const auto* whole = std::get_if<std::int64_t>(&trait->value)) {
    return static_cast<double>(*whole);
  }
  const auto* number = std::get_if<double>(&trait->value);
  return number == nullptr ? 0 : *number;
}

}  // namespace

const char* Change::kind_name() const {
  constexpr std::array kNames{"none", "deliver", "lose", "absence", "trait"};
  return kNames.at(static_cast<std::size_t>(kind));
}

std::string Change::text() const {
  if (is_of_message()) return fmt::format("{}, at {}", words, clock_time(fork + 1));
  return fmt::format("{}, from {}", words, fork == 0 ? "the start" : clock_time(fork));
}

std::string Change::options(std::optional<std::uint64_t> seed, std::optional<Tick> ticks) const {
  std::string text = fmt::format("--fork {}", fork);
  if (is_of_message()) text += fmt::format(" --{} {}", kind_name(), message);
  // A name may begin with a dash.
  if (!name.empty()) text += (name[0] == '-' ? " --without=" : " --without ") + shell_word(name);
  if (!setting.empty()) text += " --set " + shell_word(setting);
  if (seed) text += fmt::format(" --seed {}", *seed);
  if (ticks) text += fmt::format(" --ticks {}", *ticks);
  return text;
}

std::vector<Change> message_changes(const RecordedMessage& message) {
  std::vector<Change> changes;
  const auto add = [&](Change::Kind kind, const std::string& fate) {
    changes.push_back({.kind = kind,
                       .fork = message.tick - 1,
                       .words = message_words(message.speech) + fate,
                       .message = message.speech.id,
                       .lost_by = message.lost_by});
  };
  if (!message.lost_by.empty()) {
    add(Change::Kind::kDeliver, " is delivered to " + few_names(message.lost_by));
  }
  if (message.reached_someone()) add(Change::Kind::kLose, " is lost");
  return changes;
}

Change absence(const std::string& name, Tick fork) {
  return {.kind = Change::Kind::kAbsence,
          .fork = fork,
          .words = printable(name) + " is absent",
          .name = name};
}

std::vector<Change> trait_changes(const Setting& world, const std::string& name, Tick fork) {
  const Setting* personality = child_of(child_of(world.find("cast"), name), "personality");
  if (personality == nullptr || !personality->is_table()) return {};
  const std::string key = name.find('.') == std::string::npos ? name : '"' + name + '"';
  std::vector<Change> changes;
  for (const char* trait :
       {"openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism"}) {
    const double value = trait_value(personality->find(trait));
    for (const double end : {-1.0, 1.0}) {
      if (value == end) continue;
      changes.push_back(
          {.kind = Change::Kind::kTrait,
           .fork = fork,
           .words = fmt::format("{}'s {} is {} in place of {}", printable(name), trait, end, value),
           .setting = fmt::format("cast.{}.personality.{}={}", key, trait, end)});
    }
  }
  return changes;
}

}  // namespace hamlet::lab
