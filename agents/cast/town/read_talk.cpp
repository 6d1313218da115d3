#include <algorithm>

#include "agents/cast/town/reading.h"
#include "engine/loader/directions.h"
#include "hamlet/proto/chat.h"
#include "hamlet/proto/input_error.h"

namespace hamlet::cast {
namespace {

/// An entry may hold many, between commas, which keeps a long list short.
std::vector<std::string> read_word_list(const Section& words, const std::string& list) {
  std::vector<std::string> phrases;
  for (const std::string& entry : words.texts(list)) {
    for (const std::string_view phrase : split(entry, ',')) {
      if (!trim(phrase).empty()) phrases.emplace_back(trim(phrase));
    }
  }
  return phrases;
}

std::optional<std::size_t> read_one_of(const Section& section, std::string_view key,
                                       const std::vector<std::string>& names) {
  const std::vector<std::size_t> chosen = section.choices(key, names);
  if (chosen.size() > 1) section.fault(key, "name only one");
  return chosen.empty() ? std::nullopt : std::optional(chosen[0]);
}

Meaning read_meaning(const Section& section, const std::vector<std::string>& all, Rules& rules) {
  Meaning meaning{.name = section.name(),
                  .negated = read_one_of(section, "negated", all),
                  .fact = read_one_of(section, "fact", names_of(rules.facts)),
                  .heard = add_event(section, "heard_" + section.name(), rules)};
  if (const auto action = read_one_of(section, "action", names_of(rules.actions))) {
    meaning.action = &rules.actions[*action];
  }
  if (const auto proposal = read_one_of(section, "proposal", names_of(rules.proposals))) {
    meaning.proposal = &rules.proposals[*proposal];
  }
  if (const auto answer = read_one_of(section, "answer", {"no", "yes"}))
    meaning.agrees = *answer == 1;
  read_lines(section, "replies", meaning.replies);
  read_lines(section, "cold_replies", meaning.cold_replies);
  read_lines(section, "replies_about_others", meaning.replies_about_others);
  return meaning;
}

}  // namespace

void read_language(const Section& root, Rules& rules) {
  const Section words = root.section("words");
  for (const std::string& list : words.keys()) {
    try {
      rules.language.add_words(list, read_word_list(words, list));
    } catch (const InputError& error) {
      words.fault(list, error.what());
    }
  }
  const std::vector<Section> sections = root.sections("meanings");
  std::vector<std::string> names;
  names.reserve(sections.size());
  for (const Section& section : sections) names.push_back(section.name());
  for (const Section& section : sections) {
    for (const std::string& pattern : section.texts("patterns")) {
      try {
        rules.language.add_pattern(rules.meanings.size(), pattern);
      } catch (const InputError& error) {
        section.fault("patterns", error.what());
      }
    }
    rules.meanings.push_back(read_meaning(section, names, rules));
  }
}

void list_own_lines(const Section& root, Rules& rules) {
  const auto add = [&](const std::vector<std::string>& lines) {
    for (const std::string& line : lines) rules.own_lines.emplace(trim(line));
  };
  if (rules.language.empty()) return;
  for (const Role& role : rules.characters) {
    for (const PhraseList& list : kPhraseLists) add(role.phrases.*list.lines);
  }
  for (const ActionRule& action : rules.actions) add(action.terms.says);
  for (const ProposalRule& proposal : rules.proposals) add(proposal.terms.says);
  for (const Meaning& meaning : rules.meanings) {
    add(meaning.replies);
    add(meaning.cold_replies);
    add(meaning.replies_about_others);
  }
  for (const Section& direction : root.sections("director")) {
    for (const Section& step : one_or_many(direction, "do")) {
      const Setting* line = step.has("cue") ? step.raw("text") : nullptr;
      const auto* text = line != nullptr ? std::get_if<std::string>(&line->value) : nullptr;
      if (text != nullptr) add({parse_chat(*text).body});
    }
  }
}

}  // namespace hamlet::cast
