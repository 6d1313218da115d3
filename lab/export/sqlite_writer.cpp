#include <algorithm>
#include <array>
#include <filesystem>
#include <stdexcept>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <sqlite3.h>

#include "base/descriptor.h"
#include "base/output/files.h"
#include "base/output/ownership.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "lab/export/table_writer.h"

namespace hamlet::lab {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

// An export is known by two fields of SQLite's header. The change counter, which ends `starts`,
// is 1 until anyone writes to the file again. The schema version is set to spell "HMLT", which
// a copy that was made through SQLite does not keep.
constexpr Signature kExportSignature{
    "an unchanged export", "SQLite format 3\0\x10\0\1\1\0\x40\x20\x20\0\0\0\1"sv, "HMLT\0\0\0\4"sv};
constexpr int kSchemaVersion = 0x484d4c54;

void check_database_path(const std::string& path) {
  check_replaceable(path, kExportSignature);
  // SQLite would apply it to the new file.
  for (const char* ending : {"-journal", "-wal"}) {
    if (size_of_file(path + ending) == 0) continue;
    throw InputError(quote(path + ending) + " holds unsaved changes; choose another name");
  }
}

/// Beside the file if it can be, where there must be room for it anyway.
fs::path scratch_folder_for(const std::string& path) {
  if (path.empty()) return fs::temp_directory_path();
  const fs::path folder = fs::absolute(path).parent_path();
  make_folder(folder);
  const fs::file_status status = fs::symlink_status(path);
  const bool is_plain = !fs::exists(status) || fs::is_regular_file(status);
  return is_plain && ::access(folder.c_str(), W_OK) == 0 ? folder : fs::temp_directory_path();
}

std::string sql_name(const std::string& name) {
  return '"' + absl::StrReplaceAll(name, {{"\"", "\"\""}}) + '"';
}

int bind_cell(sqlite3_stmt* statement, int place, const std::optional<Value>& cell) {
  if (!cell) return sqlite3_bind_null(statement, place);
  if (const auto* text = std::get_if<std::string>(&*cell)) {
    const bool is_valid = is_valid_utf8(*text);
    const std::string mended = is_valid ? "" : printable(*text);
    const std::string& bound = is_valid ? *text : mended;
    return sqlite3_bind_text64(statement, place, bound.data(), bound.size(),
                               is_valid ? SQLITE_STATIC : SQLITE_TRANSIENT, SQLITE_UTF8);
  }
  if (const auto* real = std::get_if<double>(&*cell)) {
    return sqlite3_bind_double(statement, place, *real);
  }
  if (const auto* flag = std::get_if<bool>(&*cell)) {
    return sqlite3_bind_int(statement, place, *flag ? 1 : 0);
  }
  return sqlite3_bind_int64(statement, place, std::get<std::int64_t>(*cell));
}

/// Builds the database in a file that has no name, so that nothing is left if it is killed.
class SqliteWriter : public TableWriter {
 public:
  explicit SqliteWriter(std::string path) : path_(std::move(path)) {
    if (!path_.empty()) check_database_path(path_);
    std::string scratch = scratch_folder_for(path_) / ".hamlet-export-XXXXXX";
    scratch_ = Descriptor(or_throw(::mkstemp(scratch.data()), failure()));
    sqlite3* handle = nullptr;
    const int status = sqlite3_open(scratch.c_str(), &handle);
    database_.reset(handle, sqlite3_close_v2);
    ::unlink(scratch.c_str());
    check(status);
    run("PRAGMA page_size = 4096; PRAGMA auto_vacuum = NONE; PRAGMA journal_mode = OFF;"
        "PRAGMA synchronous = OFF; BEGIN");
  }

  RowSink begin(const std::string& name, const Columns& columns) override {
    constexpr std::array kTypes{"INTEGER", "REAL", "BOOLEAN", "TEXT", "JSON TEXT"};
    std::vector<std::string> definitions;
    for (const Column& column : columns) {
      definitions.push_back(fmt::format("{} {}{}", sql_name(column.name), kTypes.at(column.type),
                                        column.is_required ? " NOT NULL" : ""));
    }
    run(fmt::format("CREATE TABLE {} ({})", name, join(definitions, ", ")));
    if (find_named(columns, "tick") != nullptr) timed_tables_.push_back(name);

    const std::string insert =
        fmt::format("INSERT INTO {} VALUES ({})", name,
                    join(std::vector(columns.size(), std::string("?")), ","));
    sqlite3_stmt* prepared = nullptr;
    check(sqlite3_prepare_v2(database_.get(), insert.c_str(), -1, &prepared, nullptr));
    const std::shared_ptr<sqlite3_stmt> statement(prepared, sqlite3_finalize);
    return [this, statement](const Row& row) {
      int place = 0;
      for (const std::optional<Value>& cell : row) check(bind_cell(statement.get(), ++place, cell));
      sqlite3_step(statement.get());
      check(sqlite3_reset(statement.get()));
    };
  }

  void finish() override {
    for (const std::string& name : timed_tables_) {
      run(fmt::format("CREATE INDEX {0}_by_time ON {0} (run, tick)", name));
    }
    run(fmt::format("PRAGMA schema_version = {}; COMMIT", kSchemaVersion));
    if (path_.empty()) {
      return copy(
          [](std::string_view bytes) { std::fwrite(bytes.data(), 1, bytes.size(), stdout); });
    }
    check_database_path(path_);
    WholeFile file(path_);
    copy([&](std::string_view bytes) { file.write(bytes); });
    file.commit();
  }

 private:
  std::string failure() const {
    return "cannot write " + (path_.empty() ? "the database" : printable(path_));
  }

  void check(int status) const {
    if (status == SQLITE_OK) return;
    throw std::runtime_error(failure() + ": " + sqlite3_errmsg(database_.get()));
  }

  void run(const std::string& statements) const {
    check(sqlite3_exec(database_.get(), statements.c_str(), nullptr, nullptr, nullptr));
  }

  void copy(const std::function<void(std::string_view)>& write) const {
    constexpr std::size_t kChunkBytes = 65536;
    std::string chunk(kChunkBytes, '\0');
    while (const ssize_t size =
               or_throw(::read(scratch_.get(), chunk.data(), chunk.size()), failure())) {
      write({chunk.data(), static_cast<std::size_t>(size)});
    }
  }

  std::string path_;
  Descriptor scratch_;
  std::shared_ptr<sqlite3> database_;
  std::vector<std::string> timed_tables_;
};

}  // namespace

std::unique_ptr<TableWriter> sqlite_writer(const std::string& path) {
  return std::make_unique<SqliteWriter>(path);
}

}  // namespace hamlet::lab
