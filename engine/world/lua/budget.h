#pragma once

#include <cstddef>
#include <cstdint>
#include <ctime>
#include <optional>

#include <lua.hpp>

namespace hamlet::lua {

/// What a script may use in one tick, or while it loads. It counts the memory that is asked for
/// and not what is held, so that the collector's timing decides nothing.
class Budget {
 public:
  static constexpr std::int64_t kSteps = 10'000'000;
  static constexpr std::size_t kBytesATick = std::size_t{32} << 20U;
  static constexpr std::size_t kBytesToLoad = std::size_t{8} << 20U;
  static constexpr std::size_t kTextBytes = std::size_t{1} << 20U;

  /// An interpreter that draws on this budget, which must outlive it.
  lua_State* make_interpreter();
  static Budget& of(lua_State* lua);

  void renew(std::size_t bytes);
  /// Never raises. Once it is exhausted, every instruction raises, so that pcall gains nothing.
  void spend(double steps);
  /// As spend, but raises a Lua error if it is exhausted.
  void spend_or_raise(double steps);
  void exhaust(const char* cause);
  /// Null while it lasts.
  const char* exhausted() const { return exhausted_; }
  std::size_t bytes_spent() const { return bytes_spent_; }

  /// Lua raises by longjmp, which would skip destructors. So while C++ objects are in use, no
  /// allocation is refused, and the code that allocates watches exhausted() itself.
  void set_script_running(bool running) { script_running_ = running; }

 private:
  static void* allocate(void* budget, void* block, std::size_t old_size, std::size_t size);
  static void count_instructions(lua_State* lua, lua_Debug* /*where*/);

  lua_State* lua_ = nullptr;
  double steps_spent_ = 0;
  double next_clock_check_ = 0;
  std::optional<double> first_seconds_;
  std::size_t bytes_spent_ = 0;
  std::size_t most_bytes_ = kBytesToLoad;
  const char* exhausted_ = nullptr;
  bool script_running_ = false;
};

}  // namespace hamlet::lua
