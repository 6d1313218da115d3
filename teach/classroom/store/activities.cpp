#include "teach/classroom/store/activities.h"

#include <algorithm>

#include <fmt/core.h>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "teach/grader/lesson.h"
#include "teach/grader/result_folder.h"
#include "teach/tournament/game.h"

namespace hamlet::classroom {
namespace {

constexpr std::size_t kMostActivities = 200;

/// Also sets its name, and makes its source absolute, unless that is built in. Throws InputError.
void read_files(Activity& activity) {
  if (activity.kind == activity_kind::kLesson) {
    const course::Lesson lesson = course::find_lesson(activity.source);
    activity.name = lesson.name;
    activity.source = lesson.folder;
    activity.title = lesson.title;
    activity.points = lesson.points();
    activity.seats = lesson.seats;
    return;
  }
  if (activity.kind == activity_kind::kLadder) {
    const course::Game game(activity.source, {});
    activity.title = game.world().spec.name;
    activity.teams.clear();
    activity.references.clear();
    for (const Team& team : game.world().spec.teams) activity.teams.push_back(team.name);
    for (const course::Submission& bot : game.references("."))
      activity.references.push_back(bot.name);
  } else if (activity.kind == activity_kind::kWorld) {
    activity.title = lab::load_world(WorldSource::open(activity.source)).spec.name;
  } else {
    throw InputError(quote(activity.kind) + " is not lesson, ladder or world");
  }
  activity.name = activity.kind + '-' + activity.title;
  if (!is_listed(built_in_worlds(), activity.source))
    activity.source = fs::canonical(activity.source);
}

std::optional<std::int64_t> time_in(const Json& value) {
  return value.is_null() ? std::nullopt : std::optional(value.get<std::int64_t>());
}

}  // namespace

fs::path Activity::folder() const {
  if (!source.starts_with('/')) return {};
  return fs::is_directory(source) ? fs::path(source) : fs::path(source).parent_path();
}

std::string Activity::why_closed() const {
  if (!has_opened()) return quote(name) + " is not open yet";
  if (closes && *closes <= now()) return quote(name) + " has closed";
  return fault.empty() ? "" : quote(name) + " cannot be read; tell your teacher";
}

Activities::Activities(Database& store) : store_(store) {
  store_.transaction([&] {
    for (const course::Lesson& lesson : course::all_lessons()) {
      // Hamlet may have moved since the last start.
      store_.rows(
          "INSERT INTO activities (name, kind, source) VALUES (?1, 'lesson', ?2) "
          "ON CONFLICT DO UPDATE SET source = ?2 WHERE NOT is_own",
          lesson.name, lesson.folder.string());
    }
    for (const Json& row : store_.rows("SELECT id FROM activities")) load(row["id"]);
  });
}

const Activity& Activities::load(Id id) {
  const Json row = store_.row("SELECT * FROM activities WHERE id = ?", id);
  Json seeds = row["seeds"];
  if (seeds.is_null()) {
    seeds = {course::fresh_seed(), course::fresh_seed(), course::fresh_seed()};
    store_.rows("UPDATE activities SET seeds = ? WHERE id = ?", seeds, id);
  }
  activities_[id] = {id,
                     row["name"],
                     row["kind"],
                     row["source"],
                     seeds,
                     time_in(row["opens"]),
                     time_in(row["closes"]),
                     row["hidden"],
                     row["name"]};
  reload(id);
  return activities_[id];
}

void Activities::reload(Id id) {
  Activity& activity = activities_.at(id);
  try {
    if (activity.source.empty()) throw InputError("its folder is not known; add it as a lesson");
    Activity fresh = activity;
    read_files(fresh);
    fresh.name = activity.name;
    fresh.fault.clear();
    activity = std::move(fresh);
  } catch (const std::runtime_error& error) {
    activity.fault = error.what();
  }
}

std::vector<const Activity*> Activities::all() const {
  std::vector<const Activity*> list;
  list.reserve(activities_.size());
  for (const auto& [id, activity] : activities_) list.push_back(&activity);
  std::ranges::sort(list, {}, [](const Activity* one) {
    return std::pair(one->kind != activity_kind::kLesson, lower(one->name));
  });
  return list;
}

const Activity* Activities::find(Id id) const {
  const auto found = activities_.find(id);
  return found == activities_.end() ? nullptr : &found->second;
}

const Activity* Activities::named(const std::string& name) const {
  const Activity* short_for = nullptr;
  for (const Activity* activity : all()) {
    const std::string_view whole = activity->name;
    if (equals_any_case(name, whole) || name == fmt::format("id{}", activity->id)) return activity;
    const std::size_t dash = whole.find('-');
    const auto number = parse_integer(whole.substr(0, dash));
    if (short_for == nullptr && (equals_any_case(name, whole.substr(dash + 1)) ||
                                 (number && number == parse_integer(name)))) {
      short_for = activity;
    }
  }
  return short_for;
}

std::vector<std::string> Activities::secret_paths() const {
  std::vector<std::string> paths;
  for (const auto& [id, activity] : activities_) {
    if (activity.source.starts_with('/')) paths.push_back(activity.source);
  }
  return paths;
}

const Activity& Activities::add(const std::string& kind, const std::string& source) {
  Activity activity{.kind = kind, .source = source};
  read_files(activity);
  const Json known =
      store_.row("SELECT kind, source FROM activities WHERE name = ?", activity.name);
  if (known.is_null() && activities_.size() >= kMostActivities) {
    throw InputError(
        fmt::format("a class has at most {} lessons, ladders and worlds", kMostActivities));
  }
  if (!known.is_null() && known["kind"] != kind) {
    throw InputError(quote(activity.name) +
                     " is the name of something else here; rename its folder");
  }
  return load(store_.insert(
      "INSERT INTO activities (name, kind, source, is_own) VALUES (?1, ?2, ?3, 1) ON CONFLICT DO "
      "UPDATE SET is_own = is_own OR source != ?3, source = ?3, hidden = 0",
      activity.name, kind, activity.source));
}

void Activities::schedule(Id id, std::optional<std::int64_t> opens,
                          std::optional<std::int64_t> closes, bool hidden) {
  if (opens && closes && *closes <= *opens) throw InputError("it would close before it opens");
  const auto stored = [](auto time) { return time ? Json(*time) : Json(); };
  store_.rows("UPDATE activities SET opens = ?, closes = ?, hidden = ? WHERE id = ?", stored(opens),
              stored(closes), hidden, id);
  load(id);
}

}  // namespace hamlet::classroom
