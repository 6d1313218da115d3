#include "teach/classroom/site/call.h"
#include "teach/classroom/site/results.h"

namespace hamlet::classroom {
namespace {

Id playing_student(const Call& call) {
  if (call.is_teacher()) throw web::HttpError(403, "that takes a student; add one for yourself");
  return call.user.id;
}

Json show_ladder(const Call& call) {
  const Activity& ladder = call.activity(activity_kind::kLadder);
  Json standings = call.room.ladders.standings(ladder);
  for (Json& entry : standings) {
    entry["is_own"] = call.user.rank == Rank::kStudent && entry["student"] == call.user.id;
    entry.erase("student");
  }
  std::string failure = call.room.ladders.failure_of(ladder.id);
  if (!failure.empty() && !call.is_teacher()) failure = "your teacher's page says why";
  return {{"standings", standings}, {"failure", failure}};
}

Json enter_ladder(const Call& call) {
  const Id entry =
      call.room.ladders.enter(call.open_activity(activity_kind::kLadder), playing_student(call),
                              call.runnable_language(), call.code());
  call.room.jobs.wake();
  return {{"id", entry}};
}

Json show_entry(const Call& call) {
  Classroom& room = call.room;
  const Json entry = room.store.row("SELECT * FROM entries WHERE id = ?", call.id);
  if (entry.is_null() ||
      (!call.is_teacher() && !room.activities.find(entry["activity"])->has_opened())) {
    throw web::HttpError(404, "there is no such entry");
  }
  Json shown{{"player", room.ladders.player_of(entry)},
             {"version", entry["version"]},
             {"matches", room.ladders.matches_of(call.id)},
             {"earlier",
              room.store.row(
                  "SELECT max(id) AS id FROM entries WHERE activity = ? AND student = ? AND id < ?",
                  entry["activity"], entry["student"], call.id)["id"]}};
  if (call.is_teacher() || (call.user.rank == Rank::kStudent && entry["student"] == call.user.id)) {
    shown.update({{"language", entry["language"]}, {"code", entry["code"]}});
  }
  return shown;
}

Json show_match(const Call& call) { return match_as_seen(call.room, call.id, call.user); }

/// Pages ask every second or so, which keeps the rounds coming.
Json show_world(const Call& call) {
  const Activity& activity = call.activity(activity_kind::kWorld);
  SharedWorld& world = call.room.world_of(activity);
  if (activity.why_closed().empty()) world.watch();
  return {{"viewer", "sessions/" + world.session_id() + '/'},
          {"round", world.round()},
          {"is_playing", world.is_playing()},
          {"is_open", activity.why_closed().empty()},
          {"visitor", call.room.visitors.describe(call.user.id, world)}};
}

Json send_visitor(const Call& call) {
  call.room.visitors.send(call.room.world_of(call.open_activity(activity_kind::kWorld)),
                          call.room.students.find(playing_student(call)), call.runnable_language(),
                          call.code());
  return Json::object();
}

Json recall_visitor(const Call& call) {
  call.room.visitors.recall(call.user.id);
  return Json::object();
}

}  // namespace

std::vector<Route> game_routes() {
  return {{"GET activities/ID/ladder", Rank::kProjector, show_ladder},
          {"POST activities/ID/entries", Rank::kStudent, enter_ladder},
          {"GET entries/ID", Rank::kProjector, show_entry},
          {"GET matches/ID", Rank::kProjector, show_match},
          {"GET activities/ID/world", Rank::kProjector, show_world},
          {"POST activities/ID/visitor", Rank::kStudent, send_visitor},
          {"DELETE activities/ID/visitor", Rank::kStudent, recall_visitor}};
}

}  // namespace hamlet::classroom
