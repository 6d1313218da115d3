#include "teach/classroom/store/database.h"

#include <ctime>

#include <fmt/core.h>
#include <sqlite3.h>

#include "hamlet/proto/text.h"

namespace hamlet::classroom {
namespace {

int bind(sqlite3_stmt* statement, int place, const Json& value) {
  if (value.is_null()) return sqlite3_bind_null(statement, place);
  if (value.is_boolean()) return sqlite3_bind_int(statement, place, value.get<bool>() ? 1 : 0);
  if (value.is_number_float()) return sqlite3_bind_double(statement, place, value);
  if (value.is_number()) return sqlite3_bind_int64(statement, place, value);
  const std::string text = value.is_string() ? value.get<std::string>() : lab::line_of(value);
  return sqlite3_bind_text64(statement, place, text.data(), text.size(), SQLITE_TRANSIENT,
                             SQLITE_UTF8);
}

/// A column that is declared JSON gives the document, and a BOOLEAN true or false.
Json value_in(sqlite3_stmt* statement, int column) {
  const char* const declared = sqlite3_column_decltype(statement, column);
  const std::string_view type = declared != nullptr ? declared : "";
  const int kind = sqlite3_column_type(statement, column);
  if (kind == SQLITE_NULL) return nullptr;
  if (type == "BOOLEAN") return sqlite3_column_int(statement, column) != 0;
  if (kind == SQLITE_INTEGER) return Id{sqlite3_column_int64(statement, column)};
  if (kind == SQLITE_FLOAT) return sqlite3_column_double(statement, column);
  const auto* bytes = reinterpret_cast<const char*>(sqlite3_column_text(statement, column));
  const std::string text(bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement, column)));
  return type == "JSON" ? Json::parse(text) : Json(text);
}

}  // namespace

std::int64_t now() { return std::time(nullptr); }

Database::Database(const std::string& path) : path_(path) {
  sqlite3* handle = nullptr;
  const int status = sqlite3_open(path.c_str(), &handle);
  handle_.reset(handle, sqlite3_close);
  if (status != SQLITE_OK) fail();
  script("PRAGMA busy_timeout = 2000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
}

void Database::script(const std::string& statements) {
  if (sqlite3_exec(handle_.get(), statements.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) {
    fail();
  }
}

void Database::transaction(const std::function<void()>& work) {
  const bool is_outermost = sqlite3_get_autocommit(handle_.get()) != 0;
  if (!is_outermost) return work();
  script("BEGIN IMMEDIATE");
  try {
    work();
    script("COMMIT");
  } catch (...) {
    // It fails only if SQLite has rolled back by itself.
    sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

Json Database::execute(const std::string& sql, const std::vector<Json>& values) {
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(handle_.get(), sql.c_str(), -1, &statement, nullptr) != SQLITE_OK) fail();
  const std::shared_ptr<sqlite3_stmt> owner(statement, sqlite3_finalize);
  int place = 0;
  for (const Json& value : values) {
    if (bind(statement, ++place, value) != SQLITE_OK) fail();
  }
  Json rows = Json::array();
  for (int status = sqlite3_step(statement); status != SQLITE_DONE;
       status = sqlite3_step(statement)) {
    if (status != SQLITE_ROW) fail();
    Json& row = rows.emplace_back(Json::object());
    for (int column = 0; column < sqlite3_column_count(statement); ++column) {
      row[sqlite3_column_name(statement, column)] = value_in(statement, column);
    }
  }
  return rows;
}

void Database::fail() const {
  throw StoreError(fmt::format("{}: {}", printable(path_), sqlite3_errmsg(handle_.get())));
}

}  // namespace hamlet::classroom
