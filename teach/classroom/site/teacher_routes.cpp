#include "teach/classroom/site/call.h"

namespace hamlet::classroom {
namespace {

Json show_overview(const Call& call) {
  Classroom& room = call.room;
  Json students = room.students.all();
  for (Json& student : students) {
    student.erase("token");
    const std::optional<Id> lesson = room.remote.lesson_of(student["id"]);
    const std::optional<Id> playing = lesson ? lesson : room.visitors.world_of(student["id"]);
    student["playing"] = playing ? Json(*playing) : Json();
  }
  Json running =
      room.store.rows("SELECT id, student, activity FROM runs WHERE NOT is_done AND kind != ?",
                      run_kind::kOwnMachine);
  for (Json& run : running) run["is_waiting"] = !room.runs.why_unstored(run["id"]).empty();
  Json failures = Json::array();
  for (const auto& [id, why] : room.runs.failures()) {
    const Activity* activity = room.activities.find(id);
    if (!activity->hidden) failures.push_back("in " + activity->name + ", " + why);
  }
  return {
      {"students", students},
      {"failures", failures},
      {"now", now()},
      {"marks", room.store.rows("SELECT * FROM marks WHERE student != 0")},
      {"drafts",
       room.store.rows("SELECT student, activity, max(saved) AS saved FROM drafts GROUP BY 1, 2")},
      {"running", running},
      {"sandbox_fault", room.sandbox_fault},
      {"projector_token", room.students.projector_token()}};
}

Json show_tokens(const Call& call) {
  Json slips = Json::array();
  for (const Json& student : call.room.students.all()) {
    if (student["removed"] == true) continue;
    slips.push_back({{"id", student["id"]},
                     {"label", student["label"]},
                     {"ids", student["ids"]},
                     {"section", student["section"]},
                     {"token", student["token"]}});
  }
  return slips;
}

Json add_students(const Call& call) {
  const std::vector<ListedStudent> list =
      read_class_list(call.text("list"), call.text("file", "the list"));
  const Enrolment changes = call.room.students.enrol(list, /*is_whole_class=*/false);
  call.room.sheets.write_all();
  return {{"added", changes.added},
          {"renamed", changes.renamed},
          {"namesakes", changes.namesakes},
          {"known", list.size() - changes.added.size()}};
}

Json change_student(const Call& call) {
  Classroom& room = call.room;
  const Json student = room.students.find(call.id);
  if (student.is_null()) throw web::HttpError(404, "there is no such student");
  const std::string action = call.text("action");
  if (action == "rename") {
    if (!call.body.contains("replaces") &&
        !room.students.unused_namesake(call.id, call.text("name")).is_null()) {
      return {{"has_namesake", true}};
    }
    room.students.rename(call.id, call.text("name"), call.body.value("replaces", false));
    room.sheets.write_all();
    // Under the old name, its bot could be neither muted nor sent away.
    if (room.students.find(call.id)["seat"] != student["seat"])
      room.dismiss_from_worlds(student, "your name has changed; start again");
  } else if (action == "mute" || action == "unmute") {
    room.students.set_muted(call.id, action == "mute");
  } else if (action == "remove" || action == "readmit") {
    room.students.set_removed(call.id, action == "remove");
    if (action == "remove") room.stop_student(student, kRemoved);
  } else if (action == "new-token") {
    room.students.renew_token(call.id);
    room.stop_student(student, "you have a new token");
  } else if (action == "reset") {
    room.stop_student(student, "your session was reset; start again");
  } else {
    throw web::HttpError(
        400, "'action' must be rename, mute, unmute, remove, readmit, new-token or reset");
  }
  return Json::object();
}

Json add_activity(const Call& call) {
  const Activity& activity = call.room.activities.add(call.text("kind"), call.text("source"));
  call.room.ladders.resume(activity.id);
  return describe(activity, call.user);
}

Json schedule_activity(const Call& call) {
  const Activity& activity = call.activity();
  const auto time = [&](const char* key,
                        std::optional<std::int64_t> before) -> std::optional<std::int64_t> {
    if (!call.body.contains(key)) return before;
    if (call.body[key].is_null()) return std::nullopt;
    return call.body[key].get<std::int64_t>();
  };
  call.room.activities.schedule(activity.id, time("opens", activity.opens),
                                time("closes", activity.closes),
                                call.body.value("hidden", activity.hidden));
  call.room.ladders.resume(activity.id);
  call.room.do_what_is_due();
  return describe(activity, call.user);
}

Json list_worlds(const Call& /*call*/) { return built_in_worlds(); }

Json export_gradebook(const Call& call) {
  call.respond({call.room.sheets.gradebook(), "text/csv; charset=utf-8"});
  return nullptr;
}

}  // namespace

std::vector<Route> teacher_routes() {
  return {{"GET overview", Rank::kTeacher, show_overview},
          {"GET tokens", Rank::kTeacher, show_tokens},
          {"GET gradebook", Rank::kTeacher, export_gradebook},
          {"GET worlds", Rank::kTeacher, list_worlds},
          {"POST students", Rank::kTeacher, add_students},
          {"POST students/ID", Rank::kTeacher, change_student},
          {"POST activities", Rank::kTeacher, add_activity},
          {"POST activities/ID", Rank::kTeacher, schedule_activity}};
}

}  // namespace hamlet::classroom
