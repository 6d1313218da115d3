#include "engine/story/phrase.h"

#include <algorithm>

#include "engine/story/wording.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

std::string sentence_of(const std::string& way, std::string_view usual) {
  return way.find('{') != std::string::npos ? way : fill(usual, {{"words", way}});
}

Ways sentences_of(const Phrase& phrase) {
  Ways sentences = phrase.ways != nullptr ? *phrase.ways : Ways{""};
  for (std::string& way : sentences) way = sentence_of(way, phrase.usual);
  return sentences;
}

}  // namespace

const Ways* find_ways(const PhraseBook& book, std::string_view name) {
  const auto found = book.find(lower(name));
  return found == book.end() ? nullptr : &found->second;
}

std::string Phrase::put_as(const std::string& way) const {
  const std::string sentence = sentence_of(way, usual);
  std::string text = expand(sentence, [&](std::string_view name) -> std::string {
    if (const std::size_t bar = name.find('|'); bar != std::string_view::npos) {
      return std::string(who.size() > 1 ? name.substr(bar + 1) : name.substr(0, bar));
    }
    if (name == "who") return who.empty() ? "" : listed(who);
    if ((name == "whom" || name == "cause") && !whom.empty()) return listed(whom);
    const auto blank = blanks.find(name);
    return blank != blanks.end() ? blank->second : "";
  });
  if (sentence.starts_with("{item}") && !text.empty()) text[0] = upper(text.substr(0, 1))[0];
  return text;
}

bool Phrase::uses(std::string_view blank) const {
  const std::string marked = '{' + std::string(blank) + '}';
  return std::ranges::any_of(sentences_of(*this), [&](const std::string& sentence) {
    return sentence.find(marked) != std::string::npos;
  });
}

bool Phrase::is_complete() const {
  bool complete = true;
  for (const std::string& sentence : sentences_of(*this)) {
    expand(sentence, [&](std::string_view name) {
      const bool is_plural = name.find('|') != std::string_view::npos;
      complete = complete && (name == "who" ? !who.empty() : is_plural || blanks.contains(name));
      return std::string();
    });
  }
  return complete;
}

bool Phrase::takes_several() const {
  return std::ranges::all_of(sentences_of(*this), [](const std::string& sentence) {
    bool has_plural = false;
    expand(sentence, [&](std::string_view name) {
      has_plural = has_plural || name.find('|') != std::string_view::npos;
      return std::string();
    });
    return has_plural;
  });
}

bool Phrase::is_like(const Phrase& other) const {
  return ways == other.ways && usual == other.usual &&
         std::ranges::all_of(blanks, [&](const auto& blank) {
           const auto theirs = other.blanks.find(blank.first);
           return (theirs != other.blanks.end() && theirs->second == blank.second) ||
                  !uses(blank.first);
         });
}

}  // namespace hamlet
