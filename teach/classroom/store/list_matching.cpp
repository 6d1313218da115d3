#include "teach/classroom/store/list_matching.h"

#include <algorithm>
#include <map>
#include <set>

#include "teach/classroom/store/names.h"

namespace hamlet::classroom {
namespace {

std::string key_of_id(const std::string& heading, const std::string& id) {
  return folded(heading) + '\n' + folded(id);
}

/// The same for `Lee, Ada` and `Ada Lee`, as two exports may have it.
std::string key_of_name(const std::string& name) {
  const std::size_t comma = name.find(',');
  return folded(seat_of(
      comma == std::string::npos ? name : name.substr(comma + 1) + ' ' + name.substr(0, comma)));
}

bool has_another_id(const ListedStudent& listed, const Json& student) {
  return std::ranges::any_of(listed.ids, [&](const auto& id) {
    return folded(student["ids"].value(id.first, id.second)) != folded(id.second);
  });
}

}  // namespace

std::vector<const Json*> match_list(const std::vector<ListedStudent>& list, const Json& students) {
  std::map<std::string, const Json*> by_id;
  std::map<std::string, std::vector<const Json*>> by_name;
  // The name on the last list comes before one that was given on the page.
  for (const char* column : {"listed_as", "name"}) {
    for (const Json& student : students) by_name[key_of_name(student[column])].push_back(&student);
  }
  for (const Json& student : students) {
    for (const auto& id : student["ids"].items()) by_id[key_of_id(id.key(), id.value())] = &student;
  }
  std::vector<const Json*> matches(list.size());
  std::set<const Json*> taken{nullptr};
  const auto offer = [&](std::size_t index, const Json* student) {
    if (matches[index] == nullptr && taken.insert(student).second) matches[index] = student;
  };
  for (std::size_t i = 0; i < list.size(); ++i) {
    for (const auto& [heading, id] : list[i].ids) offer(i, by_id[key_of_id(heading, id)]);
  }
  for (std::size_t i = 0; i < list.size(); ++i) {
    // The second is how release 0.1.0 kept a name with a comma.
    for (const std::string& key : {key_of_name(list[i].name), folded(seat_of(list[i].name))}) {
      for (const Json* student : by_name[key]) {
        if (!has_another_id(list[i], *student)) offer(i, student);
      }
    }
  }
  return matches;
}

}  // namespace hamlet::classroom
