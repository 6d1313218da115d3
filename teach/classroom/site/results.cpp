#include "teach/classroom/site/results.h"

#include "hamlet/proto/text.h"
#include "server/http/visit.h"

namespace hamlet::classroom {
namespace {

/// A replay, a moment or a printed line could each tell what the hidden seeds hold.
void hide_seeds(Json& run) {
  Json& result = run["result"];
  run["remark"] = result["remark"] = "";
  result["replays"] = Json::array();
  for (Json& check : result["checks"]) {
    check = {{"name", check["name"]},
             {"score", check["score"]},
             {"points", check["points"]},
             {"passed", check["passed"]},
             {"unjudged", check.value("unjudged", false)},
             {"text", check.value("without_seed", "")}};
  }
}

void hide_files(Json& result) {
  if (!result.contains("replays")) return;
  for (Json& replay : result["replays"]) replay["file"] = replay["file"].is_string();
}

/// Of a match, in which the others' prints could give their code away.
void keep_own_output(Json& result, const User& user) {
  if (!result.contains("teams") || user.rank == Rank::kTeacher) return;
  std::vector<std::string> seats;
  for (Json& team : result["teams"]) {
    if (team.value("is_own", false)) {
      seats.insert(seats.end(), team["seats"].begin(), team["seats"].end());
    } else {
      team.erase("build_error");
    }
  }
  for (Json& replay : result["replays"]) {
    std::erase_if(replay["prints"].get_ref<Json::array_t&>(), [&](const Json& print) {
      return !is_listed(seats, print[1].get<std::string>());
    });
  }
}

}  // namespace

Json run_as_seen(Classroom& room, Id id, const User& user, bool with_files) {
  Json run = room.runs.find(id);
  const bool is_own = !run.is_null() && user.rank == Rank::kStudent && run["student"] == user.id;
  if (run.is_null() || (!is_own && user.rank != Rank::kTeacher)) {
    throw web::HttpError(404, "there is no such run of yours; it may have been stopped");
  }
  run["author"] =
      run["student"] == 0 ? Json("Teacher") : room.students.find(run["student"])["label"];
  if (run["is_done"] == false) {
    run["place"] = room.sandboxed.place_of(id).value_or(0);
    const std::string failure = room.runs.why_unstored(id);
    if (!failure.empty())
      run.update({{"is_done", true},
                  {"is_kept_for_later", run["kind"] != run_kind::kOwnMachine},
                  {"result", {{"failure", failure}}}});
  }
  Json& result = run["result"];
  if (result.is_null()) return run;
  if (is_own && result.contains("failure")) {
    // It may quote a world's script.
    result["failure"] = "your teacher's terminal says why";
  } else if (is_own && run["kind"] == run_kind::kHandIn) {
    hide_seeds(run);
  }
  keep_own_output(result, user);
  if (!with_files) hide_files(result);
  return run;
}

Json match_as_seen(Classroom& room, Id id, const User& user, bool with_files) {
  Json match = room.store.row(
      "SELECT id, activity, played AS started, result FROM matches WHERE id = ?", id);
  if (match.is_null() ||
      (user.rank != Rank::kTeacher && !room.activities.find(match["activity"])->has_opened())) {
    throw web::HttpError(404, "there is no such match");
  }
  match.update({{"kind", "match"}, {"is_done", true}, {"language", ""}, {"code", ""}});
  for (Json& team : match["result"]["teams"]) {
    const Json entry = room.store.row(
        "SELECT student, reference, language, code FROM entries WHERE id = ?", team["entry"]);
    team["player"] = room.ladders.player_of(entry);
    team["is_own"] = user.rank == Rank::kStudent && entry["student"] == user.id;
    if (team["is_own"] == true)
      match.update({{"language", entry["language"]}, {"code", entry["code"]}});
  }
  keep_own_output(match["result"], user);
  if (!with_files) hide_files(match["result"]);
  return match;
}

}  // namespace hamlet::classroom
