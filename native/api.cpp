#include "native/api.h"

#include <new>
#include <stdexcept>
#include <unordered_map>

#include "base/version.h"

namespace hamlet::native {
namespace {

struct Registry {
  std::mutex mutex;
  std::unordered_map<Handle, std::shared_ptr<HandleEntry>> entries;
  Handle last = 0;
};

// Never destroyed: Python's threads may still be at work when the process exits.
Registry& registry() {
  static auto* const kRegistry = new Registry;
  return *kRegistry;
}

std::string& last_error() {
  thread_local std::string text;
  return text;
}

Status failure(Status status, const std::exception& error) {
  last_error() = error.what();
  return status;
}

}  // namespace

Status status_of_exception() noexcept {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    last_error() = "out of memory";
    return Status::kOutOfMemory;
  } catch (const InputError& error) {
    return failure(Status::kBadArgument, error);
  } catch (const nlohmann::json::exception& error) {
    return failure(Status::kBadArgument, error);
  } catch (const std::invalid_argument& error) {
    return failure(Status::kBadArgument, error);
  } catch (const std::out_of_range& error) {
    return failure(Status::kBadArgument, error);
  } catch (const std::logic_error& error) {
    return failure(Status::kWrongTime, error);
  } catch (const std::exception& error) {
    return failure(Status::kFailed, error);
  } catch (...) {
    last_error() = "unknown error";
    return Status::kFailed;
  }
}

Handle add_entry(std::shared_ptr<void> object, const std::type_info& type) {
  auto entry = std::make_shared<HandleEntry>();
  entry->object = std::move(object);
  entry->type = &type;
  Registry& all = registry();
  const std::scoped_lock lock(all.mutex);
  all.entries.emplace(++all.last, std::move(entry));
  return all.last;
}

std::shared_ptr<HandleEntry> find_entry(Handle handle, const std::type_info& type) {
  Registry& all = registry();
  const std::scoped_lock lock(all.mutex);
  const auto found = all.entries.find(handle);
  if (found == all.entries.end()) throw std::logic_error("this object has been closed");
  if (*found->second->type != type) throw InputError("an argument is an object of the wrong kind");
  return found->second;
}

std::string_view text_argument(const char* text) { return &required(text); }

nlohmann::json json_argument(const char* text) {
  // Copying and writing JSON are recursive.
  constexpr int kMostDepth = 200;
  return nlohmann::json::parse(text_argument(text),
                               [](int depth, nlohmann::json::parse_event_t, const nlohmann::json&) {
                                 if (depth > kMostDepth)
                                   throw InputError("an argument is nested more than 200 deep");
                                 return true;
                               });
}

void text_result(std::string text, const char** result) {
  thread_local std::string kept;
  kept = std::move(text);
  required(result) = kept.c_str();
}

void json_result(const nlohmann::json& value, const char** result) {
  text_result(value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace), result);
}

/// The C API changes freely between versions, so the Python package asks for its own.
extern "C" const char* hamlet_library_version() { return hamlet_version(); }

/// Of this thread's last call that failed.
extern "C" const char* hamlet_last_error() { return last_error().c_str(); }

/// Does nothing to a handle that is not live.
extern "C" Status hamlet_free(Handle handle) {
  return guarded([&] {
    Registry& all = registry();
    std::unique_lock lock(all.mutex);
    const auto removed = all.entries.extract(handle);
    lock.unlock();
  });
}

}  // namespace hamlet::native
