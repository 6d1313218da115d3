#include "teach/classroom/store/released_folder.h"

#include <map>

#include <absl/strings/str_replace.h>

#include "base/files.h"
#include "base/output/files.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "teach/classroom/store/names.h"
#include "teach/classroom/store/token_sheet.h"

namespace hamlet::classroom {
namespace {

/// From a test of `hamlet grade --json`, whose feedback ends in a command that shows the moment.
Json check_of_test(const Json& test) {
  const std::string output = test.at("output");
  Json check{{"name", test.at("name")},
             {"score", test.at("score")},
             {"points", test.at("max_score")},
             {"passed", test.at("status") == "passed"}};
  std::vector<std::string> kept;
  for (const std::string_view line : split_lines(output)) {
    if (!trim(line).starts_with("watch:")) {
      kept.emplace_back(trim(line));
      continue;
    }
    check["replay"] = 0;
    check["tick"] = parse_integer(line.substr(line.rfind(' '))).value_or(1);
  }
  check["text"] = join(kept, "\n");
  return check;
}

void import_marks(Database& store, Id student, const fs::path& folder, const fs::path& file) {
  constexpr std::size_t kMostMarksBytes = std::size_t{4} << 20U;
  const Json marks = Json::parse(read_text_file(folder / file, kMostMarksBytes));
  const Json& last = marks.at("last");
  if (last.is_null()) return;
  std::string remark;
  Json checks = Json::array();
  for (const Json& test : last.at("tests")) {
    const Json& check = checks.emplace_back(check_of_test(test));
    if (remark.empty() && check["passed"] == false) {
      remark = "failed '" + check["name"].get<std::string>() + "'";
    }
  }
  const Json& extra = last.at("extra_data");
  const fs::path recording = file.parent_path() / marks.at("recording").get<std::string>();
  const Json replay{{"file", recording.string()}, {"seed", extra.at("seeds").at(0)}};
  const Json result{{"score", last.at("score")},
                    {"points", extra.at("max_score")},
                    {"passed", extra.at("passed")},
                    {"remark", remark},
                    {"checks", checks},
                    {"replays", Json::array({replay})}};
  const auto written = std::chrono::file_clock::to_sys(fs::last_write_time(folder / file));
  const std::int64_t time = std::chrono::system_clock::to_time_t(written);
  const Id activity = store.insert(
      "INSERT INTO activities (name, kind) VALUES (?, 'lesson') ON CONFLICT DO UPDATE SET kind = "
      "kind",
      file.stem().string());
  const Id run = store.insert(
      "INSERT INTO runs (student, activity, kind, started, is_done, score, remark, result) "
      "VALUES (?, ?, 'own', ?, 1, ?, ?, ?)",
      student, activity, time, last.at("score"), remark, result);
  store.rows(
      "INSERT INTO marks (student, activity, runs, last, best, best_out_of, last_run, stuck_on, "
      "changed) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
      student, activity, marks.at("runs"), last.at("score"), marks.at("best"),
      extra.at("max_score"), run, remark, time);
}

}  // namespace

void import_released_folder(Database& store, const fs::path& folder) {
  std::map<std::string, std::string> folders;  // By name, folded.
  for (const std::string& name : names_in(folder / "students")) {
    if (fs::is_directory(folder / "students" / name)) folders.emplace(folded(name), name);
  }
  std::map<std::string, Id> students;
  const auto add = [&](const std::string& seat) {
    // The first reading of the sheet then takes up their old token.
    const std::string name = absl::StrReplaceAll(seat, {{"_", " "}});
    if (students.contains(folded(seat))) return;
    students[folded(seat)] = store.insert(
        "INSERT INTO students (name, seat, listed_as, token, is_listed) VALUES (?, ?, ?, ?, 1)",
        name, seat, name, make_token(14));
  };
  const TokenSheet sheet(folder / "tokens.csv");
  for (const TokenSheet::Row& row : sheet.rows()) {
    const std::string seat = seat_of(row.name);
    if (!seat.empty() && !row.token.empty())
      add(folders.contains(folded(row.name)) ? folders[folded(row.name)] : seat);
  }
  for (const auto& [key, name] : folders) {
    add(name);
    const fs::path own = fs::path("students") / name;
    store.rows("UPDATE students SET muted = ?, removed = ? WHERE id = ?",
               fs::exists(folder / own / "muted"), fs::exists(folder / own / "removed"),
               students[key]);
    for (const std::string& file : names_in(folder / own)) {
      if (!file.ends_with(".json") || file.starts_with('.')) continue;
      try {
        import_marks(store, students[key], folder, own / file);
      } catch (const Json::exception&) {
        throw InputError(printable((folder / own / file).string()) +
                         " is damaged; delete it to clear those marks");
      }
    }
  }
}

}  // namespace hamlet::classroom
