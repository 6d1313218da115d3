#include "teach/classroom/store/list_matching.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "teach/classroom/store/names.h"

namespace hamlet::classroom {
namespace {

using Matches = std::vector<const Json*>;

std::string key_of_id(const std::string& heading, const std::string& id) {
  return folded(heading) + '\n' + folded(id);
}

/// For one who was not found by any id.
bool has_another_id(const ListedStudent& listed, const Json& student) {
  for (const auto& own : student["ids"].items()) {
    const auto is_alike = [&](const auto& id) { return folded(id.first) == folded(own.key()); };
    if (std::ranges::any_of(listed.ids, is_alike)) return true;
  }
  return false;
}

/// Whether they share a word, or differ as by a typo.
bool is_like(const std::string& name, const Json& student) {
  const std::string key = key_of_name(name);
  const std::vector<std::string_view> words = split(key, '_');
  return std::ranges::any_of(std::array{"name", "listed_as"}, [&](const char* column) {
    const std::string other = key_of_name(student[column]);
    const std::vector<std::string_view> others = split(other, '_');
    return std::ranges::find_first_of(words, others) != words.end() ||
           !did_you_mean(key, {other}).empty();
  });
}

Matches match_by_id(const std::vector<ListedStudent>& list, const Json& students) {
  std::map<std::string, const Json*> by_id;
  for (const Json& student : students) {
    for (const auto& id : student["ids"].items()) by_id[key_of_id(id.key(), id.value())] = &student;
  }
  Matches matches(list.size());
  std::set<const Json*> taken{nullptr};
  std::string doubt;
  int alike_less_unlike = 0;
  for (std::size_t i = 0; i < list.size(); ++i) {
    for (const auto& [heading, id] : list[i].ids) {
      const Json* const student = by_id[key_of_id(heading, id)];
      if (matches[i] != nullptr || !taken.insert(student).second) continue;
      matches[i] = student;
      const bool is_alike = is_like(list[i].name, *student);
      alike_less_unlike += is_alike ? 1 : -1;
      if (is_alike || !doubt.empty()) continue;
      doubt = fmt::format(
          "{} has the {} {}, as {} has. If they are one person, rename them on your page first; if "
          "not, give ids that differ",
          quote(list[i].name), quote(heading), quote(id),
          quote((*student)["name"].get<std::string>()));
    }
  }
  // Another class's sheet may count from 1 too.
  if (alike_less_unlike < 0) throw InputError(doubt);
  return matches;
}

}  // namespace

std::string key_of_name(const std::string& name) {
  const std::size_t comma = name.find(',');
  return folded(seat_of(
      comma == std::string::npos ? name : name.substr(comma + 1) + ' ' + name.substr(0, comma)));
}

Matches match_list(const std::vector<ListedStudent>& list, const Json& students) {
  Matches matches = match_by_id(list, students);
  std::set<const Json*> taken(matches.begin(), matches.end());
  std::map<std::string, Matches> by_name;
  // The name on the last list comes before one that was given on the page.
  for (const char* column : {"listed_as", "name"}) {
    for (const Json& student : students) by_name[key_of_name(student[column])].push_back(&student);
  }
  std::map<std::string, int> times_unmatched;
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (matches[i] == nullptr) ++times_unmatched[key_of_name(list[i].name)];
  }
  for (std::size_t i = 0; i < list.size(); ++i) {
    const ListedStudent& listed = list[i];
    if (matches[i] != nullptr) continue;
    Matches fitting = by_name[key_of_name(listed.name)];
    // That is how release 0.1.0 kept a name with a comma.
    if (fitting.empty()) fitting = by_name[folded(seat_of(listed.name))];
    std::erase_if(fitting, [&](const Json* one) {
      return taken.contains(one) || has_another_id(listed, *one);
    });
    if (fitting.empty()) continue;
    const Json& student = *fitting[0];
    if (!listed.ids.empty() && !student["ids"].empty()) {
      throw InputError(fmt::format(
          "{} is in the class under their {}, which this list does not give; add that column, to "
          "tell whether they are the same",
          quote(listed.name), quote(student["ids"].begin().key())));
    }
    const bool has_namesake = std::ranges::count(fitting, &student) < std::ssize(fitting) ||
                              times_unmatched[key_of_name(listed.name)] > 1;
    if (!listed.ids.empty() && has_namesake) {
      throw InputError(
          fmt::format("more than one student is called {}, and nothing tells which of them is in "
                      "the class with "
                      "no id; give that one a name of their own, on your page and on the list",
                      quote(listed.name)));
    }
    matches[i] = *taken.insert(&student).first;
  }
  return matches;
}

}  // namespace hamlet::classroom
