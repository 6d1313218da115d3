#include "engine/loader/teams.h"

#include <algorithm>

#include "engine/loader/world_spec.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

/// A copy of `fallback` is added if the table has nothing under its key.
Setting& child_or(Setting& table, const Setting& fallback) {
  const Setting* found = table.find(fallback.key);
  if (found == nullptr) return table.children.emplace_back(fallback);
  return table.children[static_cast<std::size_t>(found - table.children.data())];
}

}  // namespace

void add_team_seats(Setting& root) {
  const Setting* found = root.find("teams");
  // What is amiss here is reported when the teams are read.
  if (found == nullptr || !found->is_table() || found->children.size() > Team::kMostTeams) return;
  const std::vector<Setting> teams = found->children;
  std::ptrdiff_t seated = 0;
  for (const Setting& team : teams) {
    const Setting* seats = team.find("seats");
    const Setting* mind = team.find("mind");
    const auto* count = seats != nullptr ? std::get_if<std::int64_t>(&seats->value) : nullptr;
    if (count == nullptr || *count > Team::kMostSeats || mind == nullptr || team.key.empty()) {
      continue;
    }
    for (std::int64_t seat = 1; seat <= *count; ++seat) {
      const std::string name =
          upper(team.key.substr(0, 1)) + team.key.substr(1) + std::to_string(seat);
      Setting& cast = child_or(root, {.key = "cast", .origin = team.origin});
      Setting& member = child_or(cast, {.key = name, .origin = seats->origin});
      child_or(member, *mind);
      child_or(member, {.key = "team", .origin = team.origin, .value = team.key});
      // In the teams' order, whichever of them have tables of their own.
      const auto place = cast.children.begin() + (&member - cast.children.data());
      if (place - cast.children.begin() < seated) continue;
      std::rotate(cast.children.begin() + seated++, place, place + 1);
    }
  }
}

}  // namespace hamlet
