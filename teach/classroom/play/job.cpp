#include "teach/classroom/play/job.h"

#include <algorithm>
#include <fstream>
#include <optional>

#include <fmt/core.h>

#include "base/output/files.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "teach/classroom/play/languages.h"
#include "teach/classroom/play/line_channel.h"
#include "teach/tournament/game.h"
#include "teach/tournament/match.h"

namespace hamlet::classroom {
namespace {

Json replay_of(const course::GradedRun& run, const fs::path& folder) {
  Json prints = Json::array();
  for (const course::Print& print : run.prints) {
    prints.push_back(Json::array({print.tick, print.seat, print.text}));
  }
  for (const std::string& name : names_in(run.recording.parent_path())) {
    if (name.ends_with(".log")) fs::remove(run.recording.parent_path() / name);
  }
  sync_folder(run.recording.parent_path());
  sync_folder(run.recording.parent_path().parent_path());
  // A bot that fails at once leaves nothing to record.
  const Json file =
      fs::exists(run.recording) ? Json(run.recording.lexically_relative(folder).string()) : Json();
  return {{"file", file}, {"seed", run.seed}, {"prints", std::move(prints)}};
}

Json check_of(const course::CheckMark& mark) {
  Json check{{"name", mark.name},
             {"score", mark.score},
             {"points", mark.points},
             {"passed", mark.passed()}};
  if (!mark.failure) return check;
  check["without_seed"] = mark.failure->without_seed;
  if (!mark.failure->was_judged) check["unjudged"] = true;
  if (const auto& miss = mark.failure->miss) {
    check.update({{"replay", miss->run},
                  {"tick", miss->verdict.tick},
                  {"expected", miss->verdict.expected},
                  {"happened", miss->verdict.happened},
                  {"hint", miss->hint},
                  {"refused", miss->refusal}});
  } else {
    check["text"] = mark.failure->account;
  }
  return check;
}

Json mark_lesson(const Json& job, const fs::path& folder, const sandbox::Sandbox& sandbox) {
  const course::GradingOptions options{.seeds = job["seeds"],
                                       .folder = folder / job["out"].get<std::string>(),
                                       .sandbox = sandbox,
                                       .addresses_author = true};
  course::Submission submission = submission_of(job["bots"][0], folder);
  try {
    submission.program = build_unbuffered(submission, sandbox);
    submission.language = course::Language::kOther;
  } catch (const InputError& error) {
    submission.fault = error.what();
  }
  return result_of(course::grade(course::find_lesson(job["source"]), submission, options), folder);
}

course::Submission contender_of(const Json& bot, const course::Game& game, const fs::path& folder) {
  if (!bot.contains("reference")) return submission_of(bot, folder);
  const fs::path own = folder / "work" / fmt::format("worker-{}", ::getpid());
  game.write_references(own);
  for (course::Submission& reference : game.references(own)) {
    if (reference.name == bot["reference"].get<std::string>()) return std::move(reference);
  }
  throw std::runtime_error("the world no longer has " + quote(bot["reference"].get<std::string>()));
}

Json play_ladder_match(const Json& job, const fs::path& folder, const sandbox::Sandbox& sandbox) {
  const course::Game game(job["source"], {});
  const WorldSpec& world = game.world().spec;
  if (world.teams.size() != job["bots"].size())
    throw std::runtime_error("the world's teams have changed");
  Json result{{"teams", Json::array()}, {"replays", Json::array()}};
  std::vector<course::Contender> contenders;
  for (const Team& team : world.teams) {
    Json& side = result["teams"].emplace_back(
        Json{{"name", team.name}, {"seats", team.members}, {"points", 0}, {"forfeit", false}});
    course::Contender& contender = contenders.emplace_back();
    try {
      contender.program =
          build_unbuffered(contender_of(job["bots"][contenders.size() - 1], game, folder), sandbox);
    } catch (const InputError& error) {
      side.update({{"forfeit", true}, {"build_error", error.what()}});
      result["fault"] = team.name + " does not build";
    }
  }
  if (result.contains("fault")) return result;

  const fs::path out = folder / job["out"].get<std::string>();
  make_folder(out);
  const course::Trial trial{job["seed"], {}, course::players_of(world, contenders), out / "match"};
  course::TrialResult played = course::run_trial(game.world(), trial, sandbox);
  for (std::size_t i = 0; i < world.teams.size(); ++i) {
    result["teams"][i].update({{"points", course::points_of(world.teams[i], played)},
                               {"forfeit", course::has_forfeited(world.teams[i], played)}});
  }
  result.update({{"fault", played.fault}, {"hint", played.hint}, {"tick", played.tick}});
  result["replays"].push_back(
      replay_of({trial.seed, trial.recording(), std::move(played.prints)}, folder));
  return result;
}

Json do_job(const Json& job, const fs::path& folder, const sandbox::Sandbox& sandbox) {
  // What an earlier try left may be cut off anywhere.
  if (job.contains("out")) fs::remove_all(folder / job["out"].get<std::string>());
  if (job["kind"] == "lesson") return mark_lesson(job, folder, sandbox);
  if (job["kind"] == "match") return play_ladder_match(job, folder, sandbox);
  try {
    for (const Json& bot : job["bots"]) course::build(submission_of(bot, folder), sandbox);
  } catch (const InputError& error) {
    return {{"build_error", error.what()}};
  }
  return Json::object();
}

}  // namespace

sandbox::Sandbox open_class_sandbox(const fs::path& folder,
                                    const std::vector<std::string>& hidden) {
  std::vector<course::Submission> kinds;
  for (const std::string_view language : kLanguages) {
    if (can_run(language))
      kinds.push_back({.language = course::language_of(file_of_bot(language))});
  }
  std::vector<fs::path> paths(hidden.begin(), hidden.end());
  paths.push_back(folder);
  return course::open_sandbox(kinds, paths, /*confine=*/true);
}

course::Submission submission_of(const Json& bot, const fs::path& folder) {
  const fs::path slot = folder / "work" / bot["slot"].get<std::string>();
  const std::string file = file_of_bot(bot["language"].get<std::string>());
  fs::create_directories(slot);
  std::ofstream source(slot / file, std::ios::binary);
  or_throw((source << bot["code"].get<std::string>()).flush() ? 0 : -1,
           "cannot write " + printable(slot.string()));
  return {.program = {.command = {file}, .folder = slot, .files = {{file, file}}},
          .language = course::language_of(file)};
}

sandbox::Program build_unbuffered(const course::Submission& submission,
                                  const sandbox::Sandbox& sandbox) {
  sandbox::Program program = course::build(submission, sandbox);
  if (submission.language == course::Language::kCpp) {
    program.command.insert(program.command.begin(), {"stdbuf", "-oL"});
  }
  return program;
}

Json result_of(const course::Grade& grade, const fs::path& folder) {
  Json result{{"score", grade.score()}, {"points", grade.points()}, {"passed", grade.passed()},
              {"remark", grade.remark}, {"checks", Json::array()},  {"replays", Json::array()}};
  for (const course::CheckMark& mark : grade.marks) result["checks"].push_back(check_of(mark));
  for (const course::GradedRun& run : grade.runs)
    result["replays"].push_back(replay_of(run, folder));
  return result;
}

void serve_jobs(int socket, const fs::path& folder) {
  LineChannel channel(socket);
  Json hidden;
  std::optional<sandbox::Sandbox> sandbox;
  while (const std::optional<std::string> line = channel.receive()) {
    Json result;
    try {
      const Json job = Json::parse(*line);
      if (hidden != job["hidden"]) sandbox = open_class_sandbox(folder, job["hidden"]);
      hidden = job["hidden"];
      result = do_job(job, folder, *sandbox);
    } catch (const std::exception& error) {
      result = {{"failure", error.what()}};
    }
    channel.send(lab::line_of(result));
  }
}

}  // namespace hamlet::classroom
