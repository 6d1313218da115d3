#include "engine/world/lua/memory.h"

#include <bit>
#include <cmath>
#include <ranges>

#include <fmt/core.h>

#include "engine/world/lua/stack.h"
#include "hamlet/proto/commands.h"
#include "hamlet/proto/text.h"

// A plain value under a text key is a note of that name and type, as a C++ module would keep it.
// All the rest is one table, packed into the numbers of the note that is named by the prefix alone.

namespace hamlet::lua {
namespace {

enum Tag : std::int32_t { kFalseTag, kTrueTag, kIntegerTag, kNumberTag, kTextTag, kTableTag };

auto notes_under(auto& notes, const std::string& prefix) {
  std::string past = prefix;
  ++past.back();
  return std::ranges::subrange(notes.lower_bound(prefix), notes.lower_bound(past));
}

class Packer {
 public:
  Packer(lua_State* lua, const std::string& name) : lua_(lua), name_(name) {}

  /// Calls visit(key) with each value of the table on top pushed in turn.
  template <class Visit>
  void for_each_entry(Visit visit) {
    constexpr std::size_t kMostDepth = 32;
    if (path_.size() > kMostDepth) fail("holds itself, or is over 32 tables deep");
    if (lua_getmetatable(lua_, -1) != 0) fail("has a metatable, and must be plain data");
    lua_checkstack(lua_, LUA_MINSTACK);
    for (const Key& key : sorted_keys(lua_, -1, name_)) {
      push_key(lua_, key);
      lua_rawget(lua_, -2);
      path_.push_back(key);
      visit(key);
      path_.pop_back();
      lua_pop(lua_, 1);
    }
  }

  Value plain_on_top() {
    if (lua_type(lua_, -1) == LUA_TSTRING) {
      charge(lua_, text_at(lua_, -1).size() / 2);
      return std::string(text_at(lua_, -1));
    }
    if (lua_isboolean(lua_, -1)) return lua_toboolean(lua_, -1) != 0;
    if (lua_isinteger(lua_, -1) != 0) return std::int64_t{lua_tointeger(lua_, -1)};
    if (lua_type(lua_, -1) != LUA_TNUMBER) {
      fail(fmt::format("is {}, and must be plain data{}", describe(lua_, -1),
                       lua_isuserdata(lua_, -1) != 0 ? "; keep its name or id" : ""));
    }
    if (std::isnan(lua_tonumber(lua_, -1))) fail("is not a number (NaN)");
    return lua_tonumber(lua_, -1);
  }

  /// Adds the key, and the value on top.
  void add_entry(const Key& key) {
    std::visit([&](auto part) { add(part); }, key);
    if (!lua_istable(lua_, -1)) {
      return std::visit(Overloaded{[](const Field&) {}, [&](const auto& part) { add(part); }},
                        plain_on_top());
    }
    packed.insert(packed.end(), {kTableTag, 0});
    const std::size_t count_at = packed.size() - 1;
    for_each_entry([&](const Key& inner) {
      ++packed[count_at];
      add_entry(inner);
    });
  }

  Field packed;

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    std::string path = name_;
    for (const Key& key : path_) path += '.' + to_string(key).substr(0, 32);
    throw ScriptError(fmt::format("{} {}", printable(path.substr(0, 80)), cause));
  }

  void add_bits(Tag tag, std::uint64_t bits) {
    packed.insert(packed.end(),
                  {tag, static_cast<std::int32_t>(bits), static_cast<std::int32_t>(bits >> 32U)});
  }
  void add(bool flag) { packed.push_back(flag ? kTrueTag : kFalseTag); }
  void add(std::int64_t whole) { add_bits(kIntegerTag, static_cast<std::uint64_t>(whole)); }
  void add(double number) { add_bits(kNumberTag, std::bit_cast<std::uint64_t>(number)); }
  void add(std::string_view text) {
    charge(lua_, text.size());
    packed.insert(packed.end(), {kTextTag, static_cast<std::int32_t>(text.size())});
    for (const unsigned char byte : text) packed.push_back(byte);
  }

  lua_State* lua_;
  const std::string& name_;
  std::vector<Key> path_;
};

void unpack_entry(lua_State* lua, Field::const_iterator& next);

void unpack_value(lua_State* lua, Field::const_iterator& next) {
  const std::int32_t tag = *next++;
  if (tag == kFalseTag || tag == kTrueTag) return lua_pushboolean(lua, tag);
  const std::int32_t first = *next++;
  if (tag == kTextTag) {
    push(lua, std::string(next, next + first));
    next += first;
  } else if (tag == kTableTag) {
    lua_checkstack(lua, LUA_MINSTACK);
    lua_newtable(lua);
    for (std::int32_t entry = 0; entry < first; ++entry) unpack_entry(lua, next);
  } else {
    const std::uint64_t bits = static_cast<std::uint32_t>(first) |
                               std::uint64_t{static_cast<std::uint32_t>(*next++)} << 32U;
    tag == kIntegerTag ? lua_pushinteger(lua, static_cast<lua_Integer>(bits))
                       : lua_pushnumber(lua, std::bit_cast<double>(bits));
  }
}

void unpack_entry(lua_State* lua, Field::const_iterator& next) {
  unpack_value(lua, next);
  unpack_value(lua, next);
  lua_rawset(lua, -3);
}

}  // namespace

void push_memory(lua_State* lua, const Notes& notes, const std::string& prefix) {
  lua_newtable(lua);
  for (const auto& [name, value] : notes_under(notes, prefix)) {
    if (const auto* packed = std::get_if<Field>(&value)) {
      for (auto next = packed->begin(); next != packed->end();) unpack_entry(lua, next);
    } else {
      push_value(lua, value);
      set_field(lua, std::string_view(name).substr(prefix.size()));
    }
  }
}

void store_memory(lua_State* lua, Notes& notes, const std::string& prefix,
                  const std::string& name) {
  Notes stored;
  Packer packer(lua, name);
  packer.for_each_entry([&](const Key& key) {
    const auto* text = std::get_if<std::string_view>(&key);
    if (text == nullptr || text->empty() || lua_istable(lua, -1)) return packer.add_entry(key);
    stored.emplace_hint(stored.end(), prefix + std::string(*text), packer.plain_on_top());
  });
  if (!packer.packed.empty()) stored.emplace(prefix, std::move(packer.packed));
  const auto old = notes_under(notes, prefix);
  notes.erase(old.begin(), old.end());
  notes.merge(stored);
}

std::size_t memory_bytes(const Notes& notes, const std::string& prefix) {
  constexpr std::size_t kBytesANote = 16;
  std::size_t bytes = 0;
  if (notes.empty()) return bytes;
  for (const auto& [name, value] : notes_under(notes, prefix)) {
    bytes += kBytesANote + name.size();
    if (const auto* text = std::get_if<std::string>(&value)) bytes += text->size();
    if (const auto* packed = std::get_if<Field>(&value)) bytes += packed->size() * 4;
  }
  return bytes;
}

}  // namespace hamlet::lua
