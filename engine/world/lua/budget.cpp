#include "engine/world/lua/budget.h"

#include <cstdlib>
#include <new>

namespace hamlet::lua {
namespace {

constexpr int kInstructionsPerCount = 200;
constexpr double kStepsPerClockCheck = 1000;
/// Twenty times what the steps take. Only a script that is built to make single instructions
/// slow, such as by comparing huge texts, gets this far.
constexpr double kMostProcessorSeconds = 5;

double processor_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

}  // namespace

lua_State* Budget::make_interpreter() {
  lua_ = lua_newstate(allocate, this);
  if (lua_ == nullptr) throw std::bad_alloc();
  return lua_;
}

Budget& Budget::of(lua_State* lua) {
  void* budget = nullptr;
  lua_getallocf(lua, &budget);
  return *static_cast<Budget*>(budget);
}

void Budget::renew(std::size_t bytes) {
  steps_spent_ = 0;
  next_clock_check_ = kStepsPerClockCheck;
  first_seconds_.reset();
  bytes_spent_ = 0;
  most_bytes_ = bytes;
  exhausted_ = nullptr;
  lua_sethook(lua_, count_instructions, LUA_MASKCOUNT, kInstructionsPerCount);
}

void Budget::exhaust(const char* cause) {
  if (exhausted_ != nullptr) return;
  exhausted_ = cause;
  lua_sethook(lua_, count_instructions, LUA_MASKCOUNT, 1);
}

void Budget::spend(double steps) {
  steps_spent_ += steps;
  if (steps_spent_ > kSteps) {
    exhaust("the script is over its budget of 10 million steps a tick; is a loop endless?");
  } else if (steps_spent_ >= next_clock_check_) {
    next_clock_check_ = steps_spent_ + kStepsPerClockCheck;
    const double now = processor_seconds();
    if (!first_seconds_) first_seconds_ = now;
    if (now - *first_seconds_ > kMostProcessorSeconds) {
      exhaust("the script is over its budget: its steps took 5 s in one tick");
    }
  }
}

void Budget::spend_or_raise(double steps) {
  spend(steps);
  if (exhausted_ == nullptr) return;
  lua_pushstring(lua_, exhausted_);
  lua_error(lua_);
}

void Budget::count_instructions(lua_State* lua, lua_Debug* /*where*/) {
  constexpr int kMostDepth = 10'000;
  if (lua_Debug frame; lua_getstack(lua, kMostDepth, &frame) != 0) {
    of(lua).exhaust(
        "the script is over its budget: its calls are 10,000 deep; is a recursion endless?");
  }
  of(lua).spend_or_raise(kInstructionsPerCount);
}

// NOLINTBEGIN(*-no-malloc, *-owning-memory): Lua needs realloc.
void* Budget::allocate(void* budget, void* block, std::size_t old_size, std::size_t size) {
  if (size == 0) {
    std::free(block);
    return nullptr;
  }
  Budget& self = *static_cast<Budget*>(budget);
  // For a new block, old_size is the type of its object.
  constexpr std::size_t kTextHeader = 32;
  if (block == nullptr && old_size == LUA_TSTRING && size > kTextBytes + kTextHeader) {
    self.exhaust("the script is over its budget of memory: the limit for a text is 1 MiB");
  }
  const std::size_t held = block != nullptr ? old_size : 0;
  if (size > held) {
    self.bytes_spent_ += size - held;
    if (self.bytes_spent_ > self.most_bytes_) {
      self.exhaust("the script is over its budget of memory: 32 MiB a tick, and 8 MiB to load");
    }
    // A small excess is allowed, since the error at the next instruction can name its line.
    if (self.script_running_ && self.bytes_spent_ > 2 * self.most_bytes_) return nullptr;
  }
  return std::realloc(block, size);
}
// NOLINTEND(*-no-malloc, *-owning-memory)

}  // namespace hamlet::lua
