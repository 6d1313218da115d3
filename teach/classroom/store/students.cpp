#include "teach/classroom/store/students.h"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "base/files.h"
#include "base/output/files.h"
#include "base/secrets.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "lab/host/session_folder.h"
#include "teach/classroom/store/list_matching.h"
#include "teach/classroom/store/names.h"
#include "teach/classroom/store/token_sheet.h"

namespace hamlet::classroom {
namespace {

constexpr std::size_t kTokenLetters = 14;
constexpr std::int64_t kSignInSeconds = 12 * 3600;
constexpr int kMostSignIns = 20;  // Of one person.

std::string read_teacher_token(const fs::path& path) {
  create_private_file(path);
  if (trim(read_text_file(path, 16 * kMostTokenBytes)).empty()) {
    write_whole_file(path, make_token(2 * kTokenLetters) + '\n');
  }
  return read_token_file(path);
}

Json& add_label(Json& student) {
  const std::string name = student["name"];
  const std::string seat = student["seat"];
  const bool is_numbered = folded(seat).starts_with(folded(seat_of(name) + '_'));
  student["label"] =
      is_numbered ? fmt::format("{} ({})", name, seat.substr(seat.rfind('_') + 1)) : name;
  return student;
}

/// Only a change in the list undoes a name that was given on the page.
bool takes_name(const Json& student, const std::string& name) {
  const std::string before = student["listed_as"];
  const bool is_respelt = folded(seat_of(before)) == folded(seat_of(name));
  return is_respelt ? student["name"] == student["listed_as"]
                    : key_of_name(before) != key_of_name(name);
}

bool is_plain_token(std::string_view token) {
  const auto fits = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  return token.size() <= kMostTokenBytes && std::ranges::all_of(token, fits);
}

}  // namespace

Students::Students(Database& store, const fs::path& folder)
    : store_(store),
      folder_(folder),
      teacher_token_(read_teacher_token(folder / "teacher.token")),
      projector_token_(lab::derive_token(teacher_token_, "watch-token")) {
  change([] {});
}

Json Students::all() {
  Json students = store_.rows("SELECT * FROM students ORDER BY id");
  for (Json& student : students) add_label(student);
  return students;
}

Json Students::find(Id id) {
  Json student = store_.row("SELECT * FROM students WHERE id = ?", id);
  return student.is_null() ? student : add_label(student);
}

Enrolment Students::enrol(const std::vector<ListedStudent>& list, bool is_whole_class) {
  Enrolment changes;
  change([&] {
    const Json known = all();
    const std::vector<const Json*> matches = match_list(list, known);
    if (known.size() + static_cast<std::size_t>(std::ranges::count(matches, nullptr)) >
        kMostStudents) {
      throw InputError(fmt::format("a class has at most {} students", kMostStudents));
    }
    if (is_whole_class) store_.rows("UPDATE students SET is_listed = 0 WHERE is_listed");
    for (std::size_t i = 0; i < list.size(); ++i) {
      const ListedStudent& listed = list[i];
      Json student =
          matches[i] != nullptr
              ? *matches[i]
              : find(store_.insert(
                    "INSERT INTO students (name, seat, listed_as, token) VALUES ('', '', '', ?)",
                    make_token(kTokenLetters)));
      if (takes_name(student, listed.name)) set_name(student, listed.name);
      for (const auto& [heading, id] : listed.ids) student["ids"][heading] = id;
      store_.rows(
          "UPDATE students SET listed_as = ?, ids = ?, is_listed = CASE WHEN ? THEN 1 ELSE "
          "is_listed END, "
          "section = coalesce(nullif(?, ''), section) WHERE id = ?",
          listed.name, student["ids"], is_whole_class, listed.section, student["id"]);
      const Json changed = find(student["id"]);
      if (matches[i] == nullptr) {
        changes.added.push_back(changed["label"]);
        if (changed["label"] != changed["name"] && listed.ids.empty()) {
          changes.namesakes.push_back(changed["label"]);
        }
      } else if (changed["seat"] != student["seat"]) {
        changes.renamed.push_back(student["name"].get<std::string>() + " to " + listed.name);
      }
    }
    for (const Json& student : all()) {
      if (is_whole_class && student["is_listed"] == false && student["removed"] == false) {
        changes.unlisted.push_back(student["label"]);
      }
    }
  });
  return changes;
}

void Students::set_name(const Json& student, const std::string& name) {
  std::set<std::string> taken;
  for (const Json& other : store_.rows("SELECT seat FROM students WHERE id != ?", student["id"])) {
    taken.insert(folded(other["seat"].get<std::string>()));
  }
  std::string seat = seat_of(name);
  for (int number = 2; taken.contains(folded(seat)); ++number) {
    seat = fmt::format("{}_{}", seat_of(name), number);
  }
  // A change of letter case or punctuation leaves the sheets' rows as they are.
  if (folded(seat) == folded(student["seat"].get<std::string>())) seat = student["seat"];
  store_.rows("UPDATE students SET name = ?, seat = ? WHERE id = ?", name, seat, student["id"]);
}

Json Students::unused_namesake(Id id, const std::string& typed) {
  return store_.row(
      "SELECT * FROM students WHERE name = ? AND id != ? AND seen IS NULL "
      "AND NOT EXISTS (SELECT 1 FROM runs WHERE student = students.id) "
      "AND NOT EXISTS (SELECT 1 FROM drafts WHERE student = students.id) "
      "AND NOT EXISTS (SELECT 1 FROM entries WHERE student = students.id)",
      clean_name(typed), id);
}

void Students::rename(Id id, const std::string& typed, bool replaces_namesake) {
  change([&] {
    const Json namesake = unused_namesake(id, typed);
    if (replaces_namesake && !namesake.is_null()) {
      store_.rows("DELETE FROM students WHERE id = ?", namesake["id"]);
      store_.rows("INSERT OR IGNORE INTO revoked_tokens VALUES (?)", namesake["token"]);
      store_.rows(
          "UPDATE students SET listed_as = ?, ids = json_patch(ids, ?), is_listed = coalesce(?, "
          "is_listed) WHERE id = ?",
          namesake["listed_as"], namesake["ids"], namesake["is_listed"], id);
    }
    set_name(find(id), clean_name(typed));
  });
}

void Students::set_muted(Id id, bool muted) {
  store_.rows("UPDATE students SET muted = ? WHERE id = ?", muted, id);
  publish_users();
}

void Students::set_removed(Id id, bool removed) {
  store_.rows("UPDATE students SET removed = ? WHERE id = ?", removed, id);
  publish_users();
}

void Students::renew_token(Id id) {
  change([&] { set_token(find(id), make_token(kTokenLetters)); });
}

void Students::set_token(const Json& student, const std::string& token) {
  store_.rows("INSERT OR IGNORE INTO revoked_tokens VALUES (?)", student["token"]);
  store_.rows("UPDATE students SET token = ? WHERE id = ?", token, student["id"]);
}

std::string Students::sign_in(const std::string& token) {
  std::string key = make_secret();
  store_.transaction([&] {
    store_.rows(
        "DELETE FROM sign_ins WHERE expires < ? OR key IN (SELECT key FROM sign_ins "
        "WHERE token = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
        now(), token, kMostSignIns - 1);
    store_.rows("INSERT INTO sign_ins VALUES (?, ?, ?)", key, token, now() + kSignInSeconds);
    store_.rows("UPDATE students SET seen = ? WHERE token = ?", now(), token);
  });
  publish_users();
  return key;
}

void Students::prolong(const std::string& key) {
  constexpr std::int64_t kHour = 3600;
  const std::optional<User> user = users_.find(key);
  if (!user || user->expires.value_or(INT64_MAX) > now() + kSignInSeconds - kHour) return;
  try {
    store_.rows("UPDATE sign_ins SET expires = ? WHERE key = ?", now() + kSignInSeconds, key);
  } catch (const StoreError&) {
    return;  // A full disk must not keep anyone from reading.
  }
  publish_users();
}

void Students::sign_out(const std::string& key) {
  store_.rows("DELETE FROM sign_ins WHERE key = ?", key);
  publish_users();
}

void Students::change(const std::function<void()>& work) {
  store_.transaction([&] {
    // First too, so that the sheet's rows are found under the names that they have.
    agree_with_token_sheet();
    work();
    agree_with_token_sheet();
  });
  publish_users();
}

/// A token that the teacher has cleared or typed there counts. All else comes from the store.
void Students::agree_with_token_sheet() {
  TokenSheet sheet(folder_ / "tokens.csv");
  const Json students = store_.rows("SELECT id, seat, token FROM students ORDER BY id");
  std::set<std::string> in_use{teacher_token_, projector_token_};
  for (const Json& student : students) in_use.insert(student["token"].get<std::string>());
  std::map<std::string, const TokenSheet::Row*> by_token;
  std::map<std::string, const TokenSheet::Row*> by_name;
  for (const TokenSheet::Row& row : sheet.rows()) {
    by_token.emplace(row.token, &row);
    const std::string name = folded(seat_of(row.name));
    if (!row.token.empty() || !by_name.contains(name)) by_name[name] = &row;
  }
  for (const Json& student : students) {
    const std::string seat = student["seat"];
    std::string token = student["token"];
    const TokenSheet::Row* row = by_token.contains(token) ? by_token[token] : by_name[folded(seat)];
    if (row != nullptr && row->token != token) {
      if (!is_plain_token(row->token) || in_use.contains(row->token)) {
        throw InputError(sheet.place_of(*row) + ": a token is letters and digits, and one " +
                         "student's alone; clear it to get a new one");
      }
      // A sheet that was open while the page made a new token brings the old one back.
      if (store_.row("SELECT 1 FROM revoked_tokens WHERE token = ?", row->token).is_null()) {
        token = *in_use.insert(row->token.empty() ? make_token(kTokenLetters) : row->token).first;
        set_token(student, token);
      }
    }
    if (row == nullptr || row->token != token || folded(seat_of(row->name)) != folded(seat)) {
      sheet.set(row, seat, token);
    }
    // The row of a second student whom a renaming took out.
    const TokenSheet::Row* other = by_name[folded(seat)];
    if (other != nullptr && other != row &&
        !store_.row("SELECT 1 FROM revoked_tokens WHERE token = ?", other->token).is_null()) {
      sheet.set(other, "", "");
    }
  }
  sheet.save();
}

void Students::publish_users() {
  Users::Holders holders{{teacher_token_, {Rank::kTeacher, 0, "Teacher"}},
                         {projector_token_, {Rank::kProjector, 0, "Projector"}}};
  std::set<std::string> muted;
  for (const Json& student : all()) {
    holders[student["token"]] = {Rank::kStudent, student["id"], student["label"], student["seat"],
                                 student["removed"]};
    if (student["muted"] == true) muted.insert(student["seat"].get<std::string>());
  }
  for (const Json& sign_in : store_.rows("SELECT * FROM sign_ins WHERE expires >= ?", now())) {
    const auto holder = holders.find(sign_in["token"]);
    if (holder == holders.end()) continue;
    User user = holder->second;
    user.expires = sign_in["expires"].get<std::int64_t>();
    holders[sign_in["key"]] = std::move(user);
  }
  users_.replace(std::move(holders), std::move(muted));
}

}  // namespace hamlet::classroom
