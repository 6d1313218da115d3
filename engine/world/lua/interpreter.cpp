#include "engine/world/lua/interpreter.h"

#include <clocale>

#include <fmt/core.h>

#include "engine/world/lua/binding.h"
#include "engine/world/lua/library.h"
#include "engine/world/lua/prelude.h"
#include "hamlet/proto/text.h"

namespace hamlet::lua {
namespace {

/// Not the path, since a script can catch an error, and must see the same text everywhere.
constexpr std::string_view kChunkName = "=script";
constexpr int kGlobalsIndex = 1;
constexpr int kHandlerIndex = 2;

/// Lua compares texts and writes numbers by the locale, which an embedding program may have set.
class PlainLocale {
 public:
  PlainLocale() {
    static const locale_t kPlain = newlocale(LC_ALL_MASK, "C", nullptr);
    before_ = uselocale(kPlain);
  }
  ~PlainLocale() { uselocale(before_); }
  PlainLocale(const PlainLocale&) = delete;
  PlainLocale& operator=(const PlainLocale&) = delete;

 private:
  locale_t before_;
};

/// If the message starts with "chunk:LINE: ", takes that off and returns the line.
int take_line(std::string_view& message, std::string_view chunk) {
  const std::vector<std::string_view> parts = split(message, ':');
  if (parts.size() < 3 || parts[0] != chunk.substr(1)) return 0;
  const std::optional<std::int64_t> line = parse_integer(parts[1]);
  if (line) message = trim(message.substr(parts[0].size() + parts[1].size() + 2));
  return static_cast<int>(line.value_or(0));
}

int refuse_global(lua_State* lua) {
  throw ScriptError(
      fmt::format("the global {} is set while the game runs, so saving and forking would lose it; "
                  "keep it in world.memory, or make it local",
                  describe(lua, 2)));
}

}  // namespace

int first_line_of_function(lua_State* lua) {
  lua_Debug function{};
  lua_pushvalue(lua, -1);
  lua_getinfo(lua, ">S", &function);
  return function.source == kChunkName ? function.linedefined : 0;
}

Interpreter::Interpreter(const Script& script, lua_CFunction print, lua_CFunction random)
    : path_(script.path), lua_(budget_.make_interpreter(), lua_close) {
  push_library(lua(), print, random);
  lua_pushlightuserdata(lua(), this);
  // Not charged for, since it must run when the budget is exhausted.
  lua_pushcclosure(lua(), [](lua_State* state) { return run_binding(state, note_error); }, 1);
  lua_checkstack(lua(), 2 * LUA_MINSTACK);
}

std::string Interpreter::place_of(int line) const {
  return printable(path_) + (line > 0 ? ':' + std::to_string(line) : "");
}

std::string Interpreter::located(std::string_view message, int line) const {
  constexpr std::size_t kMostBytes = 400;
  message = message.substr(0, kMostBytes);
  take_line(message, kPreludeName);
  const int own_line = take_line(message, kChunkName);
  std::string_view hint;
  for (const std::string_view name : {"io", "os", "require", "load", "dofile", "loadfile", "debug",
                                      "package", "coroutine", "collectgarbage"}) {
    if (message.ends_with(fmt::format("(global '{}')", name))) hint = "; scripts do not have that";
  }
  return fmt::format("{}: {}{}", place_of(own_line > 0 ? own_line : line), printable(message),
                     hint);
}

/// The handler of errors, which runs before the stack unwinds.
int Interpreter::note_error(lua_State* lua) {
  auto& self = *static_cast<Interpreter*>(lua_touserdata(lua, lua_upvalueindex(1)));
  constexpr int kMostLevels = 12;
  std::string traceback = "\nstack traceback:";
  int line = 0;
  lua_Debug frame{};
  for (int level = 1; level <= kMostLevels && lua_getstack(lua, level, &frame) != 0; ++level) {
    lua_getinfo(lua, "Sln", &frame);
    if (frame.source != kChunkName) continue;
    if (line == 0) line = frame.currentline;
    const std::string function = frame.name != nullptr ? quote(frame.name)
                                 : frame.linedefined == 0
                                     ? "the script's own text"
                                     : fmt::format("the function of line {}", frame.linedefined);
    traceback += fmt::format("\n  {}: in {}", self.place_of(frame.currentline), function);
  }
  const std::string other = describe(lua, 1) + " was raised as an error";
  std::string_view message = lua_type(lua, 1) == LUA_TSTRING ? text_at(lua, 1) : other;
  if (self.budget_.exhausted() != nullptr) message = self.budget_.exhausted();
  self.error_ = self.located(message, line) + traceback;
  return 1;
}

void Interpreter::call(int arguments, int results) {
  lua_pushvalue(lua(), -arguments - 1);
  const int line = first_line_of_function(lua());
  lua_pop(lua(), 1);
  const PlainLocale locale;
  error_.clear();
  budget_.set_script_running(true);
  const int status = lua_pcall(lua(), arguments, results, kHandlerIndex);
  budget_.set_script_running(false);
  if (status == LUA_OK && budget_.exhausted() == nullptr) return;
  if (!error_.empty()) throw ScriptError(error_);
  // Lua calls no handler when memory is refused.
  throw ScriptError(
      located(budget_.exhausted() != nullptr ? budget_.exhausted() : text_at(lua(), -1), line));
}

void Interpreter::load(std::string_view text) {
  lua_State* const state = lua();
  budget_.renew(Budget::kBytesToLoad);
  lua_newtable(state);
  const int environment = lua_gettop(state);
  lua_pushvalue(state, environment);
  lua_setfield(state, kGlobalsIndex, LUA_GNAME);
  lua_newtable(state);
  const int metatable = lua_gettop(state);
  lua_pushvalue(state, kGlobalsIndex);
  set_field(state, "__index");
  lua_pushboolean(state, 0);
  set_field(state, "__metatable");
  lua_pushvalue(state, metatable);
  lua_setmetatable(state, environment);

  text = without_bom(text);
  if (const PlainLocale locale;
      luaL_loadbufferx(state, text.data(), text.size(), kChunkName.data(), "t") != LUA_OK) {
    throw ScriptError(located(text_at(state, -1), 0));
  }
  lua_pushvalue(state, environment);
  lua_setupvalue(state, -2, 1);
  call(0, 1);

  // With the environment empty, each later assignment comes to __newindex, which knows its line.
  lua_newtable(state);
  const int made = lua_gettop(state);
  for (lua_pushnil(state); lua_next(state, environment) != 0; lua_pop(state, 1)) {
    for (const int table : {made, kGlobalsIndex, environment}) {
      lua_pushvalue(state, -2);
      table == environment ? lua_pushnil(state) : lua_pushvalue(state, -2);
      lua_rawset(state, table);
    }
  }
  lua_pushcfunction(state, bound<refuse_global>);
  lua_setfield(state, metatable, "__newindex");
  // A function reaches it through _G even if that is not among its upvalues.
  lua_pushvalue(state, environment);
  set_field(state, LUA_GNAME);
  lua_remove(state, metatable);
  lua_remove(state, environment);
}

}  // namespace hamlet::lua
