#include "teach/classroom/store/schema.h"

#include <fcntl.h>

#include "base/descriptor.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "teach/classroom/store/released_folder.h"

namespace hamlet::classroom {
namespace {

constexpr int kStoreVersion = 1;

/// docs/guides/classroom.md describes the tables. Student 0 is the teacher, who has no row.
/// `is_listed` is null for one who was never on the command's list.
constexpr const char* kSchema = R"sql(
CREATE TABLE students (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  seat TEXT NOT NULL,
  listed_as TEXT NOT NULL,
  ids JSON NOT NULL DEFAULT '{}',
  section TEXT NOT NULL DEFAULT '',
  token TEXT NOT NULL UNIQUE,
  is_listed BOOLEAN,
  muted BOOLEAN NOT NULL DEFAULT 0,
  removed BOOLEAN NOT NULL DEFAULT 0,
  seen INTEGER);
CREATE TABLE revoked_tokens (token TEXT PRIMARY KEY);
CREATE TABLE sign_ins (key TEXT PRIMARY KEY, token TEXT NOT NULL, expires INTEGER NOT NULL);
CREATE TABLE activities (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE,
  kind TEXT NOT NULL,
  source TEXT NOT NULL DEFAULT '',
  is_own BOOLEAN NOT NULL DEFAULT 0,
  seeds JSON,
  opens INTEGER,
  closes INTEGER,
  hidden BOOLEAN NOT NULL DEFAULT 0);
CREATE TABLE drafts (
  student INTEGER NOT NULL,
  activity INTEGER NOT NULL,
  language TEXT NOT NULL,
  version INTEGER NOT NULL,
  saved INTEGER NOT NULL,
  code TEXT NOT NULL,
  PRIMARY KEY (student, activity, language));
CREATE TABLE runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  student INTEGER NOT NULL,
  activity INTEGER NOT NULL,
  kind TEXT NOT NULL,
  started INTEGER NOT NULL,
  is_done BOOLEAN NOT NULL DEFAULT 0,
  score REAL,
  remark TEXT NOT NULL DEFAULT '',
  seed INTEGER,
  rival TEXT NOT NULL DEFAULT '',
  language TEXT NOT NULL DEFAULT '',
  code TEXT NOT NULL DEFAULT '',
  result JSON);
CREATE INDEX runs_by_activity ON runs (student, activity);
CREATE INDEX runs_by_time ON runs (student, started);
CREATE INDEX unfinished_runs ON runs (id) WHERE NOT is_done;
CREATE TABLE marks (
  student INTEGER NOT NULL,
  activity INTEGER NOT NULL,
  runs INTEGER NOT NULL,
  last REAL NOT NULL,
  best REAL NOT NULL,
  best_out_of REAL NOT NULL,
  handed_in REAL,
  handed_in_out_of REAL,
  last_run INTEGER NOT NULL,
  stuck_on TEXT NOT NULL,
  runs_since_best INTEGER NOT NULL DEFAULT 0,
  changed INTEGER NOT NULL,
  PRIMARY KEY (student, activity));
CREATE TABLE entries (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  activity INTEGER NOT NULL,
  student INTEGER,
  reference TEXT NOT NULL DEFAULT '',
  version INTEGER NOT NULL DEFAULT 1,
  entered INTEGER NOT NULL,
  is_current BOOLEAN NOT NULL DEFAULT 1,
  rating REAL NOT NULL,
  deviation REAL NOT NULL,
  matches INTEGER NOT NULL DEFAULT 0,
  won INTEGER NOT NULL DEFAULT 0,
  drawn INTEGER NOT NULL DEFAULT 0,
  lost INTEGER NOT NULL DEFAULT 0,
  forfeits_in_a_row INTEGER NOT NULL DEFAULT 0,
  language TEXT NOT NULL DEFAULT '',
  code TEXT NOT NULL DEFAULT '');
CREATE INDEX current_entries ON entries (activity, is_current);
CREATE TABLE matches (
  id INTEGER PRIMARY KEY,
  activity INTEGER NOT NULL,
  played INTEGER NOT NULL,
  result JSON NOT NULL);
CREATE TABLE sides (
  match INTEGER NOT NULL,
  team INTEGER NOT NULL,
  entry INTEGER NOT NULL,
  points INTEGER NOT NULL,
  forfeit BOOLEAN NOT NULL,
  PRIMARY KEY (match, team));
CREATE INDEX sides_by_entry ON sides (entry);
)sql";

}  // namespace

void create_private_file(const fs::path& path) {
  const Descriptor file(or_throw(::open(path.c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, 0600),
                                 "cannot write " + printable(path.string())));
}

Database open_store(const fs::path& folder) {
  const fs::path path = folder / "class.db";
  create_private_file(path);
  Database store(path);
  const int version = store.row("PRAGMA user_version")["user_version"];
  if (version > kStoreVersion) {
    throw InputError(printable(path.string()) + " is from a later Hamlet; open it with that one");
  }
  if (version == 0) {
    store.transaction([&] {
      store.script(kSchema);
      import_released_folder(store, folder);
      store.script("PRAGMA user_version = " + std::to_string(kStoreVersion));
    });
  }
  return store;
}

}  // namespace hamlet::classroom
