#include "engine/loader/counted_cast.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "engine/loader/lay_over.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

constexpr std::int64_t kMostCounted = 4096;
/// Each member is a copy of its table, so a short file could otherwise fill the memory.
constexpr std::int64_t kMostCopiedBytes = std::int64_t{256} << 20U;

bool has_count(const Setting& table) { return table.find("count") != nullptr; }

std::int64_t bytes_in(const Setting& setting) {
  const auto* text = std::get_if<std::string>(&setting.value);
  auto bytes =
      static_cast<std::int64_t>(sizeof(Setting) + setting.key.size() + setting.origin.size() +
                                (text != nullptr ? text->size() : 0));
  for (const Setting& child : setting.children) bytes += bytes_in(child);
  return bytes;
}

[[noreturn]] void refuse_count(const Setting& table, std::string_view cause) {
  throw InputError(printable(
      fmt::format("{}: cast.{}.count: {}", table.find("count")->origin, table.key, cause)));
}

std::int64_t count_of(const Setting& table) {
  const auto* count = std::get_if<std::int64_t>(&table.find("count")->value);
  if (count == nullptr || *count < 0 || *count > kMostCounted) {
    refuse_count(table, fmt::format("expected a whole number from 0 to {}", kMostCounted));
  }
  return *count;
}

/// The names that the counts make, in lower case.
std::set<std::string> numbered_names(const Setting& cast) {
  std::set<std::string> names;
  std::int64_t bytes = 0;
  for (const Setting& table : cast.children) {
    if (!has_count(table)) continue;
    const std::int64_t count = count_of(table);
    bytes += count * bytes_in(table);
    if (std::ssize(names) + count > kMostCounted || bytes > kMostCopiedBytes) {
      refuse_count(table, fmt::format("the limit for all counts is {} members, whose settings "
                                      "take {} MiB",
                                      kMostCounted, kMostCopiedBytes >> 20U));
    }
    for (std::int64_t i = 1; i <= count; ++i) {
      const std::string name = table.key + std::to_string(i);
      if (!names.insert(lower(name)).second) {
        refuse_count(table, "another count also makes " + quote(name));
      }
    }
  }
  return names;
}

}  // namespace

void expand_counted_cast(Setting& root) {
  const Setting* cast = root.find("cast");
  if (cast == nullptr || !cast->is_table() || std::ranges::none_of(cast->children, has_count))
    return;
  const std::set<std::string> numbered = numbered_names(*cast);
  std::vector<Setting> members;
  for (const Setting& table : cast->children) {
    if (!has_count(table)) {
      if (!numbered.contains(lower(table.key))) members.push_back(table);
      continue;
    }
    Setting shared = table;
    shared.children.erase(shared.children.begin() + (table.find("count") - table.children.data()));
    for (std::int64_t i = 1; i <= count_of(table); ++i) {
      Setting& member = members.emplace_back(shared);
      member.key += std::to_string(i);
      const Setting* own = cast->find(member.key);
      if (own != nullptr && !has_count(*own)) lay_over(member, *own);
    }
  }
  root.children[static_cast<std::size_t>(cast - root.children.data())].children =
      std::move(members);
}

}  // namespace hamlet
