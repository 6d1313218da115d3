// What every function of the C API shares. Each area has a file in this folder, and its Python side
// declares the same functions with hamlet.native.function().
//
// A function is `extern "C" Status hamlet_AREA_VERB(...)`, and its body is one call of guarded().
// It gives results through pointers, which come last. Objects cross as handles, texts as UTF-8
// that ends in a zero, structures as JSON, and arrays as a pointer and a length.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <typeinfo>
#include <utility>

#include <nlohmann/json.hpp>

#include "hamlet/proto/input_error.h"

namespace hamlet::native {

/// After any but kOk, hamlet_last_error() says why.
enum class Status : std::int32_t { kOk, kBadArgument, kWrongTime, kOutOfMemory, kFailed };

/// A number that is never used twice, so a stale or made-up one is an error and not a crash.
using Handle = std::uint64_t;

/// Call it only in a catch block. Keeps the exception's message for hamlet_last_error().
Status status_of_exception() noexcept;

template <typename Body>
Status guarded(Body&& body) noexcept {
  try {
    std::forward<Body>(body)();
    return Status::kOk;
  } catch (...) {
    return status_of_exception();
  }
}

struct HandleEntry {
  std::shared_ptr<void> object;
  const std::type_info* type = nullptr;
  /// Recursive, so that a callback may use the object that called it.
  std::recursive_mutex mutex;
};

Handle add_entry(std::shared_ptr<void> object, const std::type_info& type);
/// Throws unless the handle is live and of that type.
std::shared_ptr<HandleEntry> find_entry(Handle handle, const std::type_info& type);

/// Makes an object, which lives until hamlet_free().
template <typename T, typename... Arguments>
Handle make(Arguments&&... arguments) {
  return add_entry(std::make_shared<T>(std::forward<Arguments>(arguments)...), typeid(T));
}

/// A handle's object. While this lives, the object does too, and other threads wait for it.
template <typename T>
class Use {
 public:
  explicit Use(Handle handle) : entry_(find_entry(handle, typeid(T))), lock_(entry_->mutex) {}

  T& operator*() const { return *static_cast<T*>(entry_->object.get()); }
  T* operator->() const { return &**this; }
  /// For another object that needs this one after its handle is freed.
  std::shared_ptr<T> share() const { return std::static_pointer_cast<T>(entry_->object); }

 private:
  std::shared_ptr<HandleEntry> entry_;
  std::unique_lock<std::recursive_mutex> lock_;
};

/// What a pointer argument points to. Throws if it is null.
template <typename T>
T& required(T* pointer) {
  if (pointer == nullptr) throw InputError("an argument is a null pointer");
  return *pointer;
}

std::string_view text_argument(const char* text);
/// Throws if it is no JSON, or is nested too deeply.
nlohmann::json json_argument(const char* text);

/// The result is valid until this thread's next text or JSON result.
void text_result(std::string text, const char** result);
void json_result(const nlohmann::json& value, const char** result);

}  // namespace hamlet::native
