#include <fmt/core.h>

#include "hamlet/proto/text.h"
#include "teach/classroom/site/call.h"
#include "teach/classroom/site/results.h"

namespace hamlet::classroom {
namespace {

/// Answers once the run is over.
Json answer_when_over(const Call& call, Id run, std::function<Json()> answer) {
  call.room.runs.when_over(run, [respond = call.respond, answer = std::move(answer)] {
    try {
      respond(json_answer(answer()));
    } catch (const std::exception&) {
      respond(error_answer());
    }
  });
  return nullptr;
}

Json start_run(const Call& call) {
  const Activity& activity = call.open_activity();
  const NewRun run{call.user.id,          activity.id,
                   call.text("kind"),     call.runnable_language(),
                   call.code(),           call.body.value("seed", practice_seed()),
                   call.text("rival", "")};
  const bool fits = activity.kind == activity_kind::kLadder
                        ? run.kind == run_kind::kChallenge
                        : activity.kind == activity_kind::kLesson &&
                              (run.kind == run_kind::kPractice || run.kind == run_kind::kHandIn);
  if (!fits)
    throw web::HttpError(400,
                         "'kind' must be run or hand-in in a lesson, and challenge in a ladder");
  if (run.seed >= kPracticeSeeds)
    throw web::HttpError(400, fmt::format("'seed' must be below {}", kPracticeSeeds));
  if (!run.rival.empty() && std::ranges::count(activity.references, run.rival) == 0) {
    throw web::HttpError(400, "'rival' must be one of: " + join(activity.references, ", "));
  }
  return run_as_seen(call.room, call.room.sandboxed.start(run), call.user);
}

Json show_run(const Call& call) {
  Json run = run_as_seen(call.room, call.id, call.user);
  if (run["is_done"] == true || !call.request.query.contains("wait")) return run;
  return answer_when_over(call, call.id, [&room = call.room, id = call.id, user = call.user] {
    return run_as_seen(room, id, user);
  });
}

Json stop_run(const Call& call) {
  const Json run = run_as_seen(call.room, call.id, call.user);
  if (call.room.runs.find(call.id)["is_done"] == true)
    throw web::HttpError(409, "that run is over, and is kept");
  if (run["kind"] == run_kind::kOwnMachine) {
    call.room.remote.end(run["student"], "your run was stopped from the page");
  } else {
    call.room.sandboxed.stop(call.id);
  }
  return Json::object();
}

Json list_runs(const Call& call) {
  const auto before = call.request.query.find("before");
  Json runs = call.room.store.rows(
      "SELECT id, kind, started, is_done, score, remark, language FROM runs WHERE student = ? AND "
      "activity = ? "
      "AND id < ? ORDER BY id DESC LIMIT 100",
      call.student(), call.activity().id,
      before == call.request.query.end() ? INT64_MAX : parse_integer(before->second).value_or(0));
  for (Json& run : runs) {
    if (run["kind"] == run_kind::kHandIn && !call.is_teacher()) run["remark"] = "";
  }
  return runs;
}

/// For a bot that ended without joining, such as one with a syntax error.
Json result_of_crash(const Activity& lesson, const std::string& output) {
  constexpr std::size_t kMostRemarkBytes = 200;
  const std::vector<std::string_view> lines = split_lines(trim(output));
  const std::string last = lines.empty() ? "" : printable(lines.back().substr(0, kMostRemarkBytes));
  const Json check{{"name", "plays to the end"},
                   {"score", 0},
                   {"points", 0},
                   {"passed", false},
                   {"text", "Your bot ended before it joined.\n" + output}};
  return {{"score", 0},
          {"points", lesson.points},
          {"passed", false},
          {"remark",
           "the program ended before it joined" + (last.empty() ? "" : "; it printed: " + last)},
          {"checks", Json::array({check})},
          {"replays", Json::array()}};
}

/// play.py's bots have ended. It tells what they were, and is told their mark.
Json conclude_remote_run(const Call& call) {
  constexpr std::size_t kMostOutputBytes = 8192;
  Classroom& room = call.room;
  const Activity& lesson = call.activity(activity_kind::kLesson);
  std::string output = call.text("output");
  output.erase(0, output.size() - std::min(output.size(), kMostOutputBytes));
  const NewRun played{call.user.id, lesson.id, run_kind::kOwnMachine, call.language(), call.code()};
  const auto answer = [&room, &lesson, played, output, user = call.user,
                       after = call.body.at("after").get<Id>(),
                       has_crashed = call.body.value("crashed", false)] {
    const Json run = room.store.row(
        "SELECT id FROM runs WHERE student = ? AND activity = ? AND kind = ? AND id > ? ORDER BY "
        "id DESC",
        user.id, lesson.id, played.kind, after);
    if (run.is_null() && (!has_crashed || !lesson.why_closed().empty())) return Json::object();
    const Id id = run.is_null() ? room.runs.open(played) : run["id"].get<Id>();
    if (run.is_null()) room.runs.finish(id, result_of_crash(lesson, output));
    room.store.rows("UPDATE runs SET language = ?, code = ? WHERE id = ? AND language = ''",
                    played.language, played.code, id);
    return run_as_seen(room, id, user);
  };
  return answer_when_over(call, room.remote.conclude(call.user.id).value_or(0), answer);
}

}  // namespace

std::vector<Route> run_routes() {
  return {{"POST activities/ID/runs", Rank::kStudent, start_run},
          {"GET activities/ID/runs", Rank::kStudent, list_runs},
          {"POST activities/ID/remote-run", Rank::kStudent, conclude_remote_run},
          {"GET runs/ID", Rank::kStudent, show_run},
          {"DELETE runs/ID", Rank::kStudent, stop_run}};
}

}  // namespace hamlet::classroom
