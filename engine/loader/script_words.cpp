#include "engine/loader/script_words.h"

#include <set>

#include <absl/strings/str_split.h>

#include "proto/limits.h"

namespace hamlet {
namespace {

void add_texts(const Setting& setting, std::set<std::string>& words) {
  if (const auto* text = std::get_if<std::string>(&setting.value)) words.insert(*text);
  for (const Setting& child : setting.children) add_texts(child, words);
}

}  // namespace

std::vector<std::string> script_words(const WorldSpec& world) {
  std::set<std::string> words;
  for (const Script& script : world.scripts) {
    for (const absl::string_view piece : absl::StrSplit(script.text, absl::ByAnyChar("\"'"))) {
      if (!check_name(std::string(piece))) words.emplace(piece);
    }
  }
  add_texts(world.rules, words);
  return {words.begin(), words.end()};
}

std::vector<std::string> possible_item_kinds(const WorldSpec& world) {
  std::set<std::string> laid_out;
  for (const Item& item : world.items) laid_out.insert(item.kind);
  std::vector<std::string> kinds = script_words(world);
  kinds.insert(kinds.begin(), laid_out.begin(), laid_out.end());
  return kinds;
}

}  // namespace hamlet
