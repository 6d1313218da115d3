#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "lab/run/json.h"

struct sqlite3;

namespace hamlet::classroom {

using lab::Json;
using Id = std::int64_t;

/// Seconds since 1970.
std::int64_t now();

/// The database could not be read or written, as on a full disk.
class StoreError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A SQLite file, for one thread. What it has committed is on the disk. Throws StoreError.
class Database {
 public:
  explicit Database(const std::string& path);

  /// An array of objects, by the columns' names. Each value stands for one `?`.
  template <class... Values>
  Json rows(const std::string& sql, const Values&... values) {
    return execute(sql, std::vector<Json>{Json(values)...});
  }
  /// The first, or null.
  template <class... Values>
  Json row(const std::string& sql, const Values&... values) {
    Json all = rows(sql, values...);
    return all.empty() ? Json() : std::move(all[0]);
  }
  /// The id of the new row.
  template <class... Values>
  Id insert(const std::string& sql, const Values&... values) {
    return row(sql + " RETURNING id", values...).at("id");
  }
  void script(const std::string& statements);
  /// All that `work` does, or none of it. They may be nested.
  void transaction(const std::function<void()>& work);

 private:
  Json execute(const std::string& sql, const std::vector<Json>& values);
  [[noreturn]] void fail() const;

  std::string path_;
  std::shared_ptr<sqlite3> handle_;
};

}  // namespace hamlet::classroom
