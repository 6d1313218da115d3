#include <algorithm>

#include <absl/strings/escaping.h>
#include <fmt/core.h>

#include "base/files.h"
#include "base/output/files.h"
#include "hamlet/proto/text.h"
#include "lab/host/session_folder.h"
#include "teach/classroom/play/languages.h"
#include "teach/classroom/site/call.h"

namespace hamlet::classroom {
namespace {

/// Nothing if the activity has no such file.
std::optional<std::string> file_of(const Activity& activity, const std::string& name) {
  constexpr std::size_t kMostTextBytes = std::size_t{1} << 20U;
  const fs::path folder = activity.folder();
  if (folder.empty() || !fs::is_regular_file(folder / name)) return std::nullopt;
  return read_text_file(folder / name, kMostTextBytes);
}

/// Without its section "Start", which is for those who have Hamlet on their machine.
std::string text_of(const Activity& activity) {
  const std::string readme = file_of(activity, "README.md").value_or("");
  std::string text;
  bool is_left_out = false;
  for (const std::string_view line : split_lines(readme)) {
    if (line.starts_with("## ")) is_left_out = equals_any_case(trim(line), "## Start");
    if (!is_left_out) text += std::string(line) + '\n';
  }
  return text;
}

/// Those beside the text that it shows, as data URLs by their names.
Json images_in(const std::string& text, const Activity& activity) {
  constexpr std::int64_t kMostImageBytes = std::int64_t{8} << 20U;  // Together.
  const std::map<std::string, std::string> types{{".png", "png"},   {".jpg", "jpeg"},
                                                 {".jpeg", "jpeg"}, {".gif", "gif"},
                                                 {".webp", "webp"}, {".svg", "svg+xml"}};
  Json images = Json::object();
  std::int64_t bytes = 0;
  for (std::size_t at = text.find("]("); at != std::string::npos; at = text.find("](", at + 1)) {
    const std::string name = text.substr(at + 2, text.find_first_of(") \n]", at + 2) - at - 2);
    const auto type = types.find(lower(fs::path(name).extension().string()));
    const fs::path path = (activity.folder() / name).lexically_normal();
    std::error_code ignored;
    if (type == types.end() || images.contains(name) ||
        !sandbox::is_within(path, activity.folder()) || !fs::is_regular_file(path, ignored) ||
        bytes + size_of_file(path) > kMostImageBytes) {
      continue;
    }
    bytes += size_of_file(path);
    images[name] = "data:image/" + type->second + ";base64," +
                   absl::Base64Escape(read_file(path, kMostImageBytes));
  }
  return images;
}

std::string starter_of(const Call& call, const Activity& activity, const std::string& language) {
  return file_of(activity, "starter." + language).value_or(call.blank_bots.at(language));
}

Json show_class(const Call& call) {
  Classroom& room = call.room;
  room.students.prolong(call.request.token);
  Json activities = Json::array();
  for (const Activity* activity : room.activities.all()) {
    if (!call.is_teacher() && (activity->hidden || !activity->fault.empty())) continue;
    Json& described = activities.emplace_back(describe(*activity, call.user));
    if (call.user.rank == Rank::kProjector) continue;
    described["mark"] = room.store.row(
        "SELECT runs, best, handed_in, handed_in_out_of FROM marks "
        "WHERE student = ? AND activity = ?",
        call.user.id, activity->id);
  }
  constexpr std::array kRanks{"projector", "student", "teacher"};
  // For what a browser keeps, so that another class on this address does not get it.
  const std::string scope =
      lab::derive_token(room.students.teacher_token(), fmt::format("drafts {}", call.user.id));
  return {{"me",
           {{"rank", kRanks.at(static_cast<std::size_t>(call.user.rank))},
            {"id", call.user.id},
            {"name", call.user.name},
            {"scope", scope}}},
          {"activities", activities},
          {"featured", room.featured != nullptr ? Json(room.featured->id) : Json()},
          {"can_run", room.sandbox_fault.empty()},
          {"bot_port", call.bot_port}};
}

Json show_activity(const Call& call) {
  Classroom& room = call.room;
  room.activities.reload(call.activity().id);
  const Activity& activity = call.activity();
  const Id student = call.student();
  Json languages = Json::array();
  for (const std::string_view each : kLanguages) {
    const std::string language(each);
    languages.push_back({{"language", language},
                         {"can_run", can_run(language)},
                         {"has_starter", file_of(activity, "starter." + language).has_value()},
                         {"starter", starter_of(call, activity, language)},
                         {"draft", room.store.row("SELECT code, version, saved FROM drafts WHERE "
                                                  "student = ? AND activity = ? AND language = ?",
                                                  student, activity.id, language)}});
  }
  Json described = describe(activity, call.user);
  const std::string text = text_of(activity);
  described.update(
      {{"text", text},
       {"images", images_in(text, activity)},
       {"seats", activity.seats},
       {"references", activity.references},
       {"languages", languages},
       {"student", student == 0 ? Json("Teacher") : room.students.find(student)["label"]}});
  return described;
}

/// A page says which version it has changed, so that one tab cannot write over another unseen.
Json save_draft(const Call& call) {
  Database& store = call.room.store;
  const Id activity = call.activity().id;
  const Json kept = store.row(
      "SELECT code, version FROM drafts WHERE student = ? AND activity = ? AND language = ?",
      call.user.id, activity, call.language());
  const Id version = kept.is_null() ? 0 : kept["version"].get<Id>();
  if (!kept.is_null() && kept["code"] == call.code()) return {{"version", version}};
  if (!kept.is_null() && call.body.value("version", Id{0}) != version) return {{"conflict", kept}};
  store.rows("REPLACE INTO drafts VALUES (?, ?, ?, ?, ?, ?)", call.user.id, activity,
             call.language(), version + 1, now(), call.code());
  return {{"version", version + 1}};
}

/// The files of a folder to play from on the student's own machine, by their paths.
Json make_kit(const Call& call) {
  const Activity& activity = call.open_activity();
  if (call.is_teacher() || activity.kind == activity_kind::kLadder) {
    throw web::HttpError(404,
                         "there is a folder only for a student, in a lesson or a shared world");
  }
  const web::Request& request = call.request;
  const std::string& host = request.host;
  const std::string token = call.room.students.find(call.user.id)["token"];
  const Json settings{
      {"page", fmt::format("http{}://{}{}/", request.is_https ? "s" : "", host, request.prefix)},
      {"url", fmt::format("gamebots://{}:{}", web::without_port(host), call.bot_port)},
      {"token", fmt::format("{}/id{}", token, activity.id)},
      {"activity", activity.id},
      {"is_lesson", activity.kind == activity_kind::kLesson},
      {"seats", std::max<std::size_t>(activity.seats.size(), 1)}};
  const Json draft = call.room.store.row(
      "SELECT code FROM drafts WHERE student = ? AND activity = ? AND language = 'py'",
      call.user.id, activity.id);
  const auto kit_file = [](const fs::path& path) {
    return read_text_file(path, 16 * kMostCodeBytes);
  };
  Json files{{"class.json", settings.dump(2)},
             {"README.md", text_of(activity) + kit_file(course::shared_path("classroom/start.md"))},
             {"play.py", kit_file(course::shared_path("classroom/play.py"))},
             {"bot.py", draft.is_null() ? Json(starter_of(call, activity, "py")) : draft["code"]}};
  const fs::path package = course::shared_path("python/hamlet");
  for (const auto& entry : fs::recursive_directory_iterator(package)) {
    if (entry.path().extension() != ".py") continue;
    files["hamlet/" + entry.path().lexically_relative(package).string()] = kit_file(entry.path());
  }
  return files;
}

}  // namespace

std::vector<Route> lesson_routes() {
  return {{"GET class", Rank::kProjector, show_class},
          {"GET activities/ID", Rank::kStudent, show_activity},
          {"POST activities/ID/draft", Rank::kStudent, save_draft},
          {"GET activities/ID/kit", Rank::kStudent, make_kit}};
}

}  // namespace hamlet::classroom
